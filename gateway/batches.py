"""Sends the steps that arrive together in one call, since a call costs more than a quick step."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import grpc
from google.protobuf.message import Message

from whetstone.credentials import Metadata
from whetstone.errors import InfrastructureError, WhetstoneError, from_rpc_error, from_status
from whetstone.v1.env_pb2 import StepManyRequest, StepOutcome, StepRequest, StepResponse

_BATCH_STEPS = 64
_STEP_BYTES = 64 * 1024
_LINGER_SECONDS = 0.004


class _Waiting(NamedTuple):
    request: StepRequest
    answer: asyncio.Future[StepResponse | WhetstoneError | None]

    def settle(self, answer: StepResponse | WhetstoneError | None) -> None:
        if not self.answer.done():
            self.answer.set_result(answer)


class StepBatches:
    """A step waits a moment for company only while others are under way."""

    def __init__(self, start_call: Callable[[Metadata, str, Message], Any]) -> None:
        self._start_call = start_call
        self._open: dict[Metadata, list[_Waiting]] = {}
        self._sending: set[asyncio.Task[None]] = set()
        self._under_way = 0

    async def take(self, metadata: Metadata, request: StepRequest) -> StepResponse:
        """Raises RpcError or WhetstoneError."""
        self._under_way += 1
        try:
            if reply := await self._in_company(metadata, request):
                return reply
            return cast(StepResponse, await self._start_call(metadata, "Step", request))
        finally:
            self._under_way -= 1

    async def _in_company(self, metadata: Metadata, request: StepRequest) -> StepResponse | None:
        """None if the step is large or has no company, and so is best sent alone."""
        if request.ByteSize() > _STEP_BYTES:
            return None
        batch = self._open.get(metadata)
        if batch is None or len(batch) == _BATCH_STEPS:
            batch = self._open[metadata] = []
            task = asyncio.create_task(self._send(metadata, batch))
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)
        batch.append(_Waiting(request, asyncio.get_running_loop().create_future()))
        if isinstance(answer := await batch[-1].answer, WhetstoneError):
            raise answer
        return answer

    async def _send(self, metadata: Metadata, batch: list[_Waiting]) -> None:
        if self._under_way > len(batch):
            await asyncio.sleep(_LINGER_SECONDS)
        if self._open.get(metadata) is batch:
            del self._open[metadata]
        if len(batch) == 1:
            return batch[0].settle(None)
        failure: WhetstoneError = InfrastructureError("the env service gave a step no outcome")
        request = StepManyRequest(steps=[waiting.request for waiting in batch])
        try:
            async for reply in self._start_call(metadata, "StepMany", request):
                for outcome in reply.outcomes:
                    batch[outcome.index].settle(_answer(outcome))
        except grpc.RpcError as error:
            failure = from_rpc_error(error)
        finally:
            for waiting in batch:
                waiting.settle(type(failure)(*failure.args))


def _answer(outcome: StepOutcome) -> StepResponse | WhetstoneError:
    if outcome.HasField("result"):
        return StepResponse(result=outcome.result)
    failure = outcome.failure
    code = grpc.StatusCode.__members__.get(failure.code, grpc.StatusCode.UNKNOWN)
    return from_status(code, failure.error, failure.message)
