"""Offers the service over native gRPC."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

import grpc
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass
from grpc_status import rpc_status

from enfilade_engine import Refusal
from enfilade_service.api.service import DESCRIPTOR, Service, handler_for
from enfilade_service.errors import status_of


def grpc_handler(service: Service) -> grpc.GenericRpcHandler:
    handlers = {method.name: _method(service, method) for method in DESCRIPTOR.methods}
    return grpc.method_handlers_generic_handler(DESCRIPTOR.full_name, handlers)


def _method(service: Service, method: Any) -> "grpc.RpcMethodHandler[Any, Any]":
    handler, request_type = handler_for(method.name), GetMessageClass(method.input_type)

    def parse(data: bytes) -> Any:
        # Left to gRPC, a malformed message would surface as an internal error.
        try:
            return request_type.FromString(data)
        except DecodeError:
            raise Refusal("bad-message", f"That is not a {method.input_type.name}.") from None

    async def parse_each(parts: AsyncIterator[bytes]) -> AsyncIterator[Any]:
        # A generator expression would open the stream even for a call that is refused unread.
        async for part in parts:
            yield parse(part)

    def begin(context: Any) -> Any:
        peer = context.peer().rpartition(":")[0]
        return service.call(method.name, peer, dict(context.invocation_metadata()))

    async def reply_once(request: Any, context: Any) -> bytes:
        try:
            with begin(context) as call:
                parsed = parse_each(request) if method.client_streaming else parse(request)
                reply: bytes = (await handler(call, parsed)).SerializeToString()
                return reply
        except Exception as error:
            status = status_of(error)
        await context.abort_with_status(rpc_status.to_status(status))
        raise AssertionError("abort raises")

    async def reply_in_stream(request: bytes, context: Any) -> AsyncIterator[bytes]:
        try:
            with begin(context) as call:
                async with aclosing(handler(call, parse(request))) as replies:
                    async for reply in replies:
                        yield reply.SerializeToString()
                return
        except Exception as error:
            status = status_of(error)
        await context.abort_with_status(rpc_status.to_status(status))

    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(reply_in_stream)
    if method.client_streaming:
        return grpc.stream_unary_rpc_method_handler(reply_once)
    return grpc.unary_unary_rpc_method_handler(reply_once)
