"""A small typed client. It retries a call that did not get through, under the same request id."""

import secrets
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, NamedTuple, Self, TypeVar

import grpc
from google.rpc import error_details_pb2
from grpc_status import rpc_status

from enfilade.v1 import catalogue_pb2, decisions_pb2, games_pb2, referee_pb2_grpc, table_pb2
from enfilade.v1 import referee_pb2 as rpc
from enfilade_service.settings import DEFAULT_ADDRESS, OPERATOR_KEY_HEADER

T = TypeVar("T")
_CHUNK_BYTES = 256 * 2**10
# A draining server cancels the calls that it will not take, and gRPC may report a connection
# that dies in mid-call as UNKNOWN.
_LOST = (
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.CANCELLED,
    grpc.StatusCode.UNKNOWN,
    grpc.StatusCode.DEADLINE_EXCEEDED,
)
_CHANNEL_OPTIONS = [
    ("grpc.max_receive_message_length", 64 * 2**20),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
]


class Toward(NamedTuple):
    """As an argument: go as far towards this point as is legal."""

    x: float
    y: float


Xy = tuple[float, float]
Argument = (
    str | int | Xy | Sequence[str] | Sequence[Xy] | Mapping[str, int] | decisions_pb2.Argument
)


def command(verb: str, /, **arguments: Argument) -> decisions_pb2.Command:
    """`command("move", path=(12, 30.5))`. Lengths are in the ruleset's own unit."""
    return decisions_pb2.Command(
        verb=verb, arguments={k: _argument(v) for k, v in arguments.items()}
    )


def _argument(value: Any) -> decisions_pb2.Argument:
    fields: dict[str, Any]
    match value:
        case decisions_pb2.Argument():
            return value
        case str() | int():
            fields = {"choice" if isinstance(value, str) else "number": value}
        case Mapping():
            fields = {"shares": {"counts": value}}
        case (int() | float() as x, y):
            fields = {"toward" if isinstance(value, Toward) else "point": {"x": x, "y": y}}
        case _ if all(isinstance(item, str) for item in value):
            fields = {"choices": {"values": value}}
        case _:
            fields = {"path": {"points": [{"x": x, "y": y} for x, y in value]}}
    return decisions_pb2.Argument(**fields)


class ServiceError(Exception):
    """`code` is a stable word for the cause, and `problems` are a scenario's mistakes."""

    def __init__(
        self,
        message: str,
        *,
        status: grpc.StatusCode = grpc.StatusCode.UNKNOWN,
        code: str = "",
        rule: str = "",
        problems: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.status, self.code, self.rule, self.problems = status, code, rule, list(problems)


def _service_error(error: Any) -> ServiceError:
    info, bad = error_details_pb2.ErrorInfo(), error_details_pb2.BadRequest()
    for detail in status.details if (status := rpc_status.from_call(error)) else ():
        detail.Unpack(info) or detail.Unpack(bad)
    return ServiceError(
        error.details(),
        status=error.code(),
        code=info.metadata.get("code", ""),
        rule=info.metadata.get("rule", ""),
        problems=[violation.description for violation in bad.field_violations],
    )


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        raise _service_error(error) from None


def _request_id() -> str:
    return secrets.token_urlsafe(18)


class Client:
    """`stub` is the whole generated API.

    `timeout_seconds` is the deadline of each attempt at a call, other than a watch; None for none.
    A call that does not get through is tried again until `retry_seconds` have passed.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        operator_key: str = "",
        credentials: grpc.ChannelCredentials | None = None,
        timeout_seconds: float | None = 60,
        retry_seconds: float = 10,
    ) -> None:
        self._channel = (
            grpc.secure_channel(address, credentials, _CHANNEL_OPTIONS)
            if credentials
            else grpc.insecure_channel(address, _CHANNEL_OPTIONS)
        )
        self.stub = referee_pb2_grpc.RefereeServiceStub(self._channel)
        self._timeout_seconds, self._retry_seconds = timeout_seconds, retry_seconds
        self._operator_key = operator_key

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._channel.close()

    def metadata(self, token: str = "") -> tuple[tuple[str, str], ...]:
        pairs = (
            ("authorization", token and f"Bearer {token}"),
            (OPERATOR_KEY_HEADER, self._operator_key),
        )
        return tuple(pair for pair in pairs if pair[1])

    def call(self, method: Callable[..., T], request: Any, *, token: str = "") -> T:
        """Makes any unary call of `stub`, with retries."""
        return self._retrying(lambda: method(request, **self._options(token)))

    def rulesets(self) -> Sequence[catalogue_pb2.Ruleset]:
        return self.call(self.stub.ListRulesets, rpc.ListRulesetsRequest()).rulesets

    def profiles(self, ruleset: str) -> Sequence[catalogue_pb2.Profile]:
        return self.call(self.stub.ListProfiles, rpc.ListProfilesRequest(ruleset=ruleset)).profiles

    def scenarios(self, ruleset: str = "") -> Sequence[catalogue_pb2.Scenario]:
        return self.call(
            self.stub.ListScenarios, rpc.ListScenariosRequest(ruleset=ruleset)
        ).scenarios

    def scenario(self, name: str) -> catalogue_pb2.Scenario:
        """With its text."""
        return self.call(self.stub.GetScenario, rpc.GetScenarioRequest(name=name))

    def create_game(
        self,
        scenario: str | None = None,
        *,
        text: str | None = None,
        match: bool = False,
        seed: int | None = None,
        title: str = "",
        players: Mapping[str, str] | None = None,
        bots: Mapping[str, str] | None = None,
        labels: Mapping[str, str] | None = None,
        referee: str = "",
        decision_clock: timedelta | None = None,
        request_id: str = "",
    ) -> games_pb2.NewGame:
        """From a built-in scenario's name, or from the `text` of one."""
        request = rpc.CreateGameRequest(
            request_id=request_id or _request_id(),
            mode=games_pb2.MODE_MATCH if match else games_pb2.MODE_SANDBOX,
            seed=seed,
            title=title,
            players=players,
            bots=bots,
            labels=labels,
            referee=referee,
        )
        if scenario is not None:
            request.scenario_name = scenario
        if text is not None:
            request.scenario_text = text
        if decision_clock is not None:
            request.decision_clock.FromTimedelta(decision_clock)
        return self.call(self.stub.CreateGame, request)

    def import_replay(
        self,
        data: bytes,
        *,
        title: str = "",
        bots: Mapping[str, str] | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> games_pb2.NewGame:
        parts = [
            rpc.ImportReplayRequest(request_id=_request_id(), title=title, bots=bots, labels=labels)
        ]
        parts += [
            rpc.ImportReplayRequest(chunk=data[at : at + _CHUNK_BYTES])
            for at in range(0, len(data), _CHUNK_BYTES)
        ]
        return self._retrying(lambda: self.stub.ImportReplay(iter(parts), **self._options()))

    def games(
        self,
        *,
        labels: Mapping[str, str] | None = None,
        status: games_pb2.Status.ValueType = games_pb2.STATUS_UNSPECIFIED,
        awaited_seat: str = "",
    ) -> Iterator[games_pb2.Game]:
        request = rpc.ListGamesRequest(labels=labels, status=status, awaited_seat=awaited_seat)
        while True:
            page = self.call(self.stub.ListGames, request)
            yield from page.games
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def game(self, game_id: str, token: str) -> "RemoteGame":
        return RemoteGame(self, game_id, token)

    def claim_seat(self, game_id: str, invitation: str, *, player: str = "") -> "RemoteGame":
        request = rpc.ClaimSeatRequest(
            game_id=game_id,
            invitation=invitation,
            entropy=secrets.token_bytes(32),
            player=player,
            request_id=_request_id(),
        )
        return self.game(game_id, self.call(self.stub.ClaimSeat, request).token)

    def _options(self, token: str = "") -> dict[str, Any]:
        return {"metadata": self.metadata(token), "timeout": self._timeout_seconds}

    def _retrying(self, attempt: Callable[[], T]) -> T:
        give_up = time.monotonic() + self._retry_seconds
        while True:
            try:
                with _translated():
                    return attempt()
            except ServiceError as error:
                self._pause_or_raise(error, give_up)

    def _pause_or_raise(self, error: ServiceError, give_up: float) -> None:
        if (
            not (error.status in _LOST or error.code in ("too-fast", "contended"))
            or time.monotonic() >= give_up
        ):
            raise error
        time.sleep(0.1)


class RemoteGame:
    """One game, through one token."""

    def __init__(self, client: Client, game_id: str, token: str) -> None:
        self.client, self.id, self.token, self._stub = client, game_id, token, client.stub

    def info(self) -> games_pb2.Game:
        return self._call(self._stub.GetGame, rpc.GetGameRequest())

    def state(self, version: int = 0) -> table_pb2.State:
        return self._call(self._stub.GetState, rpc.GetStateRequest(version=version))

    def decision(self) -> decisions_pb2.Decision:
        """Its id is 0 if nothing is pending."""
        return self._call(self._stub.GetDecision, rpc.GetDecisionRequest())

    def preview(
        self, command: decisions_pb2.Command, *, include_odds: bool = False
    ) -> decisions_pb2.Preview:
        request = rpc.PreviewCommandRequest(command=command, include_odds=include_odds)
        return self._call(self._stub.PreviewCommand, request)

    def submit(
        self, decision_id: int, command: decisions_pb2.Command, *, request_id: str = ""
    ) -> games_pb2.Change:
        request = rpc.SubmitCommandRequest(
            decision_id=decision_id, command=command, request_id=request_id
        )
        return self._call(self._stub.SubmitCommand, request)

    def undo(self, version: int = 0) -> games_pb2.Change:
        return self._call(self._stub.Undo, rpc.UndoRequest(version=version))

    def redo(self) -> games_pb2.Change:
        return self._call(self._stub.Redo, rpc.RedoRequest())

    def concede(self) -> games_pb2.Change:
        return self._call(self._stub.Concede, rpc.ConcedeRequest())

    def agree_draw(self) -> games_pb2.Change:
        return self._call(self._stub.AgreeDraw, rpc.AgreeDrawRequest())

    def decline_proposals(self) -> games_pb2.Change:
        return self._call(self._stub.DeclineProposals, rpc.DeclineProposalsRequest())

    def set_standing_orders(
        self, orders: Sequence[decisions_pb2.StandingOrder]
    ) -> games_pb2.Change:
        return self._call(self._stub.SetStandingOrders, rpc.SetStandingOrdersRequest(orders=orders))

    def standing_orders(self) -> Sequence[decisions_pb2.StandingOrder]:
        return self._call(self._stub.GetStandingOrders, rpc.GetStandingOrdersRequest()).orders

    def end(self, winners: Sequence[str], reason: str) -> games_pb2.Change:
        return self._call(self._stub.EndGame, rpc.EndGameRequest(winners=winners, reason=reason))

    def correct(self, corrections: Sequence[games_pb2.Correction], reason: str) -> games_pb2.Change:
        return self._call(
            self._stub.CorrectTable, rpc.CorrectTableRequest(corrections=corrections, reason=reason)
        )

    def fork(
        self,
        version: int = 0,
        *,
        title: str = "",
        bots: Mapping[str, str] | None = None,
        labels: Mapping[str, str] | None = None,
    ) -> games_pb2.NewGame:
        request = rpc.ForkGameRequest(version=version, title=title, bots=bots, labels=labels)
        return self._call(self._stub.ForkGame, request)

    def reissue_token(self, holder: str = "") -> str:
        """With no holder named, this object goes on with the new token."""
        token = self._call(self._stub.ReissueToken, rpc.ReissueTokenRequest(holder=holder)).token
        self.token = self.token if holder else token
        return token

    def delete(self) -> None:
        self._call(self._stub.DeleteGame, rpc.DeleteGameRequest())

    def export_replay(self) -> bytes:
        request = rpc.ExportReplayRequest(game_id=self.id)
        options = self.client._options(self.token)
        return self.client._retrying(
            lambda: b"".join(part.chunk for part in self._stub.ExportReplay(request, **options))
        )

    def watch(
        self, after_version: int = 0, *, catch_up_only: bool = False
    ) -> Generator[games_pb2.Update, None, None]:
        """The state at a version, then each later record. It reconnects, with no gap or repeat."""
        request = rpc.WatchGameRequest(
            game_id=self.id, after_version=after_version, catch_up_only=catch_up_only
        )
        begun, give_up = False, None
        while True:
            stream = self._stub.WatchGame(request, metadata=self.client.metadata(self.token))
            try:
                with _translated():
                    for update in stream:
                        request.after_version, give_up = update.state.version, None
                        if update.HasField("record") or not begun:
                            begun = True
                            yield update
                return
            except ServiceError as error:
                give_up = give_up or time.monotonic() + self.client._retry_seconds
                self.client._pause_or_raise(error, give_up)
            finally:
                stream.cancel()

    def _call(self, method: Callable[..., T], request: Any) -> T:
        request.game_id = self.id
        if hasattr(request, "request_id"):
            request.request_id = request.request_id or _request_id()
        return self.client.call(method, request, token=self.token)
