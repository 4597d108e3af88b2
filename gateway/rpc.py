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

from gateway.callers import Calling
from gateway.plain import Json, schema
from whetstone.errors import InvalidRequestError
from whetstone.transport import new_request_id
from whetstone.v1 import env_pb2


def rpc_routes() -> APIRouter:
    router = APIRouter(prefix="/api/v1", tags=["gRPC as JSON"])
    for method in env_pb2.DESCRIPTOR.services_by_name["EnvService"].methods:
        body = {"application/json": {"schema": schema(method.input_type, proto_json=True)}}
        router.add_api_route(
            f"/{method.name}",
            _endpoint(method),
            methods=["POST"],
            summary=method.name,
            operation_id=method.name,
            openapi_extra={"requestBody": {"content": body}},
        )
    return router


def _endpoint(method: MethodDescriptor) -> Callable[[Request, Calling], Awaitable[Response]]:
    async def call(request: Request, caller: Calling) -> Response:
        message: Any = GetMessageClass(method.input_type)()
        try:
            text = (await request.body()).decode("utf-8-sig")
            json_format.Parse(text.strip() or "{}", message)
        except (json_format.ParseError, ValueError) as error:
            raise InvalidRequestError(str(error)) from None
        for part in message.steps if isinstance(message, env_pb2.StepManyRequest) else [message]:
            if "request_id" in part.DESCRIPTOR.fields_by_name and not part.request_id:
                part.request_id = new_request_id()
        reply = await caller.call(method.name, message)
        return JSONResponse([*map(_as_json, reply)] if isinstance(reply, list) else _as_json(reply))

    return call


def _as_json(message: Message) -> Json:
    return json_format.MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
