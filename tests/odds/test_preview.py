import pytest

from enfilade_engine.odds import odds_of
from enfilade_engine.scenarios.writing import as_toml
from enfilade_service import Client, ServiceError, Settings, command, serving_in_thread
from enfilade_service.api import playing


def side(name, edge, y):
    unit = {"name": f"{name} squad", "training": "veteran", "pieces": {"militia": 1}, "at": [20, y]}
    return {"name": name, "edge": edge, "units": [unit]}


DUEL = {
    "ruleset": "one-page",
    "table": {"width": 40, "depth": 40},
    "sides": [side("red", "south", 10) | {"initiative_bonus": 9}, side("blue", "north", 30)],
}
FIRE = command("fire", target="blue-squad")


@pytest.fixture
def seats(tmp_path):
    settings = Settings(listen="127.0.0.1:0", store=str(tmp_path / "games.sqlite"))
    with serving_in_thread(settings) as server, Client(server.address) as client:
        created = client.create_game(text=as_toml(DUEL), seed=1)
        yield [client.game(created.game.id, created.tokens[seat]) for seat in ("red", "blue")]


def test_a_preview_gives_odds_when_asked_and_changes_nothing(seats):
    red, _ = seats
    before = red.state()
    assert not red.preview(FIRE).HasField("odds")
    odds = red.preview(FIRE, include_odds=True).odds
    # One die hits on 4+, and light armour fails its save on 1 to 5.
    assert [(o.chance.fraction, o.description) for o in odds.outcomes] == [
        ("7/12", "No effect."),
        ("5/12", "blue squad: suppressed."),
    ]
    assert odds.exact
    assert odds.outcomes[1].chance.probability == pytest.approx(5 / 12)
    assert [(e.subject, e.kind, e.detail, e.amount) for e in odds.outcomes[1].effects] == [
        ("blue-squad", "marked", "suppressed", 1)
    ]
    assert [roll.rule for roll in odds.rolls] == ["OP-17", "OP-18"]
    assert any("take-losses" in assumption for assumption in odds.assumptions)
    assert red.state() == before


@pytest.mark.parametrize(
    "given", [command("aim"), command("fire"), command("fire", target="nobody")]
)
def test_a_command_that_is_unfinished_or_rolls_nothing_has_no_odds(seats, given):
    assert not seats[0].preview(given, include_odds=True).HasField("odds")


def test_the_other_side_cannot_ask(seats):
    with pytest.raises(ServiceError) as refused:
        seats[1].preview(FIRE, include_odds=True)
    assert refused.value.code == "not-your-turn"


def test_odds_are_those_of_the_position_asked_about_though_play_goes_on(seats, monkeypatch):
    red, _ = seats

    def overtaken(*arguments):
        red.submit(red.decision().id, command("aim"))
        return odds_of(*arguments)

    monkeypatch.setattr(playing, "odds_of", overtaken)
    outcomes = red.preview(FIRE, include_odds=True).odds.outcomes
    assert [outcome.chance.fraction for outcome in outcomes] == ["7/12", "5/12"]
