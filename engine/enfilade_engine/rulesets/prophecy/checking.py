"""The mistakes peculiar to a Prophecy of War scenario."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from enfilade_engine.kernel import (
    INWARD,
    Footprint,
    Mistake,
    decimal,
    linked_groups,
    slug,
    suggestion,
    turn_between,
    within,
)
from enfilade_engine.rulesets.prophecy import terms as t
from enfilade_engine.rulesets.prophecy.missions import HIDING_PLACES
from enfilade_engine.rulesets.prophecy.points import force_price, objection, points_to_spend
from enfilade_engine.rulesets.prophecy.scenario import ProphecyScenario, ProphecySide, ProphecyUnit
from enfilade_engine.rulesets.prophecy.transport import fits

_Findings = Iterator[tuple[str, str]]
"""The key at fault, and what is wrong with it."""

_CLASHES = (
    ("experienced", "inexperienced"),
    ("good-officers", "poor-officers"),
    ("low-morale", "high-morale"),
    ("good-command", "bad-command"),
    ("aggressive", "psionic"),
    ("aggressive", "militia"),
    ("psionic", "militia"),
)


def check(scenario: ProphecyScenario) -> Iterator[Mistake]:
    for key, message in _scenario_faults(scenario):
        yield Mistake((key,), message)
    for s, side in enumerate(scenario.sides):
        malformed = [
            (u, why) for u, unit in enumerate(side.units) if (why := _malformed(scenario, unit))
        ]
        for u, message in malformed:
            yield Mistake(("sides", s, "units", u, "pieces"), message)
        if malformed:
            continue
        for key, message in chain(_force_faults(scenario, side), _march_faults(scenario, side)):
            yield Mistake(("sides", s, key), message)
        for u, unit in enumerate(side.units):
            for key, message in chain(
                unit_faults(scenario, side, unit), _posting_faults(scenario, side, unit)
            ):
                yield Mistake(("sides", s, "units", u, key), message)


def clash(side: ProphecySide) -> tuple[str, str] | None:
    """Two opposite conditions, or two morale tables for one force. PW-90, PW-109."""
    has = {*side.conditions, *side.aliens, *(unit.troops for unit in side.units)}
    return next((pair for pair in _CLASHES if has.issuperset(pair)), None)


def _scenario_faults(scenario: ProphecyScenario) -> _Findings:
    if (
        len(scenario.sides) == 2
        and turn_between(*(INWARD[side.edge] for side in scenario.sides)) != 180
    ):
        yield "sides", "The sides must have opposite edges."
    if scenario.mission in ("raze", "attack", "convoy", "defectors") and not scenario.attacker:
        yield "mission", f"The {scenario.mission} mission needs an attacker."
    if not scenario.random_terrain:
        kinds = {area.kind for area in scenario.terrain}
        if scenario.mission == "random":
            yield "mission", "A random mission needs random_terrain, to lay what it calls for."
        if scenario.mission == "raze" and t.URBAN.name not in kinds:
            yield "terrain", "The raze mission needs urban areas."
        if scenario.mission == "defectors" and kinds.isdisjoint(HIDING_PLACES):
            yield "terrain", "The defectors need woods, urban areas or bridges to hide in."


def _malformed(scenario: ProphecyScenario, unit: ProphecyUnit) -> str:
    """PW-02."""
    charts, count = scenario.charts, len(unit.profiles)
    if len(set(unit.profiles)) != 1:
        return "A unit has models of one profile."
    if scenario.model_of(unit).over_size:
        return "An over-size model is a unit by itself." if count != 1 else ""
    if not charts.fewest_models <= count <= charts.most_models:
        return f"A unit has {charts.fewest_models} to {charts.most_models} models, not {count}."
    return ""


def _force_faults(scenario: ProphecyScenario, side: ProphecySide) -> _Findings:
    if side.aliens and not scenario.options.aliens:
        yield "aliens", "Aliens need the option aliens."
    if side.nuclear_devices and not scenario.options.nuclear:
        yield "nuclear_devices", "Nuclear devices need the option nuclear."
    if pair := clash(side):
        yield "name", f"A force cannot be both {pair[0]} and {pair[1]}."
    if not side.units:
        if not side.budget:
            yield "name", f"{side.name} needs units, or a budget to buy them with."
        return
    if side.technology == "random" or side.random_strength:
        key = "random_strength" if side.random_strength else "technology"
        yield key, "This is rolled before a force is bought, so give a budget and no units."
    cost, limit = force_price(scenario, side), points_to_spend(scenario, side)
    if side.budget and cost > limit:
        yield "budget", f"{side.name} costs {decimal(cost)} points, and has {decimal(limit)}."
    homes = {(slug(u.company), slug(u.battalion)) for u in side.units if not scenario.is_asset(u)}
    for company, count in sorted(Counter(company for company, _ in homes).items()):
        if count > 1:
            yield "units", f"The company {company!r} is in more than one battalion."
    if "totally-alien" not in side.aliens:
        for name in sorted({slug(u.battalion) for u in side.units} - {home for _, home in homes}):
            yield "units", f"The battalion {name!r} has assets but no company."


def _march_faults(scenario: ProphecyScenario, side: ProphecySide) -> _Findings:
    """PW-11."""
    fighting = [unit for unit in side.units if not scenario.is_asset(unit)]
    companies = list(dict.fromkeys(slug(unit.company) for unit in fighting))
    marching = [slug(name) for march in side.flank_marches for name in march.companies]
    if marching and (
        scenario.mission in ("convoy", "random") or not scenario.options.flank_marches
    ):
        yield "flank_marches", "This scenario cannot have flank marches planned in it."
    if len(marching) > len(companies) // 2:
        yield (
            "flank_marches",
            f"At most {len(companies) // 2} of {len(companies)} companies may march.",
        )
    for name, count in Counter(marching).items():
        if name not in companies:
            yield "flank_marches", f"Unknown company {name!r}. {suggestion(name, companies)}"
        elif count > 1:
            yield "flank_marches", f"The company {name!r} marches twice."
        elif any(slug(u.company) == name and (u.is_placed or u.hidden) for u in fighting):
            yield "flank_marches", f"The company {name!r} has units that start on the table."


def unit_faults(scenario: ProphecyScenario, side: ProphecySide, unit: ProphecyUnit) -> _Findings:
    """What is wrong with a unit's equipment."""
    model = scenario.model_of(unit)
    optional = (
        ("hidden", unit.hidden, "hidden_units"),
        ("amphibious", unit.amphibious, "amphibious"),
        ("transport", unit.transport == "boats", "amphibious"),
        ("transport", unit.transport == "mounts", "mounted_infantry"),
        ("capacity", unit.capacity > 0 and not model.over_size, "fighting_transports"),
        ("capacity", unit.capacity > 1, "large_transports"),
        ("troops", unit.troops == "militia", "militia"),
        ("troops", unit.troops == "mercenary", "mercenaries"),
        ("warhead", unit.warhead == "chemical", "chemical"),
        ("warhead", unit.warhead == "ecm", "ecm"),
        ("pieces", model.on_foot and model.weapon == "aa", "aa_infantry"),
    )
    for key, used, option in optional:
        if used and not getattr(scenario.options, option):
            yield key, f"This needs the option {option}."
    if unit.transport != "none" and not model.on_foot:
        yield "transport", "Only infantry have a transport."
    if unit.off_table and (model.weapon != "artillery" or unit.warhead == "ecm"):
        yield "off_table", "Only artillery can be off the table."
    hold = (
        0
        if model.on_foot or unit.off_table
        else scenario.charts.largest_hold
        if model.over_size
        else 1
    )
    if unit.capacity > hold:
        yield "capacity", f"This unit can carry at most {hold}."
    if unit.amphibious and (
        unit.mobility != "tracked" or model.flies or (model.on_foot and unit.transport != "apc")
    ):
        yield "amphibious", "Only tracked vehicles and APCs can be amphibious."
    if unit.troops == "mercenary" and unit.experience not in (None, "veteran"):
        yield "experience", "Mercenaries are veterans."
    if refusal := objection(scenario, side, unit):
        yield "pieces", refusal.message


def has_berth(
    scenario: ProphecyScenario, side: ProphecySide, unit: ProphecyUnit, carrier: ProphecyUnit
) -> bool:
    """Whether the unit can start aboard the carrier, beside the others that do."""
    load = sum(other.aboard == carrier.id for other in side.units if other.id != unit.id)
    if load >= carrier.capacity or carrier.aboard or unit.off_table or unit.capacity:
        return False
    return fits(
        scenario.model_of(unit),
        len(unit.profiles),
        unit.transport,
        scenario.model_of(carrier),
        len(carrier.profiles),
    )


def _posting_faults(
    scenario: ProphecyScenario, side: ProphecySide, unit: ProphecyUnit
) -> _Findings:
    """What is wrong with where a unit starts."""
    model = scenario.model_of(unit)
    if not (slug(unit.battalion) and slug(unit.company)):
        yield "company", "A company's or battalion's name needs a letter or a digit."
    if (unit.off_table or unit.aboard or model.arm == "aerospace") and (
        unit.is_placed or unit.hidden or unit.prepared
    ):
        yield "name", f"{unit.name} starts off the table, so cannot be placed, hidden or prepared."
    if unit.prepared and model.flies:
        yield "prepared", "Aircraft cannot be in prepared positions."
    models = [Footprint(at, model.base) for at in unit.positions]
    if len(linked_groups(models, lambda a, b: within(a, b, scenario.charts.unit_coherency))) > 1:
        yield "positions", "These models are out of unit coherency."
    carriers = (other for other in side.units if other.id == unit.aboard)
    if unit.aboard and not any(has_berth(scenario, side, unit, carrier) for carrier in carriers):
        yield "aboard", f"{unit.aboard!r} has no room for, or cannot carry, {unit.name}."
