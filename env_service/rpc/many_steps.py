"""Takes one call's steps side by side, so that a slow or failed one holds up no other."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable

from service_base.calls import Context, attended, detail_of, metadata_of
from whetstone import limits
from whetstone.errors import InvalidRequestError, WhetstoneError
from whetstone.v1 import env_pb2 as pb
from whetstone.v1.episode_pb2 import StepResult


async def stream_outcomes(
    call: pb.StepManyRequest,
    step: Callable[[pb.StepRequest], Awaitable[StepResult]],
    context: Context,
) -> None:
    if len(call.steps) > limits.STEPS_PER_CALL:
        raise InvalidRequestError(f"a call may take up to {limits.STEPS_PER_CALL} steps")
    metadata = metadata_of(context)
    ready: asyncio.Queue[pb.StepOutcome] = asyncio.Queue()

    async def take(index: int, request: pb.StepRequest) -> None:
        try:
            with attended("Step", request.episode_id, metadata):
                ready.put_nowait(pb.StepOutcome(index=index, result=await step(request)))
        except WhetstoneError as error:
            ready.put_nowait(pb.StepOutcome(index=index, failure=_failure(error)))

    async with asyncio.TaskGroup() as steps:
        for index, request in enumerate(call.steps):
            steps.create_task(take(index, request))
        unsent = len(call.steps)
        while unsent:
            outcomes = await _next_message(ready)
            await context.write(pb.StepManyResponse(outcomes=outcomes))
            unsent -= len(outcomes)


async def _next_message(ready: asyncio.Queue[pb.StepOutcome]) -> list[pb.StepOutcome]:
    outcomes = [await ready.get()]
    size = outcomes[0].ByteSize()
    while size < limits.MIB and not ready.empty():
        outcomes.append(ready.get_nowait())
        size += outcomes[-1].ByteSize()
    return outcomes


def _failure(error: WhetstoneError) -> pb.StepFailure:
    return pb.StepFailure(
        code=error.code.name, error=type(error).__name__, message=detail_of(error)
    )
