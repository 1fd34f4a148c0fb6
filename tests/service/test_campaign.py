from enfilade.v1 import decisions_pb2
from enfilade_engine import get_bot, new_game, play_move
from enfilade_replays import decode_replay, verify
from enfilade_service.wire.commands import fill_command
from tests.service.servers import connected, sandbox

CAMPAIGN = "star-army/campaign"


def test_a_bot_plays_a_campaign_to_its_end_with_a_restart_between_missions(tmp_path):
    """The bot chooses on a twin of the game, and sends each command through the API."""
    twin, bot, store = new_game(CAMPAIGN, 1), get_bot("random"), tmp_path / "store"
    with connected(store) as client:
        game = sandbox(client, CAMPAIGN, seed=1)[twin.decision.seat]
        left_at, lives = game.state(), 0
    while not twin.result:
        with connected(store) as client:
            game, lives = client.game(game.id, game.token), lives + 1
            assert game.state() == left_at
            while not twin.result and len(twin.state.missions) == len(left_at.missions):
                command = decisions_pb2.Command()
                fill_command(play_move(twin, bot).command, command)
                game.submit(game.decision().id, command)
            left_at, replay = game.state(), game.export_replay()
    assert left_at.HasField("result")
    assert lives == len(left_at.missions) >= 2
    assert decode_replay(replay).state() == twin.state
    assert verify(decode_replay(replay)) is None
