"""Every RPC of the env service as `POST /api/v1/<Name>`, in protobuf's JSON form."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from whetstone.errors import InvalidRequestError
from whetstone.transport import new_request_id
from whetstone.v1 import env_pb2

router = APIRouter(prefix="/api/v1", tags=["gRPC as JSON"])


def _as_json(message: Message) -> dict[str, Any]:
    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def _endpoint(method: MethodDescriptor) -> Callable[[Request], Awaitable[Response]]:
    async def call(request: Request) -> Response:
        message: Any = GetMessageClass(method.input_type)()
        try:
            json_format.Parse((await request.body()).strip() or b"{}", message)
        except (json_format.ParseError, ValueError) as error:
            raise InvalidRequestError(f"{error!s:.500}") from None
        if "request_id" in method.input_type.fields_by_name and not message.request_id:
            message.request_id = new_request_id()
        token = request.headers.get("authorization", "").partition(" ")[2]
        reply = await request.app.state.upstream.call(token, method.name, message)
        return JSONResponse([*map(_as_json, reply)] if isinstance(reply, list) else _as_json(reply))

    return call


for _method in env_pb2.DESCRIPTOR.services_by_name["EnvService"].methods:
    router.add_api_route(
        f"/{_method.name}", _endpoint(_method), methods=["POST"], name=_method.name
    )
