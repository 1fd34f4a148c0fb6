"""Generating terrain (SA-130 to SA-132)."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations, pairwise, product

from enfilade_engine.kernel import (
    ONE,
    Choice,
    Point,
    Polygon,
    Procedure,
    Roll,
    Side,
    box,
    choose,
    lay_feature,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import half_d6, row_for
from enfilade_engine.rulesets.star_army.battle.going import going_of
from enfilade_engine.rulesets.star_army.battle.structures import raise_structure, roll_building
from enfilade_engine.rulesets.star_army.missions.sections import (
    SECTION_NUMBERS,
    section_centre,
    section_outline,
)
from enfilade_engine.rulesets.star_army.rule_index import VOCABULARY
from enfilade_engine.rulesets.star_army.scenario import Battle

_NEIGHBOURS = [(a, b) for a, b in combinations(range(9), 2) if b - a == 3 or (b - a == 1 and b % 3)]
_CENTRE = 4
_MOST_LAYOUTS = 24


def generate_terrain(table: Battle, defender: Side) -> Procedure[None]:
    rules = table.scenario.charts.landscape
    totals = [
        Roll(table, "SA-130", f"for section {number}", None, 2).total(
            lambda total: row_for(rules.sections, total, 2)
        )
        for number in SECTION_NUMBERS
    ]
    rolled = tuple(row_for(rules.sections, total, 2) for total in totals)
    layouts = [Choice("-".join(layout), ", ".join(layout)) for layout in _best_layouts(rolled)]
    chosen = yield from choose(
        table, defender, "terrain", "Choose a layout for sections 1 to 9.", layouts, rule="SA-130"
    )
    kinds = chosen.value.split("-")
    table.set(table.state, t.SECTIONS, tuple(kinds))
    moved = [total for total, old, new in zip(totals, rolled, kinds, strict=True) if old != new]
    towns: dict[int, int] = {}
    for number, (total, old, kind) in enumerate(zip(totals, rolled, kinds, strict=True), 1):
        if old != kind:
            total = moved.pop(
                next(
                    i for i, other in enumerate(moved) if row_for(rules.sections, other, 2) == kind
                )
            )
        if total in rules.buildings:
            towns[number] = rules.buildings[total] + half_d6(table, "SA-132", "for buildings")
    _lay_roads(table, towns)
    for number, kind in enumerate(kinds, 1):
        for _ in range(towns.get(number, 0)):
            design = roll_building(table, "SA-132")
            if outline := _find_room(
                table,
                number,
                table.scenario.profiles[design].base.width,
                2 * ONE,
                ONE + ONE // 2,
                "SA-132",
            ):
                raise_structure(table, design, outline, "")
        if kind != "clear":
            _scatter(table, number, cluttered=kind == "cluttered")


@lru_cache(maxsize=256)
def _best_layouts(rolled: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    """Those with most like sections side by side; the least disturbed come first."""
    rest = [kind for index, kind in enumerate(rolled) if index != _CENTRE]
    layouts = [
        (*order[:_CENTRE], rolled[_CENTRE], *order[_CENTRE:])
        for order in _orderings(tuple(sorted(rest)))
    ]
    scores = [sum(layout[a] == layout[b] for a, b in _NEIGHBOURS) for layout in layouts]
    top = max(scores)
    best = [layout for layout, score in zip(layouts, scores, strict=True) if score == top]
    return tuple(
        sorted(best, key=lambda layout: sum(a != b for a, b in zip(layout, rolled, strict=True)))[
            :_MOST_LAYOUTS
        ]
    )


def _orderings(kinds: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    if not kinds:
        yield ()
    for kind in dict.fromkeys(kinds):
        index = kinds.index(kind)
        yield from ((kind, *rest) for rest in _orderings(kinds[:index] + kinds[index + 1 :]))


def _scatter(table: Battle, section: int, *, cluttered: bool) -> None:
    rules = table.scenario.charts.landscape
    count = (rules.cluttered_pieces if cluttered else rules.closed_pieces) + half_d6(
        table, "SA-131", "for pieces of terrain"
    )
    for _ in range(count):
        kind = Roll(table, "SA-131", "for its type", None, 2).read(
            lambda total: row_for(rules.cluttered if cluttered else rules.closed, total, 2)
        )
        apart = (
            rules.cluttered_gap + ONE * half_d6(table, "SA-131", "for spacing")
            if cluttered
            else ONE * Roll(table, "SA-131", "for spacing").total()
        )
        if outline := _find_room(
            table,
            section,
            rules.piece,
            apart,
            rules.least_cluttered_gap if cluttered else ONE,
            "SA-131",
        ):
            lay_feature(table, VOCABULARY.terrain[kind], outline, name=kind.capitalize())


def _find_room(
    table: Battle, section: int, size: int, apart: int, least_apart: int, rule: str
) -> Polygon | None:
    """A random square in the section, as nearly `apart` from its neighbours as can be."""
    bounds = section_outline(table, section)
    west, south, east, north = bounds.box
    laid = [
        (area.outline.box, going_of(table, area).road, bounds.contains(area.outline.centre))
        for area in table.areas.values()
    ]
    spacing: dict[tuple[int, int], int] = {}
    for x, y in product(
        range(west + ONE // 2, east - size, ONE), range(south + ONE // 2, north - size, ONE)
    ):
        gaps = [
            (max(w - x - size, x - e, s - y - size, y - n), road, near)
            for (w, s, e, n), road, near in laid
        ]
        if all(
            between >= (0 if road else least_apart if near else ONE) for between, road, near in gaps
        ):
            spacing[x, y] = min(
                (between for between, road, near in gaps if near and not road), default=apart
            )
    if not spacing:
        return None
    error = min(abs(between - apart) for between in spacing.values())
    corners = [corner for corner, between in spacing.items() if abs(between - apart) == error]
    if not any(near and not road for _, road, near in laid):
        # The first piece keeps to the rim, which leaves room for the rest.
        corners = [
            (x, y)
            for x, y in corners
            if min(x - west, y - south, east - size - x, north - size - y) <= 3 * ONE // 2
        ]
    return box(*Roll(table, rule, "for its place").pick(corners), size, size)


def _lay_roads(table: Battle, towns: Mapping[int, int]) -> None:
    """The road runs north to south by way of each built-up section, in straight stretches."""
    if not towns:
        return
    rules, kind = table.scenario.charts.landscape, t.ROAD if len(towns) > 1 else t.TRACK
    stops = [section_centre(table, section) for section in sorted(towns)]
    line = [Point(stops[0].x, table.state.depth)]
    for stop in stops:
        line += [Point(line[-1].x, stop.y), stop]
    stretches = [*pairwise([*line, Point(line[-1].x, 0)])]
    if crowded := [section for section, count in towns.items() if count >= rules.crossroads_at]:
        y = section_centre(table, Roll(table, "SA-132", "for the crossroads").pick(crowded)).y
        stretches.append((Point(0, y), Point(table.state.width, y)))
    for a, b in stretches:
        if a != b:
            outline = box(
                min(a.x, b.x) - rules.road // 2,
                min(a.y, b.y) - rules.road // 2,
                abs(a.x - b.x) + rules.road,
                abs(a.y - b.y) + rules.road,
            )
            lay_feature(table, kind, outline)
