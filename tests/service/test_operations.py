"""TLS, the operator key, settings, logs, metrics and backups."""

import json
from http.client import HTTPConnection

import grpc
import pytest

from enfilade_service import Client, Settings
from enfilade_service.server import SettingsError, check_settings
from tests.service.certificates import certificate_in
from tests.service.servers import (
    ServerProcess,
    connected,
    eventually,
    match,
    play_default,
    refusal,
    sandbox,
)

KEY = "an-operator-key-for-tests"


def test_tls_serves_those_who_speak_it(tmp_path):
    certificate = certificate_in(tmp_path)
    with connected(
        tmp_path / "store", tls_certificate=certificate[0], tls_key=certificate[1]
    ) as plain:
        trust = grpc.ssl_channel_credentials(certificate[0].read_bytes())
        with Client(plain.server.address, credentials=trust) as secure:
            assert sandbox(secure)["red"].info().caller == "red"
        assert refusal(plain.rulesets)[0] == "UNAVAILABLE"


def test_the_operator_key_guards_creating_listing_and_deleting(tmp_path):
    with (
        connected(tmp_path / "store", operator_key=KEY) as guest,
        Client(guest.server.address, operator_key=KEY) as operator,
    ):
        referee = sandbox(operator)["referee"]
        game, replay = guest.game(referee.id, referee.token), referee.export_replay()
        for call in (
            lambda: sandbox(guest),
            guest.games().__next__,
            game.delete,
            game.fork,
            lambda: guest.import_replay(replay),
        ):
            assert refusal(call) == ("UNAUTHENTICATED", "bad-operator-key")
        assert play_default(game).receipt.version == 3
        rescued = operator.game(game.id, "").reissue_token("red")
        assert guest.game(game.id, rescued).info().caller == "red"
        operator.game(game.id, "").delete()
        assert list(operator.games()) == []


@pytest.mark.parametrize("listen", ["0.0.0.0:1", "[::]:1", "example.test:1"])
def test_settings_beyond_loopback_need_an_operator_key(listen):
    with pytest.raises(SettingsError, match="operator key"):
        check_settings(Settings(listen=listen))
    check_settings(Settings(listen=listen, operator_key=KEY))


def test_bad_settings_exit_with_two_and_say_why(enfilade, tmp_path, client):
    (tmp_path / "notes.txt").write_text("not a database, and long enough to have a header" * 9)
    for arguments, said in (
        (["--listen", "nowhere"], "not HOST:PORT"),
        (["--listen", client.server.address], "in use"),
        (["--operator-key", "short"], "16 or more"),
        (["--tls-key", "key.pem"], "both"),
        (["--store", tmp_path / "notes.txt"], "not a database"),
        (["--store", tmp_path / "no" / "folder"], "Cannot open the store"),
    ):
        code, _, complaint = enfilade(
            "serve", "--listen", "127.0.0.1:0", "--store", tmp_path / "store", *arguments
        )
        assert (code, said in complaint) == (2, True)


def test_logs_are_json_and_neither_they_nor_the_store_hold_a_token(tmp_path):
    environment = {"ENFILADE_LOG_FORMAT": "json", "ENFILADE_OPERATOR_KEY": KEY}
    with (
        (tmp_path / "log").open("w") as log,
        ServerProcess(tmp_path / "store", stderr=log, environment=environment) as server,
        Client(server.address, operator_key=KEY) as client,
    ):
        holders = match(client, referee="Judge")
        play_default(holders["referee"])
        secret = holders["referee"].info().secret
    text = (tmp_path / "log").read_text()
    (line,) = (json.loads(line) for line in text.splitlines() if "SubmitCommand" in line)
    assert (line["game"], line["seat"], line["version"], line["code"]) == (
        holders["red"].id,
        "referee",
        5,
        "ok",
    )
    assert line["duration_ms"] > 0
    keys = [KEY, *(game.token for game in holders.values())]
    assert not any(word in text for word in (*keys, secret.hex(), repr(secret)))
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("store*"))
    assert (secret in stored, any(key.encode() in stored for key in keys)) == (True, False)


def test_metrics_count_calls_and_show_an_idle_game_leaving_memory_while_watched(tmp_path):
    with connected(tmp_path / "store", metrics="127.0.0.1:0", idle_seconds=0) as client:

        def metrics():
            connection = HTTPConnection(client.server.metrics_address)
            connection.request("GET", "/metrics")
            return connection.getresponse().read().decode().splitlines()

        game = sandbox(client)["referee"]
        updates = game.watch()
        next(updates)
        eventually(lambda: "enfilade_games_in_memory 0.0" in metrics())
        assert {
            'enfilade_calls_total{code="ok",method="CreateGame"} 1.0',
            'enfilade_call_duration_seconds_count{method="CreateGame"} 1.0',
            "enfilade_open_streams 1.0",
        } <= set(metrics())
        assert play_default(game).receipt.hash == next(updates).record.hash


def test_a_live_store_is_backed_up_and_restored(enfilade, store_address, tmp_path):
    backup = tmp_path / "backup.sqlite"
    with connected(store_address) as client:
        game = match(client, referee="Judge")["referee"]
        play_default(game)
        saved = game.export_replay()
        assert enfilade("store", "backup", backup, "--store", store_address)[0] == 0
        assert enfilade("store", "backup", backup, "--store", store_address)[0] == 2
        play_default(game)
        assert enfilade("store", "restore", backup, "--store", store_address)[0] == 1
        assert game.info().version == 6
    assert enfilade("store", "restore", backup, "--store", tmp_path / "new.sqlite")[0] == 0
    with connected(tmp_path / "new.sqlite") as client:
        restored = client.game(game.id, game.token)
        assert restored.export_replay() == saved
        assert play_default(restored).receipt.version == 6
