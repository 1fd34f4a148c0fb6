import pytest

from enfilade_engine import new_game, play_out
from enfilade_service import Client, ServiceError, Settings, play_seat, serving_in_thread


def test_a_bot_in_process_can_ask_for_odds():
    seen = []

    def curious(situation):
        odds = situation.odds(situation.decision.default)
        seen.append(odds and odds.rolls[0].rule)
        return situation.decision.default

    play_out(new_game("one-page/starter", 1), curious, most_commands=2)
    assert seen == ["OP-07", None]


@pytest.fixture
def client(tmp_path):
    settings = Settings(listen="127.0.0.1:0", store=str(tmp_path / "games.sqlite"))
    with serving_in_thread(settings) as server, Client(server.address) as client:
        yield client


def test_a_grpc_bot_plays_the_servers_tactical_one(client):
    created = client.create_game("one-page/starter", seed=1, bots={"blue": "tactical"})
    red = client.game(created.game.id, created.tokens["red"])
    *_, last = play_seat(red, lambda game, decision: decision.default_command)
    assert list(last.state.result.winners) == ["blue"]


def test_a_server_loads_no_code_that_a_client_names(client, tmp_path):
    (tmp_path / "bot.py").write_text(
        f"open({str(tmp_path / 'loaded')!r}, 'w').close()\nplay = print"
    )
    with pytest.raises(ServiceError) as refused:
        client.create_game("one-page/starter", bots={"blue": f"{tmp_path / 'bot.py'}:play"})
    assert refused.value.code == "no-such-bot"
    assert not (tmp_path / "loaded").exists()
