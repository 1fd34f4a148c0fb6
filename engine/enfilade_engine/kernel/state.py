"""The table as one viewer knows it: the fold of the events that they may see."""

from msgspec.structs import replace

from enfilade_engine.kernel.entities import Area, Entity, Piece, Side, Unit
from enfilade_engine.kernel.events import DecisionAsked, Result

REFEREE = None
"""The viewer who sees every event. Any other viewer is a side's id, or `SPECTATOR`."""
SPECTATOR = ""


class State(Entity, kw_only=True):
    """It is also the subject of the traits that belong to the game as a whole."""

    id: str = ""
    viewer: str | None = REFEREE
    ruleset: str = ""
    width: int = 0
    depth: int = 0
    length_unit: str = ""
    turn_limit: int = 0
    turn: int = 0
    phase: str = ""
    active_side: str = ""
    sides: dict[str, Side] = {}
    units: dict[str, Unit] = {}
    pieces: dict[str, Piece] = {}
    areas: dict[str, Area] = {}
    pending: DecisionAsked | None = None
    missions: tuple[Result, ...] = ()
    result: Result | None = None
    steps_begun: int = 0
    phases_begun: int = 0
    actions_begun: int = 0
    decisions_asked: int = 0
    dice_rolled: int = 0

    def find(self, entity_id: str) -> Entity | None:
        if not entity_id:
            return self
        return (
            self.pieces.get(entity_id)
            or self.units.get(entity_id)
            or self.sides.get(entity_id)
            or self.areas.get(entity_id)
        )

    def name_of(self, entity_id: str) -> str:
        entity = self.find(entity_id) if entity_id else None
        return (entity.name if entity else "") or entity_id

    def side_of_seat(self, seat: str) -> Side | None:
        return next((side for side in self.sides.values() if seat in side.seats), None)

    def copy(self) -> "State":
        twin = replace(self)
        twin.sides = {key: replace(side) for key, side in self.sides.items()}
        twin.units = {key: replace(unit) for key, unit in self.units.items()}
        twin.pieces = {key: replace(piece) for key, piece in self.pieces.items()}
        twin.areas = {key: replace(area) for key, area in self.areas.items()}
        return twin
