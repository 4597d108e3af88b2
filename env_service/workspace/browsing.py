"""An episode's files as a person browses them, using no step."""

from __future__ import annotations

from env_service.workspace.checkout import without_git
from env_service.workspace.places import usual_path
from service_base.workspace_rules import BadPathError, resolve_path
from whetstone import limits
from whetstone.errors import InvalidRequestError
from whetstone.tasks import Task
from whetstone.trees import Blob, Tree, printable
from whetstone.v1.env_pb2 import ListFilesResponse, ReadFileResponse, ResolvePathResponse

# Each fits in the 4 MiB that a plain gRPC client accepts.
_LISTING_BYTES = 3 * limits.MIB
_FILE_BYTES = 2 * limits.MIB


def list_files(start: Tree, files: Tree, changed_only: bool) -> ListFilesResponse:
    start, files = without_git(start), without_git(files)
    changes = {path: new for path, _, new in start.differences(files)}
    reply, room = ListFilesResponse(), _LISTING_BYTES
    for path, entry in changes.items() if changed_only else files.walk():
        if room <= 0:
            reply.truncated = True
            break
        if entry is None:
            room -= reply.files.add(path=printable(path), changed=True, deleted=True).ByteSize()
        elif isinstance(entry.node, Blob):
            room -= reply.files.add(
                path=printable(path),
                size=len(entry.node.data),
                link=entry.is_link,
                changed=path in changes,
            ).ByteSize()
    return reply


def read_file(files: Tree, path: str) -> ReadFileResponse:
    """`path` is as `list_files` gives it."""
    escaped = (entry for name, entry in files.walk() if printable(name) == path)
    entry = files.get(path) or next(escaped, None)
    if not (entry and isinstance(entry.node, Blob)):
        raise InvalidRequestError(f"there is no file {path[:200]!r} at this step")
    return ReadFileResponse(data=entry.node.data[:_FILE_BYTES], size=len(entry.node.data))


def resolve(task: Task, files: Tree, path: str) -> ResolvePathResponse:
    try:
        plain = resolve_path(files, usual_path(task, path))
    except BadPathError as error:
        raise InvalidRequestError(str(error)) from None
    entry = files.get(plain)
    if entry and isinstance(entry.node, Tree):
        raise InvalidRequestError(f"{path[:200]!r} is a folder")
    return ResolvePathResponse(path=printable(plain), exists=entry is not None)
