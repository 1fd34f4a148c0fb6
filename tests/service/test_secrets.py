"""Two games that differ only in Blue's secret look the same to Red, through every call."""

import pytest

from enfilade_engine import Game
from enfilade_replays import Replay, decode_replay, encode_replay
from enfilade_service import ServiceError, Toward, command
from tests.rulesets.prophecy import positions as prophecy
from tests.rulesets.railgun import positions as railgun
from tests.rulesets.sol_prime import positions as sol_prime
from tests.rulesets.star_army import positions as star_army
from tests.service.servers import awaited, play_default

COMMANDS = 30


def railgun_ambush(profile, place):
    red, blue = railgun.unit("r", "phalanx", (20, 10)), railgun.unit("b", profile, place)
    return railgun.battle(
        [red], [blue], terrain=[railgun.band("forest", 30, 10)], hidden_units=True
    )


def prophecy_ambush(profile, place):
    red, blue = prophecy.unit("r", at=(50, 10)), prophecy.unit("b", profile, place, hidden=True)
    return prophecy.battle(red, blue, options="hidden_units")


def sol_prime_defences(strengths, off_table):
    fields = [{"strength": n, "at": (x, 16)} for n, x in zip(strengths, (50, 60), strict=True)]
    gun = {"kind": "vehicle", "ordnance": {"calibre": "medium"}}
    blue = [
        sol_prime.unit("e", "engineers", (90, 90)),
        sol_prime.unit("b", gun, off_table=off_table),
    ]
    red = sol_prime.unit("r", sol_prime.TANK, (50, 10))
    return sol_prime.battle(red, blue, attacker="red", blue_keys={"minefields": fields})


def star_army_secret_forces(profile, mine):
    blue = {
        "seats": ["blue"],
        "units": [star_army.unit("b", {profile: 2})],
        "mines": [{"weapon": "anti-personnel-mine", "at": mine}],
    }
    red = star_army.unit("r", star_army.LASER)
    return star_army.mission("patrol", red, theirs=blue, markers=3, options={"secret_forces": True})


TWINS = {
    "railgun": (railgun_ambush, ("powered-missiles", (20, 30.1)), ("militia", (5, 38))),
    "prophecy": (prophecy_ambush, ("medium-tank", (50, 16)), ("infantry", (20, 70))),
    "sol-prime": (sol_prime_defences, ((3, 0), 10), ((0, 3), 30)),
    "star-army": (star_army_secret_forces, (star_army.RIFLE, (18, 6)), (star_army.SMG, (3, 30))),
}


def played(client, position):
    """Everything that each holder is shown while the defaults are played."""
    game = Game.create(position.game.ruleset, position.game.scenario, bytes(32))
    created = client.import_replay(encode_replay(Replay.of(game)))
    holders = {name: client.game(created.game.id, token) for name, token in created.tokens.items()}
    shown = {name: [] for name in ("red", "spectator", "blue")}
    for _ in range(COMMANDS):
        if not holders["red"].decision().id:
            break
        for name in ("red", "spectator"):
            shown[name] += questions(holders[name])
        play_default(awaited(holders))
    for name, seen in shown.items():
        seen += history(holders[name])
    return shown


def questions(game):
    decision = game.decision()
    asked = [command("no-such-verb"), command("fire", unit="r", piece="r.1", target="b")]
    for option in decision.options:
        asked += completions(game, option.verb)
    return [game.state(), decision, *(previewed(game, each) for each in asked)]


def completions(game, verb):
    """The verb filled in slot by slot, with every move made towards the secret."""
    arguments = {}
    while True:
        yield command(verb, **arguments)
        slot = game.preview(command(verb, **arguments)).next_slot
        if slot.one_of.choices:
            arguments[slot.name] = slot.one_of.choices[0].value
        elif slot.HasField("path"):
            arguments[slot.name] = Toward(slot.path.start.x, 31)
        else:
            return


def previewed(game, asked):
    try:
        return game.preview(asked, include_odds=True)
    except ServiceError as error:
        return error.code, str(error)


def history(game):
    updates = list(game.watch(1, catch_up_only=True))
    for update in updates:
        update.record.ClearField("hash")
        update.record.ClearField("create_time")
    return [*updates, *decode_replay(game.export_replay()).records]


@pytest.mark.parametrize("ruleset", TWINS)
def test_games_that_differ_only_in_a_secret_look_the_same_to_others(client, ruleset):
    position, *secrets = TWINS[ruleset]
    one, other = (played(client, position(*secret)) for secret in secrets)
    assert one["blue"] != other["blue"]
    assert one["red"] == other["red"]
    assert one["spectator"] == other["spectator"]
