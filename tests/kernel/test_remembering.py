import pytest
from msgspec.structs import replace

from enfilade_engine import kernel as k
from enfilade_engine.kernel.remembering import (
    until_anything_moves,
    until_terrain_changes,
    until_the_piece_changes,
)
from enfilade_engine.testing import at
from tests.kernel.ambush import WOUNDS, ambush


@until_terrain_changes
def kinds_at(table, point):
    return [area.kind for area in table.terrain.at(point)]


@until_anything_moves
def places(table, side):
    return [piece.at for piece in table.enemies(side)]


def test_what_is_known_of_terrain_lasts_until_an_area_comes_or_goes():
    table, spot = ambush().table, at(1, 1)
    assert kinds_at(table, spot) is kinds_at(table, spot) == []
    smoke = table.lay(k.Area(id="smoke", kind="smoke", outline=k.disc(spot, 500)))
    assert kinds_at(table, spot) == ["smoke"]
    table.conceal(smoke)
    assert kinds_at(table, spot) == []
    table.reveal(smoke)
    assert kinds_at(table, spot) == ["smoke"]
    table.lift(smoke)
    assert kinds_at(table, spot) == []


@pytest.mark.parametrize(
    ("change", "afterwards"),
    [
        (lambda table, piece: table.move(piece, (piece.at, at(0, 2))), [at(0, 2)]),
        (lambda table, piece: table.place(piece, at(3, 3)), [at(3, 3)]),
        (lambda table, piece: table.remove(piece, "killed", "T-1"), []),
        (lambda table, piece: table.conceal(piece), []),
        (lambda table, piece: table.carry(piece, table.pieces["sniper.1"]), []),
        (lambda table, piece: table.emit(k.events.UnitAssigned(piece.unit, "blue")), []),
        (lambda table, piece: table.emit(k.events.PieceAssigned(piece.id, "sniper")), []),
        (lambda table, piece: table.emit(k.events.UnitDisbanded(piece.unit)), []),
        (lambda table, piece: table.emit(k.events.TableCleared()), []),
    ],
)
def test_what_is_known_of_pieces_lasts_until_one_moves_comes_or_goes(change, afterwards):
    table = ambush().table
    assert places(table, "blue") is places(table, "blue") == [at(0, 0)]
    change(table, table.pieces["walker.1"])
    assert places(table, "blue") == afterwards


@until_the_piece_changes
def condition(table, piece):
    return [piece.position, piece[WOUNDS]]


def test_what_is_known_of_one_piece_lasts_until_that_piece_changes():
    table = ambush().table
    walker, sniper = table.pieces["walker.1"], table.pieces["sniper.1"]
    known = condition(table, walker)
    table.add(sniper, WOUNDS)
    assert condition(table, walker) is known
    table.add(walker, WOUNDS)
    assert condition(table, walker) == [at(0, 0), 1]
    table.move(walker, (walker.at, at(0, 2)))
    assert condition(table, walker) == [at(0, 2), 1]
    table.place(walker, None)
    assert condition(table, walker) == [None, 1]


def test_an_image_of_a_piece_is_not_mistaken_for_it():
    table = ambush().table
    walker = table.pieces["walker.1"]
    assert condition(table, walker) == [at(0, 0), 0]
    assert condition(table, replace(walker, position=at(5, 5))) == [at(5, 5), 0]
    assert condition(table, walker) == [at(0, 0), 0]


def test_a_list_of_pieces_is_its_callers_to_change():
    table = ambush().table
    table.on_table().clear()
    assert len(table.on_table()) == 2
