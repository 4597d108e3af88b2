"""Splits tasks into AddTasks requests, sending what they share once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from whetstone import limits
from whetstone.errors import BrokenTaskError
from whetstone.trees import Content, Tree
from whetstone.v1.env_pb2 import AddTasksRequest

if TYPE_CHECKING:
    from whetstone.tasks import Task

MAX_TASKS = 200
_REQUEST_BYTES = 4 * limits.MIB
_PIECE_BYTES = limits.MESSAGE_BYTES - limits.MIB


def upload_requests(tasks: Iterable[Task]) -> Iterator[AddTasksRequest]:
    sent: set[bytes] = set()
    request, size = AddTasksRequest(), 0
    for task in tasks:
        for piece in _unsent(task.tree, sent):
            if len(piece.data) > _PIECE_BYTES:
                raise BrokenTaskError(
                    f"{task.id} has a file over {_PIECE_BYTES // limits.MIB} MiB; serve it with"
                    " --tasks instead"
                )
            if size and size + len(piece.data) > _REQUEST_BYTES:
                yield request
                request, size = AddTasksRequest(), 0
            request.content.append(piece.data)
            size += len(piece.data)
        request.tasks.add(tree=task.tree.digest, verified=task.solution is not None)
        if len(request.tasks) == MAX_TASKS:
            yield request
            request, size = AddTasksRequest(), 0
    if request.tasks:
        yield request


def _unsent(content: Content, sent: set[bytes]) -> Iterator[Content]:
    if content.digest not in sent:
        sent.add(content.digest)
        yield content
        if isinstance(content, Tree):
            for entry in content.entries.values():
                yield from _unsent(entry.node, sent)
