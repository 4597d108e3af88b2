"""`edit_file` and `edit_files`, and the account of what any action changed."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from env_service.kinds.base import Services
from env_service.workspace.checkout import without_git
from env_service.workspace.effect import Effect, RefusedError
from env_service.workspace.text import shown_path
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import Patch

_NAMED_CHANGES = 10


async def edit_files(services: Services, files: Tree, patches: Sequence[Patch]) -> Effect:
    refusal, after = await services.apply_patches(patches, files)
    if refusal:
        raise RefusedError(refusal)
    return Effect.answer(describe_changes(files, after) or "The edit changed nothing.", after)


def describe_changes(before: Tree, after: Tree) -> str:
    """One line that names the files changed outside `.git`, or nothing."""
    if before is after:
        return ""
    changes = without_git(before).differences(without_git(after))
    named = [
        f"{'changed' if old and new else 'created' if new else 'deleted'} {shown_path(path)}"
        for path, old, new in islice(changes, _NAMED_CHANGES)
    ]
    return f"Files: {', '.join(named)}{' and more' if any(changes) else ''}." if named else ""
