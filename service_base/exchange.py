"""Both ends of the content exchange that content.proto describes."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import grpc

from service_base.calls import outgoing_metadata
from service_base.channels import inner_error
from service_base.content import Assembly, ContentCache
from whetstone import limits
from whetstone.errors import InfrastructureError, InvalidRequestError
from whetstone.trees import Blob, Content, Tree
from whetstone.v1.content_pb2 import Chunk, ContentBatch, ContentWanted

_BATCH_BYTES = limits.MIB
_OFFER_BYTES = 256 * 1024
_MAX_RECEIVED_BYTES = 2048 * limits.MIB


def _batches(contents: Iterable[Content]) -> Iterator[ContentBatch]:
    """At least one batch. Only the last lacks `more`."""
    batch, size = ContentBatch(), 0
    for content in {content.digest: content for content in contents}.values():
        for start in range(0, len(content.data) or 1, _BATCH_BYTES):
            if size >= _BATCH_BYTES:
                batch.more = True
                yield batch
                batch, size = ContentBatch(), 0
            part = content.data[start : start + _BATCH_BYTES]
            batch.chunks.append(Chunk(data=part, continues=start + len(part) < len(content.data)))
            size += len(part)
    yield batch


class _Inbox:
    """Joins chunks into pieces."""

    def __init__(self) -> None:
        self._pieces: list[Blob] = []
        self._parts: list[bytes] = []
        self._received = 0

    def take(self, batch: ContentBatch) -> None:
        for chunk in batch.chunks:
            self._parts.append(chunk.data)
            self._received += len(self._parts[-1])
            if not chunk.continues:
                self._pieces.append(Blob.of(b"".join(self._parts)))
                self._parts.clear()
        if self._received > _MAX_RECEIVED_BYTES:
            raise InvalidRequestError("a call may carry up to 2 GiB of content")

    def copy_into(self, assembly: Assembly) -> None:
        for piece in self._pieces:
            assembly.add(piece)

    def empty_into(self, assembly: Assembly) -> None:
        self.copy_into(assembly)
        self._pieces.clear()


class Reply:
    """A call's result, and the content that came with it."""

    def __init__(self, result: Any, inbox: _Inbox, sent: Sequence[Tree]) -> None:
        self.result = result
        self._inbox = inbox
        self._sent = sent  # The new tree shares content with these, which must stay alive.

    def tree(self, digest: bytes) -> Tree:
        assembly = Assembly([digest])
        self._inbox.copy_into(assembly)
        if assembly.wanted():
            raise InfrastructureError("a service returned an incomplete tree")
        return assembly.build(digest)


async def call_with_trees(
    method: Callable[..., Any],
    request_type: Callable[..., Any],
    call: object,
    trees: Sequence[Tree],
    *,
    offer: Iterable[Content] = (),
    deadline_seconds: float,
    token: str = "",
) -> Reply:
    """The caller's end. `offer` is content the server probably lacks, which saves a round trip."""
    stream = method(timeout=deadline_seconds, metadata=outgoing_metadata(token))
    inbox = _Inbox()
    offered = _affordable(offer)
    # The server can want only a tree that was named, or what is listed in one that was sent.
    index: dict[bytes, Content] = {tree.digest: tree for tree in trees}
    sent = offered
    try:
        chunks = [Chunk(data=content.data) for content in offered]
        await _write(stream, request_type(call=call, content=ContentBatch(chunks=chunks)))
        while (response := await stream.read()) is not grpc.aio.EOF:
            inbox.take(response.content)
            if response.HasField("result"):
                # Dropping the stream before its status arrives would cancel it.
                await stream.code()
                return Reply(response.result, inbox, trees)
            if response.HasField("wanted"):
                index |= _listed_in(sent)
                sent = [index[digest] for digest in response.wanted.digests]
                for batch in _batches(sent):
                    await _write(stream, request_type(content=batch))
    except grpc.RpcError as error:
        raise inner_error(error) from None
    finally:
        stream.cancel()
    raise InfrastructureError("a service ended its call without a result")


async def _write(stream: Any, request: object) -> None:
    try:
        await stream.write(request)
    except asyncio.InvalidStateError:
        return  # The call has already failed, and the next read says why.


def _listed_in(contents: Iterable[Content]) -> dict[bytes, Content]:
    # A file may hold the very bytes of a listing, which the server then reads as one.
    trees = filter(None, (Tree.in_memory(content.digest) for content in contents))
    return {entry.node.digest: entry.node for tree in trees for entry in tree.entries.values()}


def _affordable(offer: Iterable[Content]) -> list[Content]:
    chosen, size = [], 0
    for content in offer:
        size += len(content.data)
        if size > _OFFER_BYTES:
            break
        chosen.append(content)
    return chosen


class IncomingCall:
    """The server's end: `open`, then `trees`, then `reply`."""

    def __init__(
        self,
        context: grpc.aio.ServicerContext[Any, Any],
        response_type: Callable[..., Any],
        cache: ContentCache,
    ) -> None:
        self._context = context
        self._response_type = response_type
        self._cache = cache
        self._inbox = _Inbox()

    async def open(self) -> Any:
        """The `call` of the first message."""
        return (await self._read()).call

    async def trees(self, *digests: bytes) -> list[Tree]:
        """These trees, asking the caller for what is missing. No digest means an empty tree."""
        assembly = Assembly(filter(None, digests))
        self._inbox.empty_into(assembly)
        asked: set[bytes] = set()
        while wanted := assembly.wanted():
            if asked.intersection(wanted):
                raise InvalidRequestError("the caller did not send content that it named")
            asked = set(wanted)
            await self._context.write(self._response_type(wanted=ContentWanted(digests=wanted)))
            while (await self._read()).content.more:
                pass
            self._inbox.empty_into(assembly)
        return [self._cache.keep(assembly.build(d)) if d else Tree.of({}) for d in digests]

    async def reply(self, result: object, content: Iterable[Content] = ()) -> None:
        for batch in _batches(content):
            last = None if batch.more else result
            await self._context.write(self._response_type(content=batch, result=last))

    async def _read(self) -> Any:
        request = await self._context.read()
        if request is grpc.aio.EOF:
            raise InvalidRequestError("the caller stopped before its call was complete")
        self._inbox.take(request.content)
        return request
