"""Recordings made on the spot, and ways to spoil them."""

import dataclasses
import json
from functools import cache
from importlib import import_module
from io import BytesIO

import msgpack
import msgspec

from enfilade_engine import Game, get_bot, get_ruleset, load_scenario, new_game, play_out
from enfilade_engine import kernel as k
from enfilade_engine.kernel import events as e
from enfilade_engine.kernel.dice import secret_from_seed
from enfilade_replays import Replay
from enfilade_replays.chain import link
from tests.replays import plain_reader

STARTER = "one-page/starter"
BOT = get_bot("random")
# Every unit of the starter then needs another number to activate, from the first roll on.
SLOWER = {f"training.{level}.activation": 6 for level in ("green", "seasoned", "veteran", "elite")}


@cache
def bot_game(seed=1, commands=1000, scenario=STARTER):
    return Replay.of(play_out(new_game(scenario, seed), BOT, commands))


@cache
def match():
    """With every kind of record."""
    scenario = load_scenario(STARTER)
    game = Game.create(get_ruleset("one-page"), scenario, secret_from_seed(2), mode="match")
    game.join("red", b"one", "Red's player")
    game.join("blue", b"two")
    game.start()
    game.remark("setting", "orders", {"orders": [{"response": "ask"}]}, seat="red", private=True)
    play_out(game, BOT, 8)
    game.remark("consent", "undo", {"version": 9}, seat="red")
    game.return_to(9, topic="agreed-undo", seat="blue", actor="seat")
    play_out(game, BOT, 2)
    piece = next(iter(game.state.pieces.values()))
    game.correct([e.PiecePlaced(piece.id, piece.position, 90)], "Facing")
    play_out(game, BOT, 2)
    game.resync()
    play_out(game, BOT, 2)
    game.concede("blue")
    game.return_to(game.version - 1)
    game.end(k.Result(("red",), "awarded"), reason="Time")
    return Replay.of(game)


def first_roll(replay, rule):
    """The version and the event."""
    return next(
        (record.version, event)
        for record in replay.records
        for event in record.events
        if isinstance(event, e.DiceRolled) and event.rule == rule
    )


def unpacked(data):
    return list(msgpack.Unpacker(BytesIO(data)))


def packed(items):
    return b"".join(map(msgpack.packb, items))


def forged(data, edit):
    """The file with its records edited as plain data, and a new chain to match."""
    header, *stored, _ = unpacked(data)
    records, previous, sealed = [msgpack.unpackb(entry["body"]) for entry in stored], b"", []
    edit(records)
    for body in map(msgpack.packb, records):
        previous = link(header["secret"], previous, body)
        sealed.append({"body": body, "hash": previous, "meta": {}})
    trailer = {"count": len(sealed), "hash": previous, "secret": header["secret"]}
    return packed([header, *sealed, trailer])


def alter_rules(monkeypatch, name, *, raise_revision=True):
    """Every step now begins by rolling a die for the rule XX-01."""
    rules = get_ruleset(name)

    def next_step(table):
        k.Roll(table, "XX-01", "for the weather").total()
        yield from rules.next_step(table)

    install(monkeypatch, rules, next_step=next_step, revision=rules.revision + raise_revision)


def install(monkeypatch, rules, **changes):
    package = import_module(f"enfilade_engine.rulesets.{rules.name.replace('-', '_')}")
    monkeypatch.setattr(package, "RULESET", dataclasses.replace(rules, **changes))


def as_documented(state):
    """An engine's state in the plain reader's form, with every default written out."""
    plain = plain_reader.empty_state() | json.loads(msgspec.json.encode(state))
    plain.pop("viewer", None)
    for group in plain_reader.GROUPS:
        plain[group] = {
            key: plain_reader.filled(entity, "entity", group[:-1])
            for key, entity in plain[group].items()
        }
    if plain["pending"]:
        plain["pending"] = plain_reader.filled(plain["pending"], "event", "decision_asked")
    return plain


@cache
def every_event():
    """A log that no ruleset played, with the events and the secrets that short games lack."""
    game, at = new_game(STARTER, 1), k.Point(9000, 9000)
    outline = k.Polygon((k.Point(0, 0), at, k.Point(9000, 0)))
    unit = k.Unit(id="ghosts", name="Ghosts", side="blue", hidden=True)
    piece = k.Piece(
        id="ghost",
        unit="ghosts",
        side="blue",
        profile="x",
        role="vehicle",
        base=k.Base(2000, 3000),
        hidden=True,
        position=at,
    )
    mines = k.Area(id="mines", kind="mines", outline=outline, hidden=True, side="blue")
    shown = [(msgspec.structs.replace(entity, hidden=False),) for entity in (unit, piece, mines)]
    red, other = [u for u in game.state.units.values() if u.side == "red"][:2]
    blue = {"audience": ("blue",)}
    steps = [
        [e.UnitFormed(unit, **blue), e.PieceAdded(piece, **blue), e.AreaLaid(mines, **blue)],
        [
            e.TraitSet("blue", "plan", "pincer-movement", True, **blue),
            e.TraitSet("", "list", (1, "a")),
        ],
        [e.Revealed(*shown), e.PieceMoved("ghost", (at, k.Point(0, 500)), 45, 2)],
        [e.AttackMade("ghost", "gun", aim=at), e.Noted("XX-01", "Boo"), e.TraitSet("", "list")],
        [e.PieceCarried(red.pieces[0], "ghost"), e.PieceRemoved(red.pieces[0], "lost")],
        [e.Concealed(("ghost", "ghosts", "mines")), e.AreaLifted("mines", **blue)],
        [
            e.PieceAssigned(red.pieces[1], other.id),
            e.UnitAssigned(other.id, "blue", "blue", red.id),
        ],
        [e.UnitDisbanded(red.id), e.MissionEnded(k.Result(("red",), "held", {"red": 1500}))],
        [e.TableCleared(), e.GameEnded(k.Result((), "void"))],
    ]
    for events in steps:
        last = game.records[-1]
        game.extend(
            [type(last)(last.version + 1, "command", "seat", last.version, 1, events=tuple(events))]
        )
    return Replay.of(game)
