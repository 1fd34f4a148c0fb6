"""Rolling a force's technology, strength and conditions, and buying it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar, get_args

from msgspec.structs import replace

from enfilade_engine.kernel import (
    DONE,
    Answer,
    Choice,
    Estimate,
    Number,
    OneOf,
    Option,
    Procedure,
    Refusal,
    Roll,
    Slot,
    ask,
    decimal,
    slug,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.charts import Alien, Mobility
from enfilade_engine.rulesets.prophecy.legality import clash, has_berth, unit_faults
from enfilade_engine.rulesets.prophecy.points import (
    force_price,
    objection,
    points_to_spend,
    unit_price,
)
from enfilade_engine.rulesets.prophecy.scenario import Battle, ProphecySide, ProphecyUnit

_Row = TypeVar("_Row")
_UNITS_IN_A_COMPANY = 3
_MOST_CONDITION_ROLLS = 40
_LOTTERY = (
    "recce-tank", "light-tank", "light-tank", "medium-tank", "medium-tank", "medium-tank",
    "heavy-tank", "heavy-tank", "very-heavy-tank", "over-size-tank", "medium-missile-tank",
    "medium-aa-tank", "medium-artillery", "infantry", "power-armour", "medium-vtol",
    "light-aerospace",
)  # fmt: skip
"""What `roll-force` draws from. The mix is ours, since the book leaves buying to the players."""


def _d100(table: Battle, rule: str, purpose: str, side: str, chart: Mapping[int, _Row]) -> _Row:
    """PW-01: tens and units, on which a 10 is a nought and two noughts are 100."""

    def total(faces: tuple[int, ...]) -> int:
        return faces[0] % 10 * 10 + faces[1] % 10 or 100

    def row(faces: tuple[int, ...]) -> _Row:
        return chart[min((top for top in chart if top >= total(faces)), default=max(chart))]

    roll = Roll(table, rule, purpose, table.sides[side], 2, 10)
    return row(roll.faces(lambda faces: f"{total(faces)}: {row(faces)}", ordered=True))


def roll_background(table: Battle, side: ProphecySide) -> tuple[ProphecySide, int]:
    """The side's plan with all that was random settled, and its secret change in strength."""
    charts, change = table.scenario.charts, 0
    if side.technology == "random":
        side = replace(
            side,
            technology=_d100(table, "PW-101", "for technology", side.id, charts.technology_rolls),
        )
    if side.random_strength:
        with table.secretly(side.id):
            change = _d100(table, "PW-104", "for strength", side.id, charts.strength_rolls)
        change *= 2 if table.scenario.options.double_strength_changes else 1
    side = _roll_conditions(table, side)
    owner = table.sides[side.id]
    table.set(owner, t.TECHNOLOGY, side.technology)
    table.set(owner, t.CONDITIONS, side.conditions)
    table.set(owner, t.ALIENS, side.aliens)
    table.set(owner, t.ALIEN_POWER, side.alien_power * ("totally-alien" in side.aliens))
    table.set(owner, t.WARHEADS, side.nuclear_devices)
    return side, change


def _roll_conditions(table: Battle, side: ProphecySide) -> ProphecySide:
    """PW-109: a result that repeats or opposes an earlier one is rolled again."""
    owed = side.random_conditions
    for _ in range(_MOST_CONDITION_ROLLS):
        if not owed:
            break
        result = _d100(
            table, "PW-109", "for a condition", side.id, table.scenario.charts.condition_rolls
        )
        if result == "roll-twice":
            owed += 1
        elif result not in (*side.conditions, *side.aliens):
            key = "aliens" if result in get_args(Alien) else "conditions"
            changed = replace(side, **{key: (*getattr(side, key), result)})
            if not clash(changed):
                side, owed = changed, owed - 1
    return side


class Purchase:
    """PW-101: one side's shopping, which the other does not see until both have finished."""

    def __init__(self, table: Battle, side: ProphecySide, change: int) -> None:
        self.table, self.scenario, self.side = table, table.scenario, side
        self.budget = points_to_spend(table.scenario, side, change)

    @property
    def left(self) -> int:
        return self.budget - force_price(self.scenario, self.side)

    def run(self) -> Procedure[ProphecySide]:
        table, owner = self.table, self.table.sides[self.side.id]
        while True:
            on_sale = [name for name in self.scenario.profiles if self._cheapest(name)]
            options = (
                [
                    Option(
                        t.BUY,
                        partial(self._slots, on_sale),
                        check=self._require_legal,
                        estimate=self._estimate,
                    )
                ]
                if on_sale
                else []
            )
            if self.side.units and self.left >= self.scenario.charts.prices.minefield > 0:
                options.append(Option(t.BUY_MINEFIELD))
            if not options:
                return self.side
            options += [Option(DONE)] * (bool(self.side.units) and 2 * self.left <= self.budget)
            prompt = f"Buy your force: {decimal(self.left)} points are left."
            answer = yield from ask(
                table,
                owner,
                "buy",
                prompt,
                [*options, Option(t.ROLL_FORCE)],
                rule="PW-101",
                secret=True,
            )
            if answer.verb is t.BUY:
                self._add(self._plan(answer.arguments))
            elif answer.verb is t.BUY_MINEFIELD:
                self.side = replace(self.side, minefields=self.side.minefields + 1)
            else:
                if answer.verb is t.ROLL_FORCE:
                    with table.secretly(owner.id):
                        self._roll_the_rest()
                return self.side

    def _add(self, plan: ProphecyUnit) -> None:
        self.side = replace(self.side, units=(*self.side.units, plan))

    def _next_company(self) -> int:
        fighting = sum(not self.scenario.is_asset(unit) for unit in self.side.units)
        return fighting // _UNITS_IN_A_COMPANY + 1

    def _plan(self, order: Mapping[str, Any]) -> ProphecyUnit:
        model, number = self.scenario.profiles[order["profile"]], len(self.side.units) + 1
        name = f"{self.side.name[:60]} {number}: {model.name[:100]}"
        taken = {plan.id for _, plan in self.scenario.unit_plans()} | set(self.table.sides)
        while slug(name) in taken:
            name += " bis"
        return ProphecyUnit(
            name=name,
            pieces={order["profile"]: 1 if model.over_size else order["models"]},
            company=f"Company {order.get('company', self._next_company())}",
            aboard="" if order.get("aboard") == "none" else order.get("aboard", ""),
            off_table=order.get("posting") == "off-table",
            **{
                key: order[key]
                for key in ("mobility", "transport", "troops", "warhead", "carries")
                if key in order
            },
        )

    def _fault(self, plan: ProphecyUnit) -> Refusal | None:
        scenario, side = self.scenario, self.side
        if refusal := objection(scenario, side, plan):
            return refusal
        if fault := next(unit_faults(scenario, side, plan), None):
            return Refusal("not-available", fault[1], "PW-89")
        if plan.troops == "militia" and clash(replace(side, units=(plan,))):
            return Refusal("not-available", "These aliens have no militia.", "PW-90")
        if not side.units and scenario.is_asset(plan) and "totally-alien" not in side.aliens:
            return Refusal("no-company", "Buy a unit for a company before any asset.", "PW-03")
        if not 0 < (cost := unit_price(scenario, side, plan)) <= self.left:
            return Refusal(
                "too-dear",
                f"That costs {decimal(cost)} points, and {decimal(self.left)} are left.",
                "PW-89",
            )
        return None

    def _require_legal(self, answer: Answer) -> None:
        if refusal := self._fault(self._plan(answer.arguments)):
            raise refusal

    def _estimate(self, answer: Answer) -> Estimate:
        return Estimate(
            unit_price(self.scenario, self.side, self._plan(answer.arguments)), "points"
        )

    def _variants(
        self, profile: str, models: int, *, motorised: bool = False
    ) -> Iterator[ProphecyUnit]:
        """The legal ways to field so many of a model, with no upgrade that it can do without."""
        model, alien = self.scenario.profiles[profile], "totally-alien" in self.side.aliens
        order: dict[str, Any] = {"profile": profile, "models": models}
        if model.on_foot:
            order["transport"] = "drop-ship" if alien else "apc" if motorised else "none"
        if alien and model.weapon == "artillery":
            order["posting"] = "off-table"
        drives = model.arm == "vehicle" or order.get("transport") == "apc"
        plans = (
            self._plan(order | {"mobility": m}) for m in get_args(Mobility)[: None if drives else 1]
        )
        return (plan for plan in plans if not self._fault(plan))

    def _cheapest(self, profile: str) -> ProphecyUnit | None:
        return next(self._variants(profile, self.scenario.charts.fewest_models), None)

    def _slots(self, on_sale: Sequence[str], answer: Answer) -> Iterator[Slot]:
        charts, options, profiles = (
            self.scenario.charts,
            self.scenario.options,
            self.scenario.profiles,
        )
        yield OneOf("profile", [Choice(name, profiles[name].name) for name in on_sale])
        model, cheapest = profiles[answer.one("profile")], self._cheapest(answer.one("profile"))
        assert cheapest
        if not model.over_size:
            yield Number(
                "models", charts.fewest_models, charts.most_models, default=charts.fewest_models
            )
        if model.on_foot:
            yield OneOf(
                "transport",
                ["none", "apc", "drop-ship", *["mounts"] * options.mounted_infantry],
                default=cheapest.transport,
            )
        if model.arm == "vehicle" or answer.arguments.get("transport") in ("apc", "mounts"):
            level = charts.technology.get(self.side.technology)
            usual = next(iter(level.largest)) if level and model.on_foot else cheapest.mobility
            yield OneOf("mobility", get_args(Mobility), default=usual)
        if model.weapon == "artillery":
            yield OneOf(
                "posting",
                ["on-table", "off-table"],
                default="off-table" if cheapest.off_table else "on-table",
            )
        if model.over_size or (options.fighting_transports and not model.on_foot):
            yield Number(
                "carries",
                0,
                charts.largest_hold if model.over_size and options.large_transports else 1,
                default=0,
            )
        yield OneOf(
            "troops",
            ["professional", *["militia"] * options.militia, *["mercenary"] * options.mercenaries],
            default="professional",
        )
        yield OneOf(
            "warhead",
            ["standard", *["chemical"] * options.chemical, *["ecm"] * options.ecm],
            default="standard",
        )
        if not model.flies:
            yield Number("company", 1, len(self.side.units) + 1, default=self._next_company())
        plan, side = self._plan(answer.arguments), self.side
        carriers = [
            Choice(u.id, u.name) for u in side.units if has_berth(self.scenario, side, plan, u)
        ]
        if carriers:
            yield OneOf("aboard", ["none", *carriers], default="none")

    def _roll_the_rest(self) -> None:
        charts, owner = self.scenario.charts, self.table.sides[self.side.id]
        counts = range(charts.fewest_models, charts.most_models + 1)
        while names := [
            name
            for name in _LOTTERY
            if any(self._variants(name, charts.fewest_models, motorised=True))
        ]:
            name = Roll(self.table, "PW-101", "for a unit to buy", owner).pick(names)
            plans = [
                plan for count in counts for plan in self._variants(name, count, motorised=True)
            ]
            self._add(Roll(self.table, "PW-101", "for its numbers and mobility", owner).pick(plans))
