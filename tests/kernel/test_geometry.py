import math
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enfilade_engine import kernel as k
from enfilade_engine.kernel.geometry.paths import steps_along
from enfilade_engine.kernel.geometry.points import nearest_on_segment
from enfilade_engine.kernel.quantities import FARTHEST
from enfilade_engine.testing import at

points = st.builds(k.Point, st.integers(0, 40_000), st.integers(0, 40_000))
ELL = k.Polygon((at(0, 0), at(6, 0), at(6, 2), at(2, 2), at(2, 6), at(0, 6)))


def area(kind, outline, level=0):
    return k.Area(id=kind, kind=kind, outline=outline, level=level)


def terrain(*areas):
    return k.Terrain(40_000, 40_000, areas)


def random_terrain(seed):
    random = Random(seed)
    shapes = [
        k.disc(
            at(random.randint(4, 36), random.randint(4, 36)),
            random.randint(1000, 5000),
            random.randint(3, 8),
        )
        for _ in range(10)
    ]
    return terrain(
        *(area(random.choice(["rock", "mud"]), shape, random.randint(1, 3)) for shape in shapes)
    )


def rate(areas):
    rates = {"rock": None, "mud": 3, "road": Fraction(1, 2)}
    kinds = {area.kind for area in areas}
    return next((rates[kind] for kind in rates if kind in kinds), 1)


@given(points, points)
def test_distance_and_bearing_agree_with_trigonometry(a, b):
    assert abs(k.distance(a, b) - math.hypot(a.x - b.x, a.y - b.y)) <= 0.5
    true = math.degrees(math.atan2(b.x - a.x, b.y - a.y))
    assert abs((k.bearing(a, b) - true + 180) % 360 - 180) <= 0.501


def test_facings_run_clockwise_from_north():
    assert [k.offset(at(5, 5), facing, 2000) for facing in (0, 90, 180, 270)] == [
        at(5, 7),
        at(7, 5),
        at(5, 3),
        at(3, 5),
    ]
    assert k.offset(at(5, 5), 90, 0, 1000) == at(5, 4)
    assert [k.in_arc(at(0, 0), 0, 90, target) for target in (at(5, 5), at(5, 4.5), at(-5, 5))] == [
        True,
        False,
        True,
    ]


def test_a_concave_outline():
    assert [ELL.contains(p) for p in (at(1, 5), at(4, 4), at(2, 4), at(7, 1))] == [
        True,
        False,
        True,
        False,
    ]
    assert ELL.spans(at(-1, 1), at(9, 1)) == [(1000, 7000)]
    assert len(ELL.spans(at(0, 7), at(7, 0))) == 2
    assert ELL.distance_to(at(5, 5)) == 3000
    assert not k.Polygon((at(0, 0), at(2, 2), at(2, 0), at(0, 3))).is_simple()


def test_gaps_are_edge_to_edge():
    disc, hull = k.Footprint(at(0, 0), k.Base(2000)), k.Footprint(at(10, 0), k.Base(2000, 6000))
    assert k.gap(disc, k.Footprint(at(3, 4), k.Base(1000))) == 3500
    assert k.gap(disc, hull) == k.gap(hull, disc) == 8000
    assert k.gap(disc, k.Footprint(at(10, 0), hull.base, 90)) == 6000
    assert k.gap(hull, k.Footprint(at(15, 10), hull.base)) == 5000
    beside = k.Footprint(at(12, 0), hull.base)
    assert (k.in_contact(hull, beside), k.overlap(hull, beside)) == (True, False)
    assert k.overlap(hull, k.Footprint(at(12, 0), hull.base, 90))


def test_templates_touch_or_cover_a_base():
    template, base = k.rectangle(at(10, 10), 4000, 4000), k.Base(1000)
    places = [k.Footprint(at(x, 10), base) for x in (11.5, 12.5, 12.6)]
    assert [k.touches(place, template) for place in places] == [True, True, False]
    assert [k.wholly_inside(place, template) for place in places] == [True, False, False]
    assert k.strip([at(0, 0), at(10, 0)], 2000).box == (0, -1000, 10_000, 1000)


def test_coherency_follows_chains():
    bases = [k.Footprint(at(x, 0), k.Base(1000)) for x in (20, 0, 6, 3)]
    groups = k.linked_groups(bases, lambda a, b: k.within(a, b, 2000))
    assert [sorted(base.at.x for base in group) for group in groups] == [[0, 3000, 6000], [20_000]]


@given(st.integers(0, 20), points, points)
def test_sight_is_symmetric_on_random_terrain(seed, a, b):
    land = random_terrain(seed)
    assert land.depth_through(a, b, bool) == land.depth_through(b, a, bool)
    assert land.clear(a, b, bool) == land.clear(b, a, bool)


def test_a_path_pays_each_stretch_at_its_rate_and_each_toll_once():
    land = terrain(
        area("mud", k.box(2000, 0, 2000, 40_000)), area("road", k.box(6000, 0, 4000, 40_000))
    )
    ground = k.Ground(land, rate, toll=lambda area: 500 * (area.kind == "mud"))
    path = (at(0, 5), at(3, 5), at(10, 5))
    assert ground.cost(path) == 2000 + 500 + 6000 + 2000 + 2000
    assert ground.as_far_as(path, 7000)[-1] == at(3.5, 5)
    assert ground.cost((at(1, 1), at(-1, 1))) is None


def test_the_path_finder_goes_round_walls_and_bases_and_takes_roads():
    wall = k.Ground(terrain(area("rock", k.box(10_000, 6000, 1000, 8000))), rate)
    assert wall.cost(wall.find(at(7, 10), at(14, 10))) == pytest.approx(11_000, abs=250)
    assert wall.find(at(7, 10), at(14, 10), 10_000) is None
    crowd = k.Ground(terrain(), obstacles=[k.Footprint(at(10, 10), k.Base(2000))])
    assert crowd.cost((at(7, 10), at(13, 10))) is None
    assert 6300 < crowd.cost(crowd.find(at(7, 10), at(13, 10))) < 6700
    highway = k.Ground(terrain(area("road", k.box(0, 11_000, 40_000, 1000))), rate)
    assert highway.cost(highway.find(at(5, 10), at(35, 10))) == pytest.approx(17_000, abs=200)


@given(st.integers(0, 20), points, points, st.integers(1000, 30_000))
def test_found_paths_are_always_legal(seed, start, goal, allowance):
    ground = k.Ground(random_terrain(seed), rate)
    assert ground.affords(ground.head_for(start, goal, allowance), allowance)
    if path := ground.find(start, goal, allowance):
        assert (path[0], path[-1]) == (start, goal)
        assert ground.affords(path, allowance)
    else:
        assert not ground.affords((start, goal), allowance) or rate(ground.terrain.at(goal)) is None


def test_reach_shows_the_ground_behind_a_corner_but_not_the_wall():
    ground = k.Ground(terrain(area("rock", k.box(10_000, 8000, 1000, 4000))), rate)
    outlines = ground.reach(at(8, 10), 8000)
    reached = [
        any(o.contains(p) for o in outlines)
        for p in (at(2, 10), at(12, 10), at(10.5, 10), at(17, 10))
    ]
    assert reached == [True, True, False, False]


def test_a_path_is_cut_into_steps_that_join_up():
    steps = list(steps_along((at(0, 0), at(1.5, 0), at(1.5, 1)), 1000))
    assert steps == [
        (at(0, 0), at(1, 0)),
        (at(1, 0), at(1.5, 0), at(1.5, 0.5)),
        (at(1.5, 0.5), at(1.5, 1)),
    ]
    assert k.first_where((at(0, 0), at(9, 0)), lambda point: point.x >= 4321, 1000) == 4321


farthest = st.integers(-FARTHEST, FARTHEST)
far_points = st.builds(k.Point, farthest, farthest)


@given(far_points, far_points, far_points)
def test_the_nearest_point_of_a_segment_is_exact_at_the_largest_coordinates(point, a, b):
    """Compiled, a product of three such lengths would overflow."""
    dx, dy = b.x - a.x, b.y - a.y
    share = Fraction((point.x - a.x) * dx + (point.y - a.y) * dy, dx * dx + dy * dy or 1)
    share = min(1, max(0, share))
    nearest = nearest_on_segment(point, a, b)
    assert abs(nearest.x - a.x - share * dx) <= Fraction(1, 2)
    assert abs(nearest.y - a.y - share * dy) <= Fraction(1, 2)


def test_a_line_is_cut_exactly_on_the_largest_table():
    block = k.box(3_000_000, 0, 3_000_000, 10_000_000)
    assert block.spans(k.Point(0, 0), k.Point(6_000_000, 8_000_000)) == [(5_000_000, 10_000_000)]


@given(st.integers(0, 50), points, points)
def test_the_spatial_index_misses_nothing(seed, a, b):
    land = random_terrain(seed)
    crossed = [(one, *span) for one in land.areas for span in one.outline.spans(a, b)]
    assert list(land.along(a, b)) == crossed
    assert list(land.at(a)) == [one for one in land.areas if one.outline.contains(a)]


def test_reach_ends_at_the_table_however_quick_the_going():
    ground = k.Ground(terrain(), lambda areas: Fraction(1, 1000))
    (outline,) = ground.reach(at(20, 20), FARTHEST)
    assert outline.box == pytest.approx((0, 0, 40_000, 40_000), abs=2)
