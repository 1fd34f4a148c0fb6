"""Buying a force when the game starts."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, get_args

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
    divide_up,
    slug,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.charts import Mobility
from enfilade_engine.rulesets.prophecy.checking import clash, has_berth, unit_faults
from enfilade_engine.rulesets.prophecy.points import (
    force_price,
    objection,
    points_to_spend,
    unit_price,
)
from enfilade_engine.rulesets.prophecy.scenario import Battle, ProphecySide, ProphecyUnit

_UNITS_IN_A_COMPANY = 3
_COMPANIES_IN_A_BATTALION = 3
_LOTTERY = (
    "recce-tank", "light-tank", "light-tank", "medium-tank", "medium-tank", "medium-tank",
    "heavy-tank", "heavy-tank", "very-heavy-tank", "over-size-tank", "medium-missile-tank",
    "medium-aa-tank", "medium-artillery", "infantry", "power-armour", "medium-vtol",
    "light-aerospace",
)  # fmt: skip
"""What `roll-force` draws from. The mix is ours, since the book leaves buying to the players."""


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

    def _battalions(self) -> dict[str, int]:
        """The number of each company's battalion."""
        return {
            u.company: int(u.battalion.split()[-1])
            for u in self.side.units
            if not self.scenario.is_asset(u)
        }

    def _last_battalion(self, *, asset: bool) -> int:
        """The highest that a new unit may join. Only a company can start a battalion."""
        allowed = self.side.budget // self.scenario.charts.battalion_points
        return max(1, min(allowed, max(self._battalions().values(), default=0) + (not asset)))

    def _usual_battalion(self, company: int, *, asset: bool) -> int:
        if not asset and (home := self._battalions().get(f"Company {company}")):
            return home
        return min(divide_up(company, _COMPANIES_IN_A_BATTALION), self._last_battalion(asset=asset))

    def _plan(self, order: Mapping[str, Any]) -> ProphecyUnit:
        model, number = self.scenario.profiles[order["profile"]], len(self.side.units) + 1
        name = f"{self.side.name[:60]} {number}: {model.name[:100]}"
        taken = {plan.id for _, plan in self.scenario.unit_plans()} | set(self.table.sides)
        while slug(name) in taken:
            name += " bis"
        off_table = order.get("posting") == "off-table"
        company = order.get("company", self._next_company())
        battalion = order.get(
            "battalion", self._usual_battalion(company, asset=model.flies or off_table)
        )
        return ProphecyUnit(
            name=name,
            pieces={order["profile"]: 1 if model.over_size else order["pieces"]},
            company=f"Company {company}",
            battalion=f"Battalion {battalion}",
            dismounted=order.get("start") == "dismounted",
            amphibious=order.get("amphibious") == "yes",
            aboard="" if order.get("aboard") == "none" else order.get("aboard", ""),
            off_table=off_table,
            **{
                key: order[key]
                for key in ("mobility", "transport", "troops", "warhead", "capacity")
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
        order: dict[str, Any] = {"profile": profile, "pieces": models}
        if model.on_foot:
            order["transport"] = "dropship" if alien else "apc" if motorised else "none"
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
                "pieces", charts.fewest_models, charts.most_models, default=charts.fewest_models
            )
        if model.on_foot:
            yield OneOf(
                "transport",
                [
                    "none",
                    "apc",
                    "dropship",
                    *["mounts"] * options.mounted_infantry,
                    *["boats"] * options.amphibious,
                ],
                default=cheapest.transport,
            )
        if model.arm == "vehicle" or answer.arguments.get("transport") in ("apc", "mounts"):
            level = charts.technology.get(self.side.technology)
            usual = next(iter(level.largest)) if level and model.on_foot else cheapest.mobility
            yield OneOf("mobility", get_args(Mobility), default=usual)
        transport = answer.arguments.get("transport")
        if transport in ("apc", "dropship", "mounts"):
            yield OneOf("start", ["mounted", "dismounted"], default="mounted")
        if (
            options.amphibious
            and answer.arguments.get("mobility") == "tracked"
            and transport != "mounts"
        ):
            yield OneOf("amphibious", ["no", "yes"], default="no")
        if model.weapon == "artillery":
            yield OneOf(
                "posting",
                ["on-table", "off-table"],
                default="off-table" if cheapest.off_table else "on-table",
            )
        if model.over_size or (options.fighting_transports and not model.on_foot):
            yield Number(
                "capacity",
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
        yield from self._posting_slots(answer)

    def _posting_slots(self, answer: Answer) -> Iterator[Slot]:
        asset, company = self.scenario.is_asset(self._plan(answer.arguments)), self._next_company()
        if not asset:
            yield Number("company", 1, len(self.side.units) + 1, default=company)
            company = answer.number("company")
        last = self._last_battalion(asset=asset)
        if last > 1 and (asset or f"Company {company}" not in self._battalions()):
            yield Number("battalion", 1, last, default=self._usual_battalion(company, asset=asset))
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
