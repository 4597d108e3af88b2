"""Reads a program and its calls from stdin, and reports two lines a call: outcome, then prints."""

from __future__ import annotations

import ast
import contextlib
import functools
import importlib
import io
import json
import os
import shutil
import sys
from types import CodeType

from .call import FILENAME, Call, failure, make_call
from .child import PRINTED_BYTES, REPORT, Ending, run_forked

# The service keeps nothing from a job that exits with one of these.
_TIMEOUT_STATUS, _DEATH_STATUS = 124, 137
_SCRATCH = ("/workspace", "/tmp", "/dev/shm")
_ACTS_ON_IMPORT = {"antigravity", "this"}
_USUAL_IMPORTS = (
    "__future__ bisect collections copy csv datetime decimal heapq itertools math operator re"
    " string typing unicodedata _strptime"
)
# The warm parent pays for these once.
for _name in _USUAL_IMPORTS.split():
    importlib.import_module(_name)


def main(argv: list[str]) -> int:
    request = json.loads(sys.stdin.buffer.read())
    calls: list[Call] = request["calls"]
    sys.path.append("/dependencies")
    with open(REPORT, "wb") as report:
        try:
            code = _compile(request["source"])
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            report.write((failure(_syntax_message(error)) + b'\n""\n') * len(calls))
            return 0
        sys.stdout = sys.stderr = io.TextIOWrapper(
            io.FileIO(1, "w", closefd=False), "utf-8", "backslashreplace", line_buffering=True
        )
        spare, status = request["shared_seconds"], 0
        for call in calls:
            seconds = min(request["most_seconds"], max(request["least_seconds"], spare))
            work = functools.partial(make_call, code, call, request["result_bytes"])
            ending = run_forked(work, seconds, request["result_bytes"] + 100)
            spare -= ending.seconds
            if ending.timed_out:
                status = _TIMEOUT_STATUS
            elif not ending.answer:
                status = status or _DEATH_STATUS
            report.write(b"%s\n%s\n" % (_outcome(ending), _printed(ending)))
            report.flush()
            _clear_scratch()
    return status


def _compile(source: str) -> CodeType:
    """Also imports the standard modules that the program names, once and off its clock."""
    code = compile(source, FILENAME, "exec", dont_inherit=True)
    for name in _names(code) & sys.stdlib_module_names - sys.modules.keys() - _ACTS_ON_IMPORT:
        if name in _imported(source):
            with contextlib.suppress(Exception):
                importlib.import_module(name)
    if random := sys.modules.get("random"):
        os.register_at_fork(after_in_child=functools.partial(random.seed, 0))
    return code


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return {name.partition(".")[0] for name in code.co_names}.union(*inner)


@functools.cache
def _imported(source: str) -> set[str]:
    modules: list[str] = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            modules += (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.append(node.module)
    return {module.partition(".")[0] for module in modules}


def _syntax_message(error: Exception) -> str:
    if isinstance(error, SyntaxError):
        place = f" (line {error.lineno})" if error.lineno else ""
        return f"{type(error).__name__}: {error.msg[:300]}{place}"
    detail = str(error) if isinstance(error, ValueError) else "the code is nested too deeply"
    return f"SyntaxError: {detail}"


def _outcome(ending: Ending) -> bytes:
    if ending.timed_out:
        return failure("ran out of time: look for a loop that never ends, or a wait")
    return ending.answer or failure(
        f"ended the process without returning (exit status {ending.exit_code})"
    )


def _printed(ending: Ending) -> bytes:
    text = ending.printed[:PRINTED_BYTES].decode(errors="replace")
    cut = "\n[the rest is cut]" if len(ending.printed) > PRINTED_BYTES else ""
    return json.dumps(text + cut).encode()


def _clear_scratch() -> None:
    for folder in _SCRATCH:
        with contextlib.suppress(OSError, RecursionError):
            for item in list(os.scandir(folder)):
                (shutil.rmtree if item.is_dir(follow_symlinks=False) else os.unlink)(item.path)
