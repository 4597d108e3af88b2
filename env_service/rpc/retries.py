"""Makes a call safe to repeat under its request id."""

from __future__ import annotations

import hashlib
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from env_service.rpc import options
from env_service.store.episodes import EpisodeStore
from env_service.store.records import Receipt, Request
from service_base.calls import CALLER
from service_base.shared_results import SharedResults
from whetstone.errors import WhetstoneError
from whetstone.v1.env_pb2 import ForkRequest, ReportScoreRequest, ResetRequest, StepRequest

Reply = TypeVar("Reply")


class Retries:
    def __init__(self, store: EpisodeStore) -> None:
        self._store = store
        self._in_flight: SharedResults[Any] = SharedResults(0, worth_keeping=lambda reply: False)

    async def once(
        self,
        call: ResetRequest | StepRequest | ForkRequest | ReportScoreRequest,
        attempt: Callable[[Request | None], Awaitable[Reply]],
        recall: Callable[[Receipt], Awaitable[Reply]],
    ) -> Reply:
        """`attempt` must claim the request in its transaction; `recall` rebuilds its reply.

        A repeat cannot make that claim, so only a call that fails pays for looking its id up.
        """
        if not options.name("request_id", call.request_id):
            return await attempt(None)
        said = call.DESCRIPTOR.name.encode() + call.SerializeToString(deterministic=True)
        request = Request(CALLER.get().name, call.request_id, hashlib.sha256(said).digest()[:16])

        async def settle() -> Reply:
            try:
                return await attempt(request)
            except WhetstoneError:
                if receipt := await self._store.receipt(request):
                    return await recall(receipt)
                raise

        reply: Reply = await self._in_flight.get(request, settle)
        return reply
