"""Tells the agent's commands that are one run of pytest, which a warm interpreter can make."""

from __future__ import annotations

import json
import re
import shlex

from language_support.python.inside.shell.piping import DOUBTFUL_STATUS, TELLTALES
from language_support.python.programs import program_of
from whetstone.grading import Program
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, JobResult

# Only words that bash passes on as they stand: nothing to expand, and no second command.
_WORD = r"""(?:[\w./:=,+@%-]|'[^'\n]*'|"[^"\n$`\\!]*")++"""
_COMMAND = re.compile(
    rf"[ \n]*(?:cd +(?!-)(?P<folder>{_WORD}) *&& *)?"
    rf"(?P<words>(?:pytest|python3? +-m +pytest)(?: +{_WORD})*?)"
    r"(?P<merged> +2>&1)?"
    rf"(?: *\| *(?P<filters>(?:head|tail|grep)(?: +{_WORD})*"
    rf"(?: *\| *(?:head|tail|grep)(?: +{_WORD})*)*))?[ \n]*",
    re.ASCII,
)
_LONGEST = 4000


def program() -> Program:
    return program_of("shell", "entry")


def arguments_to_run(command: str) -> list[str] | None:
    """The program's arguments, unless the command needs a shell."""
    if len(command) > _LONGEST or not (found := _COMMAND.fullmatch(command)):
        return None
    folder = "".join(shlex.split(found["folder"] or ""))
    if found["folder"] and (not folder or folder.startswith("-")):
        return None
    request = [command, folder, shlex.split(found["words"]), bool(found["merged"])]
    return ["run", json.dumps([*request, found["filters"] or ""])]


def arguments_to_gather(tests: list[str]) -> list[str]:
    return ["gather", *tests]


def may_differ(result: JobResult) -> bool:
    """Whether a new interpreter might have given another result than this one of the program's."""
    output = result.stdout + result.stderr
    is_doubtful = result.exit_code >= DOUBTFUL_STATUS or any(sign in output for sign in TELLTALES)
    return result.outcome == OUTCOME_EXITED and is_doubtful
