"""From a failure to a gRPC status that a client can act on."""

import grpc
from google.protobuf.any_pb2 import Any
from google.rpc import error_details_pb2, status_pb2

from enfilade_engine import Refusal, ScenarioError
from enfilade_replays import ReplayError
from enfilade_service.store import StoreError

_Code = grpc.StatusCode
_CODES = {
    _Code.UNAUTHENTICATED: ("bad-token", "bad-invitation", "bad-operator-key"),
    _Code.PERMISSION_DENIED: ("forbidden",),
    _Code.NOT_FOUND: ("no-such-game", "no-such-ruleset", "no-such-scenario"),
    _Code.OUT_OF_RANGE: ("no-such-version",),
    _Code.ALREADY_EXISTS: ("request-reused",),
    _Code.ABORTED: ("stale-decision", "contended"),
    _Code.RESOURCE_EXHAUSTED: ("too-large", "too-fast", "too-many-streams", "storage-full"),
    _Code.UNAVAILABLE: ("storage-unavailable", "shutting-down"),
    _Code.DATA_LOSS: ("storage-damaged",),
    _Code.FAILED_PRECONDITION: (
        "not-your-turn", "not-started", "already-started", "game-over", "nothing-to-undo",
        "nothing-to-redo", "nothing-to-decline", "no-consent", "newer-revision", "rules-changed",
        "rules-failed",
    ),
}  # fmt: skip
_STATUS_OF = {code: status for status, codes in _CODES.items() for code in codes}


def code_of(error: Exception) -> str:
    if isinstance(error, Refusal | ReplayError | StoreError):
        return error.code
    return "bad-scenario" if isinstance(error, ScenarioError) else "internal"


def status_of(error: Exception) -> status_pb2.Status:
    """Whatever else the rules or a request's checks refuse is an invalid argument."""
    code = code_of(error)
    if code == "internal":
        return status_pb2.Status(
            code=_Code.INTERNAL.value[0], message="The server failed; see its log."
        )
    info = error_details_pb2.ErrorInfo(
        reason=code.upper().replace("-", "_"), domain="enfilade", metadata={"code": code}
    )
    if isinstance(error, Refusal) and error.rule:
        info.metadata["rule"] = error.rule
    details = [Any()]
    details[0].Pack(info)
    message = str(error)
    if isinstance(error, ScenarioError):
        details.append(Any())
        details[1].Pack(_violations(error))
        more = len(error.problems) - 1
        message = f"{error.problems[0]}{f' (and {more} more)' * bool(more)}"
    status = _STATUS_OF.get(code, _Code.INVALID_ARGUMENT)
    return status_pb2.Status(code=status.value[0], message=_clipped(message, 500), details=details)


def _violations(error: ScenarioError) -> error_details_pb2.BadRequest:
    """A status travels in metadata, of which clients take only 8 KiB."""
    request = error_details_pb2.BadRequest()
    for shown, problem in enumerate(error.problems):
        if request.ByteSize() > 4000:
            rest = f"{len(error.problems) - shown} more; `enfilade scenario check` lists them all."
            request.field_violations.add(field="scenario_text", description=rest)
            break
        request.field_violations.add(field="scenario_text", description=_clipped(str(problem), 400))
    return request


def _clipped(text: str, most_bytes: int) -> str:
    return text.encode(errors="replace")[:most_bytes].decode(errors="ignore")
