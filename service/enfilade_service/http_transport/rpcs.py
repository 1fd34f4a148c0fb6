"""Each RPC's handler as a Connect endpoint, which also answers gRPC-Web."""

from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, contextmanager
from typing import Any

import msgspec
from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import Headers, RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf import json_format
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from google.rpc import code_pb2
from protobuf.wkt import Any as PackedMessage

from enfilade_engine import Refusal
from enfilade_service.api.calls import Call
from enfilade_service.api.service import DESCRIPTOR, Service, handler_for
from enfilade_service.errors import code_of, status_of

PREFIX = f"/{DESCRIPTOR.full_name}/"
CODE_HEADER, RULE_HEADER = "enfilade-code", "enfilade-rule"
"""They repeat an error's details, for clients that speak only JSON."""

Context = RequestContext[Any, Any]


class Rpcs(ConnectASGIApplication[Service]):
    def __init__(self, service: Service) -> None:
        endpoints = {PREFIX + m.name: _endpoint(service, m) for m in DESCRIPTOR.methods}
        super().__init__(
            service=service,
            endpoints=lambda _: endpoints,
            read_max_bytes=service.host.settings.limits.message_bytes,
            codecs=[_Binary(), _Json()],
            # The size of a compressed reply could betray a token or a secret beside chosen text.
            compressions=[],
        )

    @property
    def path(self) -> str:
        return PREFIX.rstrip("/")


class _Binary:
    def name(self) -> str:
        return "proto"

    def encode(self, message: Message) -> bytes:
        return message.SerializeToString()

    def decode(self, data: bytes | bytearray, message_class: Any) -> Any:
        try:
            return message_class.FromString(bytes(data))
        except DecodeError:
            raise _malformed(message_class) from None


class _Json:
    """Unknown fields are refused, since a misspelt one would otherwise be silently dropped."""

    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        return msgspec.json.encode(json_format.MessageToDict(message))

    def decode(self, data: bytes | bytearray, message_class: Any) -> Any:
        try:
            return json_format.Parse(data.decode(), message_class())
        except (json_format.ParseError, UnicodeError) as error:
            raise _malformed(message_class, str(error)) from None


def _malformed(message_class: Any, cause: str = "") -> ConnectError:
    message = f"That is not a {message_class.DESCRIPTOR.name}. {cause}"
    return _connect_error(Refusal("bad-message", message.strip()))


def _connect_error(error: Exception) -> ConnectError:
    status = status_of(error)
    details = [PackedMessage(type_url=d.type_url, value=d.value) for d in status.details]
    return ConnectError(Code[code_pb2.Code.Name(status.code)], status.message, details)


def _endpoint(service: Service, method: Any) -> Any:
    handler = handler_for(method.name)

    @contextmanager
    def begin(context: Context, explanation: Headers) -> Iterator[Call]:
        peer = (context.client_address or "").rpartition(":")[0]
        unreadable = None
        try:
            with service.call(method.name, peer, context.request_headers) as call:
                try:
                    yield call
                except ConnectError as error:
                    # From reading a client's stream, and so no failure of the server's.
                    unreadable = error
                    raise Refusal("bad-message", error.message) from None
        except Exception as error:
            explanation[CODE_HEADER] = code_of(error)
            if isinstance(error, Refusal) and error.rule:
                explanation[RULE_HEADER] = error.rule
            raise unreadable or _connect_error(error) from None

    async def reply_once(request: Any, context: Context) -> Any:
        with begin(context, context.response_headers) as call:
            return await handler(call, request)

    async def reply_in_stream(request: Any, context: Context) -> AsyncIterator[Any]:
        with begin(context, context.response_trailers) as call:
            async with aclosing(handler(call, request)) as replies:
                async for reply in replies:
                    yield reply

    def described(stream_type: StreamType) -> MethodInfo[Any, Any]:
        return MethodInfo(
            name=method.name,
            service_name=DESCRIPTOR.full_name,
            input=GetMessageClass(method.input_type),
            output=GetMessageClass(method.output_type),
            idempotency_level=IdempotencyLevel.UNKNOWN,
            stream_type=stream_type,
        )

    if method.server_streaming:
        return Endpoint.server_stream(described(StreamType.SERVER_STREAM), reply_in_stream)
    if method.client_streaming:
        return Endpoint.client_stream(described(StreamType.CLIENT_STREAM), reply_once)
    return Endpoint.unary(described(StreamType.UNARY), reply_once)
