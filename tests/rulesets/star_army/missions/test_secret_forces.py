"""Head to head, with forces hidden behind markers."""

import pytest

from enfilade_engine.kernel import events
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import LASER, RIFLE, mission, pieces, unit

pytestmark = pytest.mark.rule("SA-133")
SQUAD = [unit("a", {LASER: 2}, leaders=1)]
COLUMN = [
    {"name": "a", "squad": "star-army", "platoon": 1, "aboard": "v", "assets": ["plasma-gun"]},
    {"name": "c", "squad": "star-army", "command": "company"},
    unit("v", "star-army-apc"),
]


def attack(red=SQUAD, shares=(["a"], []), aim="destroy", ours=None, options=None, **keys):
    """Both sides' markers are behind a ridge, and have Rep 4."""
    drill = mission(
        "attack",
        red,
        ours=ours,
        theirs={"seats": None, "units": [unit("b", RIFLE)]},
        markers=3,
        options={"secret_forces": True} | (options or {}),
        always={"SA-143": [4], "SA-137": [6], "SA-139": [6], "SA-169": [3]},
        **keys,
    )
    drill.do("choose", choice=aim).skip_to("secret-forces", side="red")
    return drill.do("choose", **{"pef-1": shares[0], "pef-2": shares[1]})


def known_to_blue(drill):
    drill.skip_to("orders", side="blue", turn=2)
    seen = [event for event in drill.events(events.Event) if event.seen_by("blue")]
    return seen, drill.verbs


@pytest.mark.rule("SA-133")
@pytest.mark.rule("SA-135")
@pytest.mark.rule("SA-180")
@pytest.mark.parametrize(
    "secret",
    [
        {"shares": ([], [])},
        {"aim": "exit"},
        {"ours": {"investment": 2}},
        {"red": COLUMN, "shares": (["v"], ["c"])},
    ],
    ids=["marker", "objective", "investment", "force"],
)
def test_games_that_differ_in_a_secret_look_alike(secret):
    assert known_to_blue(attack(**secret)) == known_to_blue(attack())


def test_reinforcements_do_not_betray_a_hidden_platoon():
    dice = {"SA-037": [4, 3], "SA-161": [1, 1], "SA-162": [4]}
    keys = {"options": {"reinforcements": True}, "ours": {"investment": 4}, "dice": dice}
    drill = attack(COLUMN, (["v"], []), **keys).skip_to("orders")
    view = drill.game.view("blue")
    arrivals = [u for u in view.units.values() if u[t.ECHELON] == "squad" and u.side == "red"]
    assert [squad.parent in view.units for squad in arrivals] == [True]


def test_a_marker_that_is_seen_is_revealed_without_a_roll():
    drill = attack().skip_to("orders")
    assert "a.1" not in drill.game.view("blue").pieces
    drill.do("move", path={"toward": at(18, 30)}).skip_to("orders", turn=2)
    drill.do("move", path={"toward": at(18, 30)}).skip_to("orders")
    view = drill.game.view("blue")
    assert (view.pieces["a.1"].on_table, view.sides["red"][t.KNOWN_INVESTMENT]) == (True, 3)
    assert not drill.rolls("SA-145")


@pytest.mark.parametrize(("shares", "shown"), [((["a"], []), True), (([], ["a"]), False)])
def test_an_owner_may_reveal_a_marker_decoy_or_not(shares, shown):
    drill = attack(shares=shares).skip_to("orders").do("reveal").skip_to("orders")
    assert ("a.1" in drill.game.view("blue").pieces, len(pieces(drill, "red", "marker"))) == (
        shown,
        2,
    )


@pytest.mark.rule("SA-180")
@pytest.mark.parametrize(("hidden", "won"), [(1, True), (2, False)])
def test_hidden_troops_count_towards_the_three_quarters(hidden, won):
    red = [unit("a", {LASER: 3}), unit("c", {LASER: hidden})]
    drill = attack(red, aim="exit").skip_to("orders").do("reveal").skip_to("orders")
    drill.table.remove(drill.piece("b.1"), "killed", "")
    for figure in drill.table.members(drill.unit("a")):
        drill.table.remove(figure, "exited", "")
    result = drill.default().game.result
    assert (result and result.reason) == ("broke-through" if won else None)


@pytest.mark.rule("SA-180")
def test_the_objective_is_owned_up_to_at_the_end():
    notes = attack(aim="exit", turn_limit=1).finish().events(events.Noted)
    assert [(note.text, note.seen_by("blue")) for note in notes if note.rule == "SA-180"] == [
        ("The objective of red was to break through.", True)
    ]
