"""Forming battalions, companies and units, and giving out their markers."""

from collections.abc import Sequence

from enfilade_engine.kernel import (
    Entity,
    Procedure,
    Roll,
    Trait,
    Unit,
    Value,
    choose,
    enlist,
    form_unit,
    modifiers,
    slug,
    traits,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.flank_marches import company_id
from enfilade_engine.rulesets.prophecy.hiding import can_hide, keeps_secrets
from enfilade_engine.rulesets.prophecy.points import unit_price
from enfilade_engine.rulesets.prophecy.scenario import Battle, ProphecySide, ProphecyUnit
from enfilade_engine.rulesets.prophecy.transport import embark
from enfilade_engine.rulesets.prophecy.units import in_play

_MIXES: tuple[tuple[Trait[str], tuple[str, ...]], ...] = (
    (t.OFFICER, ("poor", "average", "average", "good")),
    (t.EXPERIENCE, ("green", "regular", "regular", "veteran")),
)
_QUOTAS: dict[str, tuple[Trait[str], str]] = {
    "experienced": (t.EXPERIENCE, "veteran"),
    "inexperienced": (t.EXPERIENCE, "green"),
    "good-officers": (t.OFFICER, "good"),
    "poor-officers": (t.OFFICER, "poor"),
}


def raise_force(table: Battle, side: ProphecySide) -> Procedure[None]:
    """PW-03."""
    hiding = {plan.id for plan in side.units if plan.hidden and can_hide(table, side.id)}
    # The enemy learns what was bought only as each unit is set down or first acts.
    if keeps_secrets(table, side.id) and not table.scenario.side_plan(side.id).units:
        hiding = {plan.id for plan in side.units}
    for plan in side.units:
        parent = _formation(
            table, side, plan, f"{side.id}.battalion.{slug(plan.battalion)}", plan.battalion
        )
        if not table.scenario.is_asset(plan):
            parent = _formation(
                table, side, plan, company_id(side.id, plan.company), plan.company, parent
            )
        starting = _equipment(table, side, plan, parent)
        unit = enlist(
            table,
            side,
            plan,
            starting=starting,
            parent=parent,
            hidden=(plan.aboard or plan.id) in hiding,
        )
        table.set(unit, t.ON_PLAN, _follows_the_plan(table, side, plan))
    for plan in side.units:
        if plan.aboard:
            embark(table, table.units[plan.id], table.units[plan.aboard])
    yield from _give_markers(table, side)
    if "short-of-ammunition" in side.conditions:
        yield from _ration_ammunition(table, side.id)


def _formation(
    table: Battle, side: ProphecySide, plan: ProphecyUnit, key: str, name: str, parent: str = ""
) -> str:
    if key not in table.units:
        echelon = traits((t.ECHELON, "company" if parent else "battalion"))
        name = f"{side.name} {name}"
        form_unit(
            table,
            Unit(
                id=key, name=name, side=side.id, seat=slug(plan.seat), parent=parent, traits=echelon
            ),
        )
    return key


def _equipment(
    table: Battle, side: ProphecySide, plan: ProphecyUnit, parent: str
) -> dict[str, Value]:
    scenario = table.scenario
    passes = scenario.charts.aerospace_passes if plan.passes is None else plan.passes
    return traits(
        (t.RAISED_BY, side.id),
        (t.RAISED_IN, parent),
        (t.PRICE, unit_price(scenario, side, plan)),
        (t.MOBILITY, plan.mobility),
        (t.TRANSPORT, plan.transport),
        (
            t.MOUNTED,
            plan.transport == "boats" or (plan.transport != "none" and not plan.dismounted),
        ),
        (t.TROOPS, plan.troops),
        (t.WARHEAD, plan.warhead),
        (t.CAPACITY, plan.capacity),
        (t.OFF_TABLE, plan.off_table),
        (t.AMPHIBIOUS, plan.amphibious),
        (t.UNPROTECTED, plan.unprotected),
        (t.ROBOTIC, plan.robotic),
        (t.PASSES, passes * (scenario.model_of(plan).arm == "aerospace")),
    )


def _follows_the_plan(table: Battle, side: ProphecySide, plan: ProphecyUnit) -> bool:
    """PW-16, PW-79."""
    aerial = table.scenario.model_of(plan).flies or (
        plan.transport == "dropship" and not plan.dismounted
    )
    return not (aerial or side.surprised or plan.troops == "militia")


def _give_markers(table: Battle, side: ProphecySide) -> Procedure[None]:
    """PW-04 to PW-06, PW-82, PW-105."""
    scenario = table.scenario
    plans = [p for p in side.units if not (scenario.is_asset(p) or scenario.model_of(p).over_size)]
    for trait, mix in _MIXES:
        sharing: dict[str, list[Unit]] = {}
        for plan in plans:
            unit = table.units[plan.id]
            fixed = (
                plan.officer
                if trait is t.OFFICER
                else "veteran"
                if plan.troops == "mercenary"
                else plan.experience
            )
            if fixed:
                table.set(unit, trait, fixed)
            else:
                sharing.setdefault(
                    unit.parent if scenario.options.company_markers else unit.id, []
                ).append(unit)
        # A quarter of the markers are of each extreme, and the odd ones are middling.
        quarter = len(sharing) // 4
        bag = [mix[1]] * (len(sharing) - 2 * quarter) + [mix[0], mix[-1]] * quarter
        for key, units in sharing.items():
            holder = table.units[key]
            if side.markers == "assigned":
                prompt = f"Choose the {trait.name} of {holder.name}."
                value = yield from choose(
                    table, holder, trait.name, prompt, list(dict.fromkeys(bag)), rule="PW-04"
                )
                bag.remove(value)
            else:
                value = _draw(table, holder, trait, mix)
            for unit in units:
                table.set(unit, trait, value)
        for quota_trait, wanted in (_QUOTAS[name] for name in side.conditions if name in _QUOTAS):
            if quota_trait is trait:
                _meet_quota(
                    table,
                    [table.units[plan.id] for plan in plans],
                    list(sharing.values()),
                    trait,
                    wanted,
                )


def _draw(table: Battle, holder: Unit, trait: Trait[str], mix: Sequence[str]) -> str:
    return Roll(table, "PW-04", f"for {trait.name}", holder, sides=len(mix)).read(
        lambda face: mix[face - 1]
    )


def _meet_quota(
    table: Battle,
    units: Sequence[Unit],
    groups: Sequence[list[Unit]],
    trait: Trait[str],
    wanted: str,
) -> None:
    while 2 * sum(unit[trait] == wanted for unit in units) < len(units):
        others = [group for group in groups if group[0][trait] != wanted]
        if not others:
            return
        # The size of the die would count the hidden units.
        with table.secretly(units[0].side):
            group = Roll(
                table, "PW-105", "for the marker to change", table.sides[units[0].side]
            ).pick(others)
        for unit in group:
            table.set(unit, trait, wanted)


def _ration_ammunition(table: Battle, side: str) -> Procedure[None]:
    """PW-106."""
    owner, bonus = (
        table.sides[side],
        modifiers(("basic load", table.scenario.charts.ammunition_bonus)),
    )

    def roll(subject: Entity) -> int:
        return Roll(table, "PW-106", "for ammunition", subject, modifiers=bonus).total()

    way = yield from choose(
        table,
        owner,
        "ammunition",
        "Roll for ammunition once, or for each unit?",
        ["whole-force", "each-unit"],
        rule="PW-106",
    )
    shared = roll(owner) if way == "whole-force" else 0
    for unit in in_play(table, side):
        table.set(unit, t.AMMUNITION, shared or roll(unit))
