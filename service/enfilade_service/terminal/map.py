"""The table in characters, north at the top."""

from collections.abc import Iterator, Sequence
from math import ceil, hypot

from enfilade.v1.table_pb2 import Point, Polygon
from enfilade_service.terminal.console import Console, Span
from enfilade_service.terminal.scene import Scene, is_standing, middle

_MOST_COLUMNS, _MOST_ROWS, _MARGIN = 96, 24, 6
_SIDE_COLOURS = ("bright_cyan", "bright_red", "bright_yellow", "bright_magenta")
_NAMED_COLOURS = ("red", "blue", "green", "yellow")
_GROUND: Span = (" ", None)
_REACH: Span = ("+", "bright_green")
# By terrain role, the lowest first.
_TERRAIN: dict[str, Span] = {
    "hill": ("^", "yellow"),
    "water": ("~", "blue"),
    "rough": (",", "yellow"),
    "road": (":", "white"),
    "vegetation": ('"', "green"),
    "impassable": ("/", "red"),
    "building": ("#", "white"),
    "wall": ("=", "white"),
    "hazard": ("!", "red"),
    "smoke": ("%", "bright_black"),
    "objective": ("*", "bright_yellow"),
}


def show_table(console: Console, scene: Scene, reach: Sequence[Polygon] = ()) -> None:
    """`reach` is where a move or a point may go."""
    if scene.state.width and scene.state.depth:
        grid = _Grid(scene, console.width)
        key = grid.lay_terrain()
        for outline in reach:
            grid.fill(outline.points, _REACH)
        grid.stand_pieces()
        for line in grid.lines():
            console.paint(line)
        console.say(" " * (_MARGIN - 1) + "  ".join([*key, *["+ in reach"] * bool(reach)]))
    for side in scene.state.sides if not reach else ():
        console.say(*scene.roster(side), colour=_colour(scene, side.id))


def _colour(scene: Scene, side: str) -> str | None:
    sides = [each.id for each in scene.state.sides]
    if all(each in _NAMED_COLOURS for each in sides) and side in sides:
        return f"bright_{side}"
    return _SIDE_COLOURS[sides.index(side) % len(_SIDE_COLOURS)] if side in sides else None


class _Grid:
    """A character is twice as tall as it is wide, and so is the ground that it stands for."""

    def __init__(self, scene: Scene, screen_width: int) -> None:
        self._scene, state = scene, scene.state
        room = max(20, min(_MOST_COLUMNS, screen_width - _MARGIN - 1))
        self._step = ceil(4 * max(state.width / room, state.depth / _MOST_ROWS / 2)) / 4
        self._columns, self._rows = (
            ceil(state.width / self._step),
            ceil(state.depth / self._step / 2),
        )
        self._cells: dict[tuple[int, int], Span] = {}

    def lay_terrain(self) -> list[str]:
        """Gives the key to the symbols used."""
        terms = {term.name: term for term in self._scene.ruleset.terrain}
        key = []
        for role, symbol in _TERRAIN.items():
            areas = [
                a for a in self._scene.state.areas if a.kind in terms and terms[a.kind].role == role
            ]
            for area in areas:
                corners = list(area.outline.points)
                self.fill([middle(corners)] if role == "objective" else corners, symbol)
                if role == "wall":
                    self._trace(corners, symbol)
            if labels := dict.fromkeys(terms[area.kind].label.lower() for area in areas):
                key.append(f"{symbol[0]} {'/'.join(labels)}")
        return key

    def fill(self, corners: Sequence[Point], symbol: Span) -> None:
        outline = [(corner.x, corner.y) for corner in corners]
        edges = list(zip(outline, outline[1:] + outline[:1], strict=True))
        covered = []
        for row in range(self._rows):
            y = (row + 0.5) * 2 * self._step
            crossings = sorted(
                (ax + (y - ay) * (bx - ax) / (by - ay)) / self._step
                for (ax, ay), (bx, by) in edges
                if (ay > y) != (by > y)
            )
            for left, right in zip(crossings[::2], crossings[1::2], strict=True):
                covered += [
                    (c, row) for c in range(max(0, round(left)), min(self._columns, round(right)))
                ]
        # Whatever is too small to cover a cell still gets one.
        for cell in covered or [self._cell(middle(corners))]:
            self._cells[cell] = symbol

    def stand_pieces(self) -> None:
        scene = self._scene
        for piece in filter(is_standing, scene.state.pieces):
            letter = scene.letters.get(piece.unit, "?")
            self._cells[self._cell(piece.position)] = (letter, _colour(scene, piece.side))

    def lines(self) -> Iterator[list[Span]]:
        edge = [(f"{'+':>{_MARGIN}}{'-' * self._columns}+", None)]
        yield list(edge)
        for row in reversed(range(self._rows)):
            mark = f"{round(row * 2 * self._step, 1):g}" if row % 2 == 0 else ""
            cells = [self._cells.get((column, row), _GROUND) for column in range(self._columns)]
            yield [(f"{mark:>{_MARGIN - 1}}|", None), *cells, ("|", None)]
        yield list(edge)
        marks = "".join(f"{column * self._step:<8g}" for column in range(0, self._columns, 8))
        yield [(f"{self._scene.state.length_unit:>{_MARGIN - 1}} {marks.rstrip()}", None)]

    def _trace(self, corners: list[Point], symbol: Span) -> None:
        for a, b in zip(corners, corners[1:] + corners[:1], strict=True):
            steps = min(ceil(hypot(b.x - a.x, b.y - a.y) / self._step), 2 * _MOST_COLUMNS)
            for part in (step / steps for step in range(steps)):
                on_edge = Point(x=a.x + (b.x - a.x) * part, y=a.y + (b.y - a.y) * part)
                self._cells[self._cell(on_edge)] = symbol

    def _cell(self, point: Point) -> tuple[int, int]:
        column, row = int(point.x / self._step), int(point.y / self._step / 2)
        return min(column, self._columns - 1), min(row, self._rows - 1)
