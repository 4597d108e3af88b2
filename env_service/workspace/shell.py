"""`run_shell`: one bash command in the jail."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from posixpath import normpath

from env_service.kinds.base import Turn
from env_service.workspace.checkout import FIXED_DATES
from env_service.workspace.editing import describe_changes
from env_service.workspace.effect import STREAM_CHARS, Effect, RefusedError, within
from env_service.workspace.patch_command import run_with_patches
from env_service.workspace.places import workspace_folder
from env_service.workspace.text import clipped, cut_middle, decoded, shown_path
from service_base.workspace_rules import DEPENDENCIES, resolve_path
from whetstone.tasks import Task
from whetstone.trees import Tree, printable
from whetstone.v1.actions_pb2 import RunShell
from whetstone.v1.sandbox_pb2 import OUTCOME_OUT_OF_MEMORY, OUTCOME_TIMED_OUT, Job, JobResult
from whetstone.v1.workspace_pb2 import Execution

_DEFAULT_SECONDS = 30
_MAX_SECONDS = 120
# Linux refuses a single argument of 128 KiB.
_ARGUMENT_BYTES = 64 * 1024
_COMMAND_CHARS = 2000
_ADVICE = "To see it all, redirect the output to a file and view that"

# Options that decide whether pytest starts at all, as opposed to which tests it picks.
_SETUP_OPTIONS = ("-o", "--override-ini", "-p", "--import-mode")
_CACHE_OPTION = "--override-ini=cache_dir=/tmp/.pytest_cache"

_PYTEST_SUMMARY = re.compile(
    r"^(=* ?)((?:\d+ [a-z]+|no tests)[a-z\d ,/()]{0,200}) in \d+\.\d\ds(?: \([\d:]+\))?( =+)?$",
    re.MULTILINE,
)
_UNITTEST_SUMMARY = re.compile(r"^(Ran \d+ tests?) in \d+\.\d+s$", re.MULTILINE)
_ADDRESS = re.compile(r"0x[0-9a-f]{12}(?=>)")


async def run_shell(turn: Turn, files: Tree, tmp: Tree, request: RunShell, room: int) -> Effect:
    seconds = request.timeout_sec if request.HasField("timeout_sec") else _DEFAULT_SECONDS
    job = Job(
        workdir=_workdir(files, request.workdir),
        env=_environment(turn.task),
        wall_seconds=within("timeout_sec", seconds, 1, _MAX_SECONDS),
        output_bytes=max(turn.max_text_chars, STREAM_CHARS),
        keep_changes=True,
    )
    if runtime := turn.task.runtime:
        job.runtime = runtime.digest
    if "\0" in request.command:
        raise RefusedError(r"A command cannot hold a NUL character. Write it as printf '\0'.")
    if len(script := request.command.encode()) <= _ARGUMENT_BYTES:
        job.argv.extend(["bash", "-c", request.command])
    else:
        job.argv.extend(["bash", "-c", 'eval "$(cat)"'])
        job.stdin = script
    result, after, tmp = await run_with_patches(turn, request.command, job, files, tmp)
    execution = Execution(
        command=clipped(request.command, _COMMAND_CHARS),
        stdout=_repeatable(decoded(result.stdout)),
        stderr=_repeatable(decoded(result.stderr)),
        return_code=result.exit_code,
        timed_out=result.outcome == OUTCOME_TIMED_OUT,
        out_of_memory=result.outcome == OUTCOME_OUT_OF_MEMORY,
        run_error=" ".join(filter(None, [_why_stopped(result, seconds), result.files_note])),
    )
    text = _text(execution, describe_changes(files, after), room)
    return Effect(text, execution, files=after, tmp=tmp)


def _workdir(files: Tree, given: str) -> str:
    path = resolve_path(files, given)
    entry = files.get(path)
    if not entry or not isinstance(entry.node, Tree):
        raise RefusedError(f"workdir {shown_path(path)} is not a directory in the workspace.")
    if printable(path) != path:
        raise RefusedError(f"workdir {shown_path(path)} is not UTF-8. Use `cd` in the command.")
    return path


def _environment(task: Task) -> dict[str, str]:
    roots = [normpath(f"{workspace_folder(task)}/{path}") for path in task.scenario.python_path]
    options = [_CACHE_OPTION, *_setup_options(task.scenario.pytest_args)]
    return {
        "PYTHONPATH": ":".join([*roots, DEPENDENCIES]),
        "PYTEST_ADDOPTS": shlex.join(options),
        # Otherwise `git status` writes inode numbers into the index, and so changes the workspace.
        "GIT_OPTIONAL_LOCKS": "0",
        **FIXED_DATES,
    }


def _setup_options(pytest_args: Sequence[str]) -> Iterator[str]:
    for previous, argument in zip(["", *pytest_args], pytest_args, strict=False):
        if previous in _SETUP_OPTIONS or argument.startswith(_SETUP_OPTIONS):
            yield argument


def _repeatable(output: str) -> str:
    """A test run's output, less its duration and its objects' addresses."""
    output, pytest_runs = _PYTEST_SUMMARY.subn(
        lambda line: f"=== {line[2]} ===" if line[3] else line[2], output
    )
    output, unittest_runs = _UNITTEST_SUMMARY.subn(r"\1", output)
    return _ADDRESS.sub("0x...", output) if pytest_runs or unittest_runs else output


def _why_stopped(result: JobResult, seconds: int) -> str:
    if result.outcome == OUTCOME_TIMED_OUT:
        remedy = f", or raise timeout_sec (at most {_MAX_SECONDS})" * (seconds < _MAX_SECONDS)
        return f"The command was stopped at its {seconds} s limit. Do less at once{remedy}."
    if result.outcome == OUTCOME_OUT_OF_MEMORY:
        return "The command ran out of memory and was stopped. Work on less data at once."
    return ""


def _text(execution: Execution, changes: str, room: int) -> str:
    stopped = execution.timed_out or execution.out_of_memory
    status = "" if stopped else f"Exit code {execution.return_code}."
    ending = f"[{' '.join(filter(None, [status, execution.run_error, changes]))}]"
    stdout = execution.stdout.rstrip("\n")
    stderr = execution.stderr and "[stderr]\n" + execution.stderr.rstrip("\n")
    room -= len(ending) + 2
    stdout = stdout and cut_middle(stdout, max(room // 2, room - len(stderr)), _ADVICE)
    stderr = stderr and cut_middle(stderr, room - len(stdout), _ADVICE)
    return "\n".join(filter(None, [stdout, stderr, ending]))
