"""Finding room for pieces, alone or in formation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import isqrt

from enfilade_engine.kernel.entities import Piece
from enfilade_engine.kernel.geometry.bases import near_point, overlap
from enfilade_engine.kernel.geometry.paths import final_heading, path_length, split_path
from enfilade_engine.kernel.geometry.points import offset
from enfilade_engine.kernel.geometry.polygons import Polygon, box
from enfilade_engine.kernel.geometry.shapes import Footprint, Path, Placed, Point
from enfilade_engine.kernel.ground import Ground
from enfilade_engine.kernel.plans import Scenario
from enfilade_engine.kernel.refusals import Refusal
from enfilade_engine.kernel.table import Table

Allowed = Callable[[Piece, Point], bool]


def anywhere(piece: Piece, at: Point) -> bool:
    return True


def has_room(footprint: Placed, others: Iterable[Placed]) -> bool:
    return not any(overlap(footprint, other) for other in others)


def require_room(footprint: Placed, others: Iterable[Piece], rule: str = "") -> None:
    for other in others:
        if overlap(footprint, other):
            raise Refusal("occupied", f"{other.name} is standing there.", rule)


def spots_around(centre: Point, step: int, reach: int) -> Iterator[Point]:
    """The centre, then ever wider rings."""
    yield centre
    for ring in range(1, reach // step + 1):
        for place in range(6 * ring):
            yield offset(centre, 90 + 60 * place // ring, ring * step)


def arrange(
    table: Table[Scenario],
    pieces: Sequence[Piece],
    centre: Point,
    facing: int,
    *,
    spacing: int,
    allowed: Allowed = anywhere,
    reach: int | None = None,
    others: Sequence[Placed] | None = None,
) -> list[Point] | None:
    """Places in ranks around `centre`, `spacing` apart; None if they do not all fit.

    A piece whose place is taken or not allowed goes up to `reach` from it. Only pieces in the
    owner's view are in the way, unless `others` says what is.
    """
    if not pieces:
        return []
    moving = {piece.id for piece in pieces}
    known = [piece for piece in table.on_table(pieces[0].side) if piece.id not in moving]
    taken: list[Placed] = list(known if others is None else others)
    across = max(piece.base.width for piece in pieces) + spacing
    along = max(piece.base.depth or piece.base.width for piece in pieces) + spacing
    files = len(pieces) if len(pieces) <= 3 else isqrt(len(pieces) - 1) + 1
    ranks = (len(pieces) - 1) // files + 1
    reach = 3 * max(across, along) if reach is None else reach
    places = []
    for index, piece in enumerate(pieces):
        rank, file = divmod(index, files)
        ahead, right = (ranks - 1 - 2 * rank) * along // 2, (2 * file - files + 1) * across // 2
        for spot in spots_around(offset(centre, facing, ahead, right), across // 2 + 1, reach):
            footprint = Footprint(spot, piece.base, facing)
            on_table = table.terrain.holds(spot, piece.base.inner_radius)
            if on_table and allowed(piece, spot) and has_room(footprint, taken):
                taken.append(footprint)
                places.append(spot)
                break
        else:
            return None
    return places


def formation_paths(
    table: Table[Scenario],
    pieces: Sequence[Piece],
    shift: Point,
    going: Callable[[Piece], tuple[Ground, int]],
    allowed: Allowed = anywhere,
) -> list[tuple[Piece, Path]]:
    """Each piece's own way to keep its place in a formation that moves by `shift`.

    `going` gives a piece's ground and allowance. A piece that cannot get there stops short. The
    foremost come first, and moving them in that order never stacks two bases.
    """
    standing: dict[str, Placed] = {piece.id: piece for piece in table.on_table(pieces[0].side)}
    paths = []
    for piece in sorted(pieces, key=lambda p: -(p.at.x * shift.x + p.at.y * shift.y)):
        del standing[piece.id]
        ground, allowance = going(piece)
        goal = piece.at + shift
        whole = ground.find(piece.at, goal, allowance) or ground.head_for(piece.at, goal, allowance)
        path = stop_where_free(piece, whole, standing.values(), allowed)
        standing[piece.id] = Footprint(path[-1], piece.base, final_heading(path, piece.facing))
        paths.append((piece, path))
    return paths


def stop_where_free(
    piece: Piece, path: Path, others: Iterable[Placed], allowed: Allowed = anywhere
) -> Path:
    """The path, cut back until its end is allowed and clear of the others."""
    length = path_length(path)
    near = near_point(path[0], length + piece.base.radius, others)
    for kept in range(length, 0, -max(piece.base.inner_radius, length // 16, 1)):
        part = split_path(path, kept)[0]
        footprint = Footprint(part[-1], piece.base, final_heading(part, piece.facing))
        if has_room(footprint, near) and allowed(piece, part[-1]):
            return part
    return path[:1]


def edge_zone(table: Table[Scenario], edge: str, deep: int) -> Polygon:
    """The band along one edge of the table."""
    width, depth = table.state.width, table.state.depth
    if edge in ("south", "north"):
        return box(0, 0 if edge == "south" else depth - deep, width, deep)
    return box(0 if edge == "west" else width - deep, 0, deep, depth)


def edge_point(table: Table[Scenario], edge: str, at: Point) -> Point:
    """The point of that edge nearest to `at`."""
    if edge in ("south", "north"):
        return Point(at.x, 0 if edge == "south" else table.state.depth)
    return Point(0 if edge == "west" else table.state.width, at.y)
