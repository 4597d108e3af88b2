"""Looks for a change's code in what the agent can read: the start's files, and the runtime."""

from __future__ import annotations

import posixpath

from task_builder.build.services import Services
from task_builder.mining.commits.parts import Parts
from task_builder.mining.drafts import Draft
from task_builder.mining.reading.edits import Edit
from task_builder.mining.rejection import RejectedError
from whetstone.errors import InfrastructureError
from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, Job

_LINES_SOUGHT = 40
# Fewer lines than this may be alike by chance.
_FEWEST_LINES = 3
_SHARE = 0.8
_SEARCH_SECONDS = 120
_SEARCH = (
    'find / \\( -path /proc -o -path /dev -o -path /sys \\) -prune -o -type f \\( "$@" \\) -print0'
    ' 2> /dev/null | xargs -0 -r grep -aoHF --null -e "$LINES" --'
)


def check_start(parts: Parts) -> None:
    """Raises RejectedError if a file holds the fix already, as one that is built ahead may."""
    lines = [line.encode() for line in parts.telling_lines[:_LINES_SOUGHT]]
    for path, entry in parts.start.files() if lines else ():
        found = sum(line in entry.node.data for line in lines)
        if _is_copy(found, len(lines)) or (found == len(lines) and _is_twin(path, parts.code)):
            raise RejectedError("a file of the start holds the fix", path)


def check_runtime(draft: Draft, services: Services) -> None:
    """Raises RejectedError if the runtime has a later copy of a changed file."""
    parts = draft.parts
    lines = parts.telling_lines[:_LINES_SOUGHT]
    if not lines:
        return
    names = sorted({posixpath.basename(edit.path) for edit in parts.code})
    job = Job(
        argv=["sh", "-c", _SEARCH, "sh", *[w for n in names for w in ("-o", "-name", n)][1:]],
        env={"LINES": "\n".join(line[:400].replace("\0", "") for line in lines)},
        runtime=draft.runtime.digest,
        cpu_seconds=_SEARCH_SECONDS,
        wall_seconds=_SEARCH_SECONDS,
        output_bytes=1 << 20,
    )
    result, _ = services.run(job, Tree.of({}))
    if result.outcome != OUTCOME_EXITED or b"not found" in result.stderr:
        raise InfrastructureError(f"cannot search the runtime: {result.stderr[-300:]!r}")
    found: dict[str, set[str]] = {}
    for row in result.stdout.decode(errors="replace").split("\n"):
        path, _, line = row.partition("\0")
        found.setdefault(path, set()).add(line)
    for path, held in found.items():
        is_twin = len(held) >= _SHARE * len(lines) and _is_twin(path, parts.code)
        if path and (is_twin or _is_copy(len(held), len(lines))):
            raise RejectedError("the runtime holds the fix", path)


def _is_copy(found: int, sought: int) -> bool:
    return found >= max(_FEWEST_LINES, _SHARE * sought)


def _is_twin(path: str, edits: list[Edit]) -> bool:
    """Whether it lies where a copy of a changed file would, such as build/lib/shop/cart.py."""
    return any(path.endswith("/" + edit.path.removeprefix("src/")) for edit in edits)
