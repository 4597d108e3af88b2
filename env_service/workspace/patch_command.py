"""`apply_patch` in the shell. A runtime may have no Python, so the jail does not read the patch.

A job is a function of its files. So at a call that it has no answer for, it writes the patch down
and stops. The patch is applied to the files as they then stand, like any edit, and the job starts
afresh with one more answer: a script that makes those changes, or prints the refusal.
"""

from __future__ import annotations

import hashlib
import posixpath
import re
import shlex
import time
from collections.abc import Iterator

from env_service.kinds.base import Turn
from env_service.workspace.editing import describe_changes
from env_service.workspace.effect import RefusedError
from service_base.workspace_rules import PATCH_FILE_LINE, WORKSPACE, fits_workspace
from whetstone import limits
from whetstone.actions import BEGIN_PATCH
from whetstone.trees import EXECUTABLE, Entry, Tree, decode_path, encode_path
from whetstone.v1.actions_pb2 import Patch
from whetstone.v1.sandbox_pb2 import Job, JobResult

MAX_CALLS = 20
_MAX_RERUN_SECONDS = 240
_MAX_ANSWER_BYTES = 32 * limits.MIB
_NAMES = ("apply_patch", "applypatch")
_ANSWERS, _REQUEST = ".apply_patch-answers", ".apply_patch-request"
_HOME = "/dev/shm/.apply_patch"

# A login shell sets its own PATH, but it keeps exported functions.
_PROLOGUE = f"""
mv {WORKSPACE}/{_ANSWERS} {_HOME} && echo $$ > {_HOME}/shell || exit
apply_patch() {{ "$BASH" {_HOME}/bin/apply_patch "$@"; }}
applypatch() {{ apply_patch "$@"; }}
export -f apply_patch applypatch
PATH=$PATH:{_HOME}/bin exec "$@"
"""
_COMMAND = f"""#!/bin/sh
PATH=$PATH:/usr/bin:/bin
call=1
until mkdir {_HOME}/$call 2>/dev/null; do
    [ -d {_HOME}/$call ] || exit
    call=$((call + 1))
done
request={_HOME}/$call/request
{{
    (cd {WORKSPACE} && pwd -P)
    pwd -P
    if [ $# = 0 ] || [ "$1" = - ]; then cat; else printf '%s\\n' "$@"; fi
}} > $request
if [ ! -e {_HOME}/$call.sh ]; then
    cp $request {WORKSPACE}/{_REQUEST} || exit
    kill -9 "$(cat {_HOME}/shell)"
    exec sleep 600
fi
differs() {{
    echo "apply_patch: Nothing was changed. The patch and its files must come out the same" \\
        "each time that the command runs. Send it as a command of its own." >&2
    exit 1
}}
holds() {{ [ "$(sha256sum < "$1")" = "$2  -" ] || differs; }}
content() {{ tail -c +"$1" {_HOME}/$call.data | head -c "$2"; }}
set -e
cd {WORKSPACE}
. {_HOME}/$call.sh
""".encode()


async def run_with_patches(
    turn: Turn, command: str, job: Job, files: Tree, tmp: Tree
) -> tuple[JobResult, Tree, Tree]:
    """Runs the agent's job, which can call `apply_patch` if its command names that."""
    if not any(name in command for name in _NAMES):
        return await turn.services.run_command(job, files, tmp)
    job.argv[:] = ["bash", "-c", _PROLOGUE, "bash", *job.argv]
    answers = Tree.from_files({f"bin/{name}": Entry.file(_COMMAND, EXECUTABLE) for name in _NAMES})
    began = time.monotonic()
    for call in range(1, MAX_CALLS + 2):
        start = files.changed({_ANSWERS: answers, _REQUEST: None})
        if answers.size > _MAX_ANSWER_BYTES or not fits_workspace(start):
            break
        result, after, kept = await turn.services.run_command(job, start, tmp)
        request, after = after.read(_REQUEST), after.changed({_ANSWERS: None, _REQUEST: None})
        if request is None:
            return result, after, kept
        if time.monotonic() - began > _MAX_RERUN_SECONDS:
            break
        script, data = await _answer(turn, request, after)
        answers = answers.changed({f"{call}.sh": encode_path(script), f"{call}.data": data})
    raise RefusedError(
        f"Nothing was changed. A command may call apply_patch {MAX_CALLS} times, on"
        f" {_MAX_ANSWER_BYTES // limits.MIB} MiB of files, and should do slow work only after"
        " that. Send the patches as commands of their own."
    )


async def _answer(turn: Turn, request: bytes, before: Tree) -> tuple[str, bytes]:
    """The script for one call, and the content that it writes."""
    lines = [f"holds $request {hashlib.sha256(request).hexdigest()}"]
    try:
        refusal, after = await turn.services.apply_patches([_patch_in(request)], before)
    except RefusedError as error:
        refusal = f"Nothing was changed. {error}"
    if refusal:
        return "\n".join([*lines, f"{_printing(refusal)} >&2", "exit 1\n"]), b""
    changes = list(before.differences(after))
    lines += [_guard(path, old) for path, old, _ in changes if not (old and old.is_link)]
    lines += [f"rm -f {_quoted(path)}" for path, old, _ in changes if old]
    lines += [f"rmdir {_quoted(folder)} || :" for folder in _emptied(before, after)]
    data = bytearray()
    for path, _, new in changes:
        if new:
            lines.append(_writing(path, new, len(data)))
            data += new.node.data
    said = describe_changes(before, after) or "The edit changed nothing."
    return "\n".join([*lines, _printing(f"Done. {said}"), ""]), bytes(data)


def _patch_in(request: bytes) -> Patch:
    """With its paths, which start at the shell's folder, made to start at the workspace's root."""
    if len(request) > limits.ACTION_BYTES:
        raise RefusedError(f"The patch is over {limits.ACTION_BYTES // limits.MIB} MiB.")
    try:
        root, folder, text = request.decode().split("\n", 2)
    except ValueError:
        raise RefusedError("The patch and its folder's name must be UTF-8.") from None
    if not PATCH_FILE_LINE.search(text):
        raise RefusedError(
            f"Give apply_patch a `{BEGIN_PATCH}` edit, as its input or its argument. For a unified"
            " diff, use `git apply`."
        )

    def rooted(line: re.Match[str]) -> str:
        path = posixpath.normpath(posixpath.join(folder, line["path"]))
        path = path.removeprefix(f"{root}/") + "/" * line["path"].endswith("/")
        return f"*** {line['verb']}: {path}{line['end']}"

    return Patch(unified_diff=PATCH_FILE_LINE.sub(rooted, text))


def _guard(path: str, old: Entry | None) -> str:
    if old:
        return f"holds {_quoted(path)} {old.node.digest.hex()}"
    return f"[ ! -f {_quoted(path)} ] || differs"


def _emptied(before: Tree, after: Tree, prefix: str = "") -> Iterator[str]:
    """The folders that are gone, the deepest first."""
    for name, entry in before.entries.items():
        if isinstance(entry.node, Tree) and entry != (now := after.entries.get(name)):
            yield from _emptied(entry.node, after.subtree(name), f"{prefix}{name}/")
            if not (now and isinstance(now.node, Tree)):
                yield prefix + name


def _writing(path: str, new: Entry, offset: int) -> str:
    name, folder = _quoted(path), _quoted(posixpath.dirname(path))
    if new.is_link:
        return f"mkdir -p {folder}; ln -s -- {shlex.quote(decode_path(new.node.data))} {name}"
    content = f"content {offset + 1} {len(new.node.data)}"
    return f"mkdir -p {folder}; {content} > {name}; chmod {new.mode & 0o777:o} {name}"


def _quoted(path: str) -> str:
    return shlex.quote(f"./{path}")


def _printing(text: str) -> str:
    return f"printf '%s\\n' {shlex.quote(text)}"
