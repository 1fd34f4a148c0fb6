"""What carries over from one mission to the next."""

import pytest

from enfilade_engine.kernel import events
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.missions.forces import raise_squad
from enfilade_engine.testing import at
from tests.rulesets.star_army.positions import assets, mission, needed, thrown, units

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


def after_losing(*figures, dice=None, cause="killed", **keys):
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
        ("routed", [1, 1], 8),
        ("routed", [1, 6], 7),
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
        "move", pieces=[f"{FIRST}.1"], path={"toward": drill.piece(f"{FIRST}.1").at + at(0, 1)}
    )
    assert len(played(drill.do("open-station")).unit(FIRST).pieces) == 8


@pytest.mark.rule("SA-185")
@pytest.mark.parametrize(
    ("cause", "won", "faces", "rep"),
    [
        ("withdrawn", False, [], 4),
        ("routed", False, [4, 5], 4),
        ("routed", False, [5, 5], 3),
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


@pytest.mark.rule("SA-190")
def test_losing_the_star_loses_the_campaign():
    drill = after_losing(1)
    assert (drill.game.result.winners, drill.game.result.reason) == (("blue",), "star-lost")
    assert drill.state.sides["red"][t.STANDING] == -1


@pytest.mark.rule("SA-190")
@pytest.mark.parametrize(
    ("faces", "winners"),
    [([], ("blue",)), ([6, 6, 1, 1], ()), ([6, 6, 1, 1, 1, 6, 6, 6], ("red",))],
)
def test_when_the_months_run_out_morale_decides_and_then_missions_won(faces, winners):
    result = played(campaign({"SA-189": faces}, months=1), 2).game.result
    assert (result.winners, result.reason) == (winners, "out-of-months")


def after(kind, *, won, faces, **keys):
    """A mission of that kind and result. Red rolls the first two of the morale dice."""
    drill = campaign({"SA-189": faces}, markers=int(not won), **keys)
    drill.table.set(drill.state, t.MISSION, kind)
    if not won:
        for figure in drill.table.friends("red"):
            drill.table.remove(figure, "withdrawn", "")
    elif kind == "patrol":
        drill.table.set(drill.state, t.RECONNOITRED, (1, 2, 3))
        drill.table.remove(drill.piece(f"{FIRST}.1"), "withdrawn", "")
    return played(drill)


@pytest.mark.rule("SA-188")
@pytest.mark.rule("SA-189")
@pytest.mark.parametrize(
    ("kind", "won", "margin", "following", "morale", "fame"),
    [
        ("patrol", True, 2, "attack", [3, 3], 1),
        ("patrol", True, 1, "patrol", [3, 3], 1),
        ("attack", True, 2, "attack", [4, 2], 3),
        ("attack", True, 1, "attack", [3, 2], 3),
        ("attack", True, 0, "patrol", [3, 3], 3),
        ("patrol", False, 2, "defend", [3, 3], -1),
        ("patrol", False, 1, "patrol", [3, 3], -1),
        ("defend", False, 2, "defend", [2, 4], -2),
        ("defend", False, 1, "defend", [2, 3], -2),
        ("attack", False, 2, "defend", [2, 4], -3),
        ("attack", False, 1, "patrol", [2, 3], -3),
    ],
)
def test_the_campaign_morale_table(kind, won, margin, following, morale, fame):
    winner, loser = [3] * margin + [4] * (2 - margin), [4, 4]
    drill = after(kind, won=won, faces=winner + loser if won else loser + winner)
    red, blue = drill.state.sides.values()
    assert (drill.state[t.MISSION], [red[t.MORALE], blue[t.MORALE]], red[t.FAME]) == (
        following,
        morale,
        fame,
    )
    beaten = blue if won else red
    assert beaten[t.INVESTMENT_LOST] == (margin == 2 and kind != "patrol")


@pytest.mark.rule("SA-189")
def test_a_six_fails_even_at_morale_six_and_lost_investment_tells():
    drill = after("attack", won=True, faces=[6, 6, 4, 4], ours={"standing": 3})
    assert drill.state[t.MISSION] == "patrol"
    drill = after("attack", won=True, faces=[1, 1, 6, 6]).skip_to("objective")
    assert drill.state.sides["blue"][t.INVESTMENT] == 2


@pytest.mark.rule("SA-190")
def test_the_player_too_is_beaten_at_zero_morale():
    result = after("defend", won=False, faces=[6, 6, 1, 6], ours={"standing": -2}).game.result
    assert (result.winners, result.reason) == (("blue",), "morale-broken")


@pytest.mark.rule("SA-140")
def test_the_player_picks_the_squad_that_goes():
    drill = played(campaign()).skip_to("force").do("choose", units=[SECOND]).skip_to("orders")
    assert {piece.unit for piece in drill.table.friends("red")} == {SECOND}


@pytest.mark.rule("SA-186")
def test_a_shattered_squad_misses_the_next_month():
    drill, went = after_losing(5, 6, 7, 8), []
    for _ in range(4):
        went.append((drill.state[t.MONTH], drill.skip_to("orders").table.friends("red")[0].unit))
        played(drill)
    assert went == [(1, SECOND), (2, SECOND), (2, SECOND), (3, FIRST)]


@pytest.mark.rule("SA-186")
@pytest.mark.parametrize(("face", "size"), [(4, 8), (5, 7)])
def test_a_squad_that_lost_its_leader_rolls_against_four(face, size):
    drill = after_losing(1, post="platoon", always={"SA-022": [1]}, dice={"SA-186": [face, 1]})
    assert len(drill.unit(FIRST).pieces) == size


@pytest.mark.rule("SA-186")
def test_a_weak_squad_that_stayed_behind_still_rolls():
    drill = after_losing(8).skip_to("force").do("choose", units=[SECOND]).dice("SA-186", 1, 1)
    assert len(played(drill).unit(FIRST).pieces) == 8


@pytest.mark.rule("SA-187")
def test_a_lost_platoon_leader_moves_everyone_up():
    drill = campaign()
    drill.table.remove(drill.piece(f"{COMMAND}.1"), "killed", "")
    star, assistant = played(drill).piece(f"{FIRST}.1"), drill.piece(f"{FIRST}.2")
    assert (star.unit, star[t.RANK], star[t.REP], assistant[t.RANK]) == (COMMAND, 3, 5, 2)
    assert len(drill.rolls("SA-187")) == 1


@pytest.mark.rule("SA-188")
def test_fifteen_fame_raises_the_stars_rep():
    drill = campaign({"SA-189": [6, 6, 1, 1]})
    drill.table.set(drill.state.sides["red"], t.FAME, 14)
    assert (played(drill, 2).state.sides["red"][t.FAME], drill.piece(f"{FIRST}.1")[t.REP]) == (0, 6)


@pytest.mark.rule("SA-184")
def test_prisoners_are_exchanged_one_for_one_and_take_no_test():
    drill = campaign()
    captive, *_ = drill.table.members(
        raise_squad(drill.table, drill.state.sides["blue"], "hishen", "")
    )
    for figure in (captive, drill.piece(f"{FIRST}.7"), drill.piece(f"{FIRST}.8")):
        drill.table.remove(figure, "captured", "")
    drill.skip_to("exchange").refused("choose", pieces=[f"{FIRST}.7", f"{FIRST}.8"])
    survivors = drill.do("choose", pieces=[f"{FIRST}.8"]).unit(FIRST).pieces
    assert (survivors[-2:], drill.rolls("SA-184")) == ((f"{FIRST}.6", f"{FIRST}.8"), [])


@pytest.mark.rule("SA-183")
def test_the_order_of_what_follows_a_mission():
    drill = campaign(post="platoon")
    drill.table.remove(drill.piece(f"{FIRST}.1"), "killed", "")
    drill.table.remove(drill.piece(f"{FIRST}.8"), "routed", "")
    rules = [roll.rule for roll in played(drill).events(events.DiceRolled) if roll.rule > "SA-183"]
    assert [*dict.fromkeys(rules)] == ["SA-184", "SA-186", "SA-187", "SA-189"]


@pytest.mark.rule("SA-138")
def test_intel_level_is_rolled_once_a_campaign():
    drill = played(campaign()).skip_to("orders")
    assert (len(drill.rolls("SA-138")), needed(drill, "SA-139")[::2]) == (1, [6, 6])


@pytest.mark.rule("SA-174")
def test_stranded_iss_fail_and_must_defend():
    drill = campaign(ours={"army": "iss", "world": "contesting"}, weather="terrible")
    played(drill.do("call-evac"))
    assert (drill.state.missions[0].reason, drill.state[t.MISSION]) == ("stranded", "defend")
