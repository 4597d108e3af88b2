"""An episode's files as a person browses them, using no step."""

from __future__ import annotations

from env_service.workspace.checkout import without_git
from whetstone import limits
from whetstone.errors import InvalidRequestError
from whetstone.trees import Blob, Tree, printable
from whetstone.v1.env_pb2 import ListFilesResponse, ReadFileResponse

# Each fits in the 4 MiB that a plain gRPC client accepts.
_LISTING_BYTES = 3 * limits.MIB
_FILE_BYTES = 2 * limits.MIB


def list_files(start: Tree, files: Tree) -> ListFilesResponse:
    reply, room = ListFilesResponse(), _LISTING_BYTES
    for path, entry in without_git(files).walk():
        if room <= 0:
            reply.truncated = True
            break
        if isinstance(entry.node, Blob):
            room -= reply.files.add(
                path=printable(path),
                size=len(entry.node.data),
                link=entry.is_link,
                changed=entry != start.get(path),
            ).ByteSize()
    return reply


def read_file(files: Tree, path: str) -> ReadFileResponse:
    """`path` is as `list_files` gives it."""
    escaped = (entry for name, entry in files.walk() if printable(name) == path)
    entry = files.get(path) or next(escaped, None)
    if not (entry and isinstance(entry.node, Blob)):
        raise InvalidRequestError(f"there is no file {path[:200]!r} at this step")
    return ReadFileResponse(data=entry.node.data[:_FILE_BYTES], size=len(entry.node.data))
