import base64
import json
import ssl
import struct
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection, HTTPSConnection
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from google.rpc import error_details_pb2

from enfilade.v1 import games_pb2, table_pb2
from enfilade.v1 import referee_pb2 as rpc
from enfilade_service import Limits, Settings, serving_in_thread
from enfilade_service.server import check_settings
from enfilade_service.settings import SettingsError

PATH = "/enfilade.v1.RefereeService/"
STARTER = {"scenarioName": "one-page/starter"}
KEY = "a key of sixteen or more"
FRIEND, STRANGER = "https://friend.example", "https://stranger.example"


class Reply(NamedTuple):
    status: int
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def connect(server, tls=None):
    address = urlsplit(server.http_url).netloc
    return closing(HTTPSConnection(address, context=tls) if tls else HTTPConnection(address))


def fetch(server, method, path, body=None, headers=None, tls=None):
    with connect(server, tls) as connection:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return Reply(
            response.status, {k.lower(): v for k, v in response.getheaders()}, response.read()
        )


def post(server, method, body, kind="json", token="", headers=None, tls=None):
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    headers = {
        "content-type": f"application/{kind}",
        "authorization": f"Bearer {token}",
        **(headers or {}),
    }
    return fetch(server, "POST", PATH + method, data, headers, tls)


def framed(data):
    return struct.pack(">BI", 0, len(data)) + data


def frames(data):
    while data:
        flags, length = struct.unpack(">BI", data[:5])
        yield flags, data[5 : 5 + length]
        data = data[5 + length :]


@contextmanager
def own_server(tmp_path, **settings):
    addresses = {
        "listen": "127.0.0.1:0",
        "http": "127.0.0.1:0",
        "store": str(tmp_path / "s.sqlite"),
    }
    with serving_in_thread(Settings(**addresses | settings)) as server:
        yield server


@pytest.fixture
def red(client):
    created = client.create_game("one-page/starter", seed=1)
    return client.game(created.game.id, created.tokens["red"])


def test_a_game_made_in_json_is_the_same_game_over_grpc(server, client):
    created = post(server, "CreateGame", STARTER).json
    game_id = created["game"]["id"]
    token = created["tokens"][created["game"]["awaitedSeat"]]
    decision = post(server, "GetDecision", {"gameId": game_id}, token=token).json
    answer = {
        "gameId": game_id,
        "decisionId": decision["id"],
        "command": decision["defaultCommand"],
    }
    receipt = post(server, "SubmitCommand", answer, token=token).json["receipt"]
    assert (
        client.game(game_id, token).info().version == int(receipt["version"]) > int(decision["id"])
    )


def test_binary_connect_and_grpc_web_give_the_state_that_grpc_gives(server, red):
    request = rpc.GetStateRequest(game_id=red.id).SerializeToString()
    binary = post(server, "GetState", request, "proto", red.token)
    assert table_pb2.State.FromString(binary.body) == red.state()
    (_, message), (flags, trailer) = frames(
        post(server, "GetState", framed(request), "grpc-web+proto", red.token).body
    )
    assert table_pb2.State.FromString(message) == red.state()
    assert flags == 0x80
    assert b"grpc-status: 0" in trailer


def test_grpc_web_streams_a_watch(server, red):
    request = rpc.WatchGameRequest(game_id=red.id, after_version=1, catch_up_only=True)
    reply = post(
        server, "WatchGame", framed(request.SerializeToString()), "grpc-web+proto", red.token
    )
    updates = [games_pb2.Update.FromString(data) for flags, data in frames(reply.body) if not flags]
    assert len(updates) > 1
    assert updates == list(red.watch(1, catch_up_only=True))


def test_a_replay_is_imported_through_a_client_stream(server, red):
    red.concede()
    part = {"chunk": base64.b64encode(red.export_replay()).decode()}
    (_, message), _ = frames(
        post(server, "ImportReplay", framed(json.dumps(part).encode()), "connect+json").body
    )
    assert json.loads(message)["game"]["result"]["reason"] == "conceded"
    ((_, ending),) = frames(post(server, "ImportReplay", framed(b"{"), "connect+json").body)
    assert json.loads(ending)["error"]["code"] == "invalid_argument"


def test_a_wrong_token_is_refused_with_a_stable_code(server, red):
    reply = post(server, "GetState", {"gameId": red.id}, token="wrong")
    assert (reply.status, reply.json["code"]) == (401, "unauthenticated")
    assert reply.headers["enfilade-code"] == "bad-token"
    (detail,) = reply.json["details"]
    info = error_details_pb2.ErrorInfo.FromString(base64.b64decode(detail["value"] + "=="))
    assert info.metadata["code"] == "bad-token"
    ((_, ending),) = frames(post(server, "WatchGame", framed(b"{}"), "connect+json", "wrong").body)
    assert json.loads(ending)["metadata"]["enfilade-code"] == ["bad-token"]


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        (b"{", "json", "JSON"),
        (b"\xff", "json", "utf-8"),
        (b'{"senario": 1}', "json", "senario"),
        (b"\xff", "proto", "CreateGameRequest"),
    ],
)
def test_a_malformed_message_is_explained(server, body, kind, cause):
    reply = post(server, "CreateGame", body, kind)
    assert (reply.status, reply.json["code"]) == (400, "invalid_argument")
    assert cause in reply.json["message"]


def test_native_grpc_is_sent_to_the_other_port(server):
    assert post(server, "ListScenarios", framed(b""), "grpc").status == 415


def test_the_limits_on_size_and_streams_hold_and_a_dropped_watch_frees_its_place(tmp_path):
    with own_server(tmp_path, limits=Limits(message_bytes=1000, streams_per_token=1)) as server:
        assert (
            post(server, "CreateGame", {"scenarioText": "#" * 1000}).json["code"]
            == "resource_exhausted"
        )
        created = post(server, "CreateGame", STARTER).json
        token = created["tokens"]["red"]
        watch = framed(json.dumps({"gameId": created["game"]["id"]}).encode())
        with connect(server) as connection:
            headers = {
                "content-type": "application/connect+json",
                "authorization": f"Bearer {token}",
            }
            connection.request("POST", PATH + "WatchGame", watch, headers)
            with connection.getresponse() as first:
                first.read(5)
                assert (
                    b"too-many-streams"
                    in post(server, "WatchGame", watch, "connect+json", token).body
                )
        for _ in range(1200):
            if server._service.throttle.open_streams:
                time.sleep(0.05)
        assert server._service.throttle.open_streams == 0


def test_the_limit_on_requests_holds(tmp_path):
    with own_server(tmp_path, limits=Limits(requests_per_second=0)) as server:
        assert post(server, "CreateGame", STARTER).headers["enfilade-code"] == "too-fast"


@pytest.mark.parametrize("origin", [STRANGER, "null", "http://127.0.0.1:1", "http://localhost"])
def test_a_foreign_page_cannot_drive_a_loopback_server(server, client, origin):
    request = STARTER | {"labels": {"by": "stranger"}}
    reply = post(server, "CreateGame", request, headers={"origin": origin})
    assert reply.status == 403
    assert "access-control-allow-origin" not in reply.headers
    assert not list(client.games(labels={"by": "stranger"}))


@pytest.mark.parametrize("host", ["stranger.example", "127.0.0.1.stranger.example:80", "[", ""])
def test_nor_can_a_page_whose_name_now_leads_to_loopback(server, host):
    assert (
        post(
            server, "CreateGame", STARTER, headers={"host": host, "origin": f"http://{host}"}
        ).status
        == 403
    )


@pytest.mark.parametrize("host", ["localhost:8080", "127.0.0.1:8080", "[::1]:8080"])
def test_the_servers_own_page_may_call(server, host):
    assert (
        post(server, "ListScenarios", {}, headers={"host": host, "origin": f"http://{host}"}).status
        == 200
    )


def test_only_the_configured_origins_get_consent(tmp_path):
    with own_server(tmp_path, cors_origins=(FRIEND,)) as server:
        preflight = fetch(server, "OPTIONS", PATH + "GetState", headers={"origin": FRIEND})
        assert (preflight.status, preflight.headers["access-control-allow-origin"]) == (204, FRIEND)
        assert "authorization" in preflight.headers["access-control-allow-headers"]
        refused = post(server, "GetState", {}, headers={"origin": FRIEND})
        assert (refused.status, refused.headers["access-control-allow-origin"]) == (401, FRIEND)
        assert "enfilade-code" in refused.headers["access-control-expose-headers"]
        assert (
            fetch(server, "OPTIONS", PATH + "GetState", headers={"origin": STRANGER}).status == 403
        )


def test_a_server_with_an_operator_key_answers_to_any_name_but_wants_the_key(tmp_path):
    with own_server(tmp_path, operator_key=KEY, cors_origins=("*",)) as server:
        headers = {"host": "games.example", "origin": STRANGER}
        assert (
            post(server, "CreateGame", STARTER, headers=headers).headers["enfilade-code"]
            == "bad-operator-key"
        )
        assert (
            post(
                server, "CreateGame", STARTER, headers=headers | {"enfilade-operator-key": KEY}
            ).status
            == 200
        )


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (Settings(http="0.0.0.0:8080"), "needs an operator key"),
        (Settings(cors_origins=("*",)), "needs an operator key"),
        (Settings(cors_origins=("friend.example",)), "not an origin"),
        (Settings(http="8080"), "not HOST:PORT"),
    ],
)
def test_unsafe_or_malformed_settings_are_refused(settings, cause):
    with pytest.raises(SettingsError, match=cause):
        check_settings(settings)


def test_a_port_in_use_is_named(server, tmp_path):
    taken = urlsplit(server.http_url).netloc
    with (
        pytest.raises(SettingsError, match=f"Cannot listen on {taken}"),
        own_server(tmp_path, http=taken),
    ):
        pass


def test_tls_covers_http_too(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    day, pem = timedelta(days=1), serialization.Encoding.PEM
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False
        )
        .sign(key, hashes.SHA256())
    )
    files = {"tls_certificate": tmp_path / "chain.pem", "tls_key": tmp_path / "key.pem"}
    files["tls_certificate"].write_bytes(certificate.public_bytes(pem))
    files["tls_key"].write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trust.load_verify_locations(files["tls_certificate"])
    with own_server(tmp_path, **files) as server:
        assert server.http_url.startswith("https://")
        assert post(server, "ListScenarios", {}, tls=trust).json["scenarios"]


def test_only_the_clients_own_files_are_served(server):
    drawing = fetch(server, "GET", "/shared/table.js")
    assert b"EnfiladeTable" in drawing.body
    assert "default-src 'self'" in drawing.headers["content-security-policy"]
    assert (
        fetch(
            server, "GET", "/shared/table.js", headers={"if-none-match": drawing.headers["etag"]}
        ).status
        == 304
    )
    assert fetch(server, "GET", "/../settings.py").status == 404
