"""Points, distances and bearings.

The origin is the table's south-west corner. Facings are whole degrees clockwise from north (+y).
"""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Final

from mypy_extensions import i64

from enfilade_engine.kernel.geometry.core import (
    Edge,
    divide_nearest,
    foot_on_segment,
    gap_to_segment,
    length_of,
)
from enfilade_engine.kernel.geometry.shapes import Point

_SCALE: Final = 1_000_000
# A fixed table, because a platform's sine may differ in its last digit.
_QUARTER: Final[tuple[int, ...]] = (
    0, 17452, 34899, 52336, 69756, 87156, 104528, 121869, 139173, 156434, 173648, 190809,
    207912, 224951, 241922, 258819, 275637, 292372, 309017, 325568, 342020, 358368, 374607,
    390731, 406737, 422618, 438371, 453990, 469472, 484810, 500000, 515038, 529919, 544639,
    559193, 573576, 587785, 601815, 615661, 629320, 642788, 656059, 669131, 681998, 694658,
    707107, 719340, 731354, 743145, 754710, 766044, 777146, 788011, 798636, 809017, 819152,
    829038, 838671, 848048, 857167, 866025, 874620, 882948, 891007, 898794, 906308, 913545,
    920505, 927184, 933580, 939693, 945519, 951057, 956305, 961262, 965926, 970296, 974370,
    978148, 981627, 984808, 987688, 990268, 992546, 994522, 996195, 997564, 998630, 999391,
    999848, 1000000,
)  # fmt: skip
_HALF = _QUARTER[:90] + _QUARTER[:0:-1]
_SINE: Final = _HALF + tuple(-value for value in _HALF)
_COSINE: Final = _SINE[90:] + _SINE[:90]
_HALF_DEGREE_TANGENTS: Final = tuple(
    (_SINE[d] + _SINE[d + 1]) * _SCALE // (_COSINE[d] + _COSINE[d + 1]) for d in range(90)
)


def distance(a: Point, b: Point) -> int:
    return length_of(a.x - b.x, a.y - b.y)


def bearing(origin: Point, target: Point) -> int:
    """The facing at `origin` that looks at `target`; 0 if they coincide."""
    dx, dy = i64(target.x - origin.x), i64(target.y - origin.y)
    if dy == 0:
        return 90 if dx > 0 else 270 if dx < 0 else 0
    slope = (_SCALE if dx * dy >= 0 else -_SCALE) * dx // dy
    angle = bisect_left(_HALF_DEGREE_TANGENTS, slope)
    if dy < 0:
        angle = 180 - angle
    return angle if dx >= 0 else -angle % 360


def turn_between(facing: int, other: int) -> int:
    """The smaller angle between two facings, 0 to 180."""
    return abs((other - facing + 180) % 360 - 180)


def in_arc(origin: Point, facing: int, width: int, target: Point) -> bool:
    """Whether `target` lies in the arc of `width` degrees centred on `facing`, edges included."""
    return origin == target or 2 * turn_between(facing, bearing(origin, target)) <= width


def offset(origin: Point, facing: int, ahead: int, right: int = 0) -> Point:
    """The point so far ahead of, and to the right of, something at `origin`."""
    sine, cosine = i64(_SINE[facing % 360]), i64(_COSINE[facing % 360])
    return Point(
        origin.x + divide_nearest(ahead * sine + right * cosine, _SCALE),
        origin.y + divide_nearest(ahead * cosine - right * sine, _SCALE),
    )


def towards(origin: Point, target: Point, length: int) -> Point:
    """The point `length` from `origin` in line with `target`; a negative length leads away."""
    x, y = i64(origin.x), i64(origin.y)
    dx, dy = target.x - x, target.y - y
    whole = length_of(dx, dy)
    if whole == 0:
        return origin
    return Point(x + divide_nearest(dx * length, whole), y + divide_nearest(dy * length, whole))


def centre_of(points: Iterable[Point]) -> Point:
    x = y = count = 0
    for point in points:
        x, y, count = x + point.x, y + point.y, count + 1
    return Point(divide_nearest(x, count), divide_nearest(y, count))


def nearest_on_segment(point: Point, a: Point, b: Point) -> Point:
    return Point(*foot_on_segment(point.x, point.y, a.x, a.y, b.x, b.y))


def distance_to_segment(point: Point, a: Point, b: Point) -> int:
    return gap_to_segment(point.x, point.y, a.x, a.y, b.x, b.y)


def segments_cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    """Whether each segment has its ends strictly on opposite sides of the other."""
    first, second = Edge(a.x, a.y, b.x, b.y), Edge(c.x, c.y, d.x, d.y)
    return first.parts(second) and second.parts(first)
