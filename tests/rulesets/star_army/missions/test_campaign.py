"""What carries over from one mission to the next."""

import pytest

from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import assets, mission, thrown, units

FIRST, SECOND, COMMAND = "red.squad-1", "red.squad-2", "red.platoon-command-1"


def campaign(dice=None, *, post="squad", always=None, **keys):
    """Missions last a turn and meet nobody, so a Patrol fails and a Defend succeeds."""
    always = {"SA-189": [6], "SA-186": [6], "SA-184": [1], "SA-187": [1], "SA-022": [3]} | (
        always or {}
    )
    drill = mission(
        None,
        [],
        markers=keys.pop("markers", 0),
        campaign_months=keys.pop("months", 12),
        turn_limit=1,
        dice=dice,
        always=always,
        **keys,
    )
    return drill.do("choose", choice=post).skip_to("orders")


def played(drill, missions=1):
    goal = len(drill.state.missions) + missions
    while len(drill.state.missions) < goal:
        drill.default()
    return drill


def after_losing(*figures, dice=None, cause="dead", **keys):
    drill = campaign(dice, **keys)
    for number in figures:
        figure = drill.piece(f"{FIRST}.{number}")
        if cause in ("wounded", "carried-off"):
            drill.table.set(figure, t.STATUS, "out-of-the-fight")
        if cause != "wounded":
            drill.table.remove(figure, cause, "")
    return played(drill)


@pytest.mark.rule("SA-134")
@pytest.mark.rule("SA-189")
def test_a_campaign_opens_with_a_patrol_and_has_two_missions_a_month():
    drill = campaign(theirs={"army": "rebels"})
    assert (drill.state[t.MISSION], [side[t.MORALE] for side in drill.state.sides.values()]) == (
        "patrol",
        [3, 2],
    )
    assert [played(drill).state[t.MONTH] for _ in range(3)] == [1, 2, 2]


@pytest.mark.rule("SA-140")
@pytest.mark.parametrize(
    ("intel", "enemy", "squads", "count"), [(1, 1, 3, 2), (1, 2, 2, 1), (1, 6, 1, 0), (6, 6, 3, 2)]
)
def test_the_force_for_a_defence(intel, enemy, squads, count):
    drill = played(
        campaign(
            {"SA-189": [6, 6, 1, 1]},
            theirs={"investment": enemy},
            always={"SA-139": [intel], "SA-137": [6]},
        )
    )
    while not drill.table.friends("red"):
        drill.default()
    assert (
        sum(bool(unit[t.STRENGTH]) for unit in units(drill, "red", "squad")),
        len(assets(drill, "red")),
    ) == (squads, count)


@pytest.mark.rule("SA-175")
@pytest.mark.parametrize(("face", "level"), [(4, 3), (5, 4)])
def test_a_campaign_rolls_for_bug_investment(face, level):
    assert (
        campaign({"SA-175": [face]}, theirs={"army": "bugs", "investment": 0}).state.sides["blue"][
            t.INVESTMENT
        ]
        == level
    )


@pytest.mark.rule("SA-184")
@pytest.mark.parametrize(
    ("cause", "faces", "size"),
    [
        ("carried-off", [1, 6], 8),
        ("carried-off", [6, 6], 7),
        ("left", [1, 1], 8),
        ("left", [1, 6], 7),
        ("wounded", [1, 1], 7),
    ],
)
def test_who_returns_after_a_failed_mission(cause, faces, size):
    assert len(after_losing(8, cause=cause, dice={"SA-184": faces}).unit(FIRST).pieces) == size


@pytest.mark.rule("SA-017")
def test_bta_recovers_on_an_extra_die():
    assert thrown(after_losing(8, cause="carried-off", ours={"army": "iss"}), "SA-184") == [3]


@pytest.mark.rule("SA-090")
def test_wounded_at_a_guarded_way_station_are_not_captured():
    drill = campaign(
        options={"way_stations": True}, rules={"ranges.way_station": 8}, always={"SA-037": [3, 2]}
    )
    drill.table.set(drill.piece(f"{FIRST}.8"), t.STATUS, "out-of-the-fight")
    drill.do(
        "move", figures=[f"{FIRST}.1"], path={"toward": drill.piece(f"{FIRST}.1").at + at(0, 1)}
    )
    assert len(played(drill.do("open-station")).unit(FIRST).pieces) == 8


@pytest.mark.rule("SA-185")
@pytest.mark.parametrize(
    ("cause", "won", "faces", "rep"),
    [
        ("withdrew", False, [], 4),
        ("left", False, [4, 5], 4),
        ("left", False, [5, 5], 3),
        ("disabled", True, [4, 4], 4),
        ("disabled", True, [4, 5], 5),
        ("disabled", False, [], 5),
        ("destroyed", True, [], 5),
    ],
)
def test_a_vehicle_that_returns_serves_again_with_its_crew(cause, won, faces, rep):
    """The first crew has Rep 4, and a new one would have 5."""
    drill = campaign(
        {"SA-185": faces, "SA-189": [6, 6, 1, 1] * won}, markers=1, ours={"insertion": "apc"}
    )
    if won:
        played(drill).skip_to("orders")
    vehicle, *others = [p for p in drill.table.friends("red") if p.role == "vehicle"]
    for figure in drill.table.passengers(vehicle):
        drill.table.place(figure, vehicle.at)
    drill.table.remove(vehicle, cause, "")
    for other in others:
        drill.table.remove(other, "destroyed", "")
    played(drill.always("SA-093", 6)).skip_to("orders")
    assert [p[t.REP] for p in drill.table.friends("red") if p.role == "vehicle"] == [rep]


@pytest.mark.rule("SA-186")
@pytest.mark.parametrize(
    ("lost", "faces", "world", "size", "resting"),
    [
        (3, [5, 3], "controlling", 7, 0),
        (3, [5, 3], "contesting", 6, 0),
        (3, [5, 4], "controlling", 5, 0),
        (4, [5, 3], "controlling", 8, 0),
        (4, [6, 3], "controlling", 5, 0),
        (4, [6, 4], "controlling", 8, 3),
    ],
)
def test_replacements(lost, faces, world, size, resting):
    squad = after_losing(
        *range(8, 8 - lost, -1), dice={"SA-186": faces}, ours={"world": world}
    ).unit(FIRST)
    assert (len(squad.pieces), squad[t.RESTING_UNTIL]) == (size, resting)


@pytest.mark.rule("SA-187")
def test_the_assistant_moves_up_and_a_new_one_is_rolled():
    drill = after_losing(1, post="platoon")
    assert sorted(
        (p[t.RANK], p[t.REP], p.id) for p in drill.table.members(drill.unit(FIRST)) if p[t.RANK]
    ) == [(1, 5, f"{FIRST}.8"), (2, 4, f"{FIRST}.2")]


@pytest.mark.rule("SA-188")
@pytest.mark.parametrize(("fame", "after", "rep"), [(-13, -14, 5), (-14, 0, 4)])
def test_fame_shifts_the_stars_rep(fame, after, rep):
    drill = campaign(post="platoon")
    drill.table.set(drill.state.sides["red"], t.FAME, fame)
    assert (played(drill).state.sides["red"][t.FAME], drill.piece(f"{COMMAND}.1")[t.REP]) == (
        after,
        rep,
    )


@pytest.mark.rule("SA-188")
@pytest.mark.rule("SA-189")
@pytest.mark.parametrize(
    ("faces", "following", "morale", "lost"),
    [
        ([1, 1, 6, 6], "attack", [4, 2], 1),
        ([1, 6, 6, 6], "patrol", [3, 2], 0),
        ([6, 6, 1, 1], "patrol", [3, 3], 0),
    ],
)
def test_morale_after_a_successful_defence(faces, following, morale, lost):
    drill = played(campaign({"SA-189": [6, 6, 1, 1, *faces]}), 2)
    red, blue = drill.state.sides.values()
    assert (
        drill.state[t.MISSION],
        [red[t.MORALE], blue[t.MORALE]],
        blue[t.INVESTMENT_LOST],
        red[t.FAME],
    ) == (following, morale, lost, 1)


@pytest.mark.rule("SA-190")
def test_the_campaign_ends_at_zero_morale():
    drill = played(campaign({"SA-189": [6, 6, 1, 1, 1, 6, 6, 6]}, theirs={"standing": -2}), 2)
    assert (
        drill.game.result.winners,
        drill.game.result.reason,
        drill.state.sides["red"][t.STANDING],
    ) == (("red",), "morale-broken", 1)


def test_a_campaign_ends_with_its_star_or_its_months():
    assert after_losing(1).game.result.reason == "star-lost"
    assert played(campaign(months=1), 2).game.result.winners == ()
