"""The weapons. Those with a `note` have values that are ours, as our copy lacks the lists."""

from typing import Annotated, Literal

from enfilade_engine.kernel import ONE, Length, Plan, key_of

Technology = Literal["basic", "laser", "plasma"]
TECHNOLOGIES: tuple[Technology, ...] = ("basic", "laser", "plasma")
WeaponName = Annotated[str, key_of("charts.weapons")]
Action = Literal["gun", "energy", "missile", "rocket", "apw", "law", "bomb"]
Fitting = Literal["infantry", "vehicle", "aircraft"]


class Weapon(Plan, frozen=True):
    action: Action
    range: Length
    vehicle: int | None = None
    """The Vehicle To Kill Rating; none bars such targets."""
    infantry: int | None = None
    technology: Technology = "basic"
    fitting: Fitting = "vehicle"
    minimum: Length = 0
    air_only: bool = False
    note: str = ""


_OURS = "Range and ratings are ours."
_RATING = "The rating is ours."

WEAPONS = {
    "inf-gun": Weapon("gun", 12 * ONE, 0, 1, "basic", "infantry"),
    "inf-laser-gun": Weapon("energy", 20 * ONE, 3, 2, "laser", "infantry"),
    "inf-tow": Weapon("missile", 20 * ONE, 3, None, "basic", "infantry", 4 * ONE),
    "inf-plasma-tow": Weapon("missile", 24 * ONE, 6, 2, "plasma", "infantry", 4 * ONE),
    "inf-gaw": Weapon("missile", 10 * ONE, 0, None, "basic", "infantry", air_only=True),
    "laser-cannon": Weapon("energy", 20 * ONE, 3, 2, "laser"),
    "heavy-laser-cannon": Weapon("energy", 24 * ONE, 4, 2, "laser"),
    "ion-cannon": Weapon("energy", 20 * ONE, 5, 2, "laser"),
    "plasma-cannon": Weapon("energy", 20 * ONE, 6, 3, "plasma"),
    "he-missile": Weapon("missile", 20 * ONE, 3, None, minimum=4 * ONE),
    "plasma-missile": Weapon("missile", 24 * ONE, 6, 2, "plasma", minimum=4 * ONE),
    "air-he-missile": Weapon("missile", 24 * ONE, 3, None, "basic", "aircraft", 4 * ONE),
    "air-plasma-missile": Weapon("missile", 24 * ONE, 6, 2, "plasma", "aircraft", 6 * ONE),
    "ad-he-missile": Weapon("missile", 24 * ONE, 3, None, air_only=True),
    "ad-plasma-missile": Weapon("missile", 24 * ONE, 6, None, "plasma", air_only=True),
    "bomb": Weapon("bomb", 10 * ONE, fitting="aircraft"),
    "apw": Weapon("apw", 10 * ONE, None, 0, "basic", "infantry", note=_RATING),
    "apwl": Weapon("apw", 10 * ONE, None, 1, "laser", "infantry", note=_RATING),
    "apwp": Weapon("apw", 10 * ONE, None, 2, "plasma", "infantry", note=_RATING),
    "law": Weapon("law", 4 * ONE, 2, None, "basic", "infantry", note=_RATING),
    "lawl": Weapon("law", 4 * ONE, 3, None, "laser", "infantry", note=_RATING),
    "lawp": Weapon("law", 4 * ONE, 4, None, "plasma", "infantry", note=_RATING),
    "light-gun": Weapon("gun", 10 * ONE, 1, 1, note=_OURS),
    "tank-gun": Weapon("gun", 12 * ONE, 3, 1, note=_OURS),
    "heavy-gun": Weapon("gun", 16 * ONE, 4, 1, note=_OURS),
    "ad-gun": Weapon("gun", 20 * ONE, 1, None, air_only=True, note=_OURS),
    "air-gun": Weapon("gun", 10 * ONE, 1, 1, fitting="aircraft", note=_OURS),
    "rocket-pod": Weapon("rocket", 10 * ONE, 3, 3, fitting="aircraft", note=_OURS),
}
