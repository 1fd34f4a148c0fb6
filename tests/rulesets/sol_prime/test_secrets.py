"""Two games that differ only in a secret look the same to the other seat."""

import pytest

from enfilade_engine.kernel import events
from enfilade_engine.testing import at
from tests.rulesets.sol_prime.positions import TANK, battle, go, unit


def as_red_sees_it(strengths=(3, 0), behind=20):
    """Red drives up to two counters and shells them in vain, and the game is played out."""
    fields = [{"strength": n, "at": (x, 30)} for n, x in zip(strengths, (50, 60), strict=True)]
    drill = battle(
        [unit("a", TANK, (50, 17)), unit("g", "self-propelled-gun", (40, 10))],
        [
            unit("e", "engineers", (90, 90), (91, 90)),
            unit("far", "towed-howitzer", off_table=behind, overwatch=True),
        ],
        attacker="red",
        blue_keys={"minefields": fields},
        turn_limit=2,
        dice={"SP-60": [10], "SP-80": [1], "SP-63": [1]},
    )
    go(drill, "a")
    seen = [drill.verbs, [drill.preview("move", path=at(50, y)).legal for y in (27, 29, 31)]]
    go(drill.do("move", path=at(50, 27)), "g")
    seen += [
        drill.verbs,
        drill.slot("bombard").hints,
        drill.preview("bombard", at=at(50, 30)).estimate,
    ]
    drill.do("bombard", at=at(50, 30)).finish()
    seen += [[e for e in drill.events(events.Event) if e.seen_by("red")], drill.game.version]
    return seen, drill.state


@pytest.mark.rule("SP-77")
@pytest.mark.parametrize(
    "secret", [{"strengths": (0, 3)}, {"strengths": (0, 0)}, {"strengths": (1, 2)}, {"behind": 200}]
)
def test_the_attacker_sees_the_same_game(secret):
    (usual, usual_state), (other, other_state) = as_red_sees_it(), as_red_sees_it(**secret)
    assert usual == other
    assert usual_state != other_state
