"""Runs ruff once over a batch, and ties each finding to a scope and a subject."""

from __future__ import annotations

import ast
import json
import os
import re
import subprocess
from collections import defaultdict
from typing import NamedTuple

from .facts import MODULE, Issue, Request
from .source import Definition, Function, Source, defaults, is_private

SYNTAX_ERROR = "invalid-syntax"

_QUOTED = re.compile(r"`([^`]*)`")
_DIRECTIVE = re.compile(r"(#\s*(?:ruff:\s*)?(?:isort|ruff|flake8)\s*):", re.IGNORECASE)
_NAME_RULES = ("N", "E741", "E742", "E743")
_ABOUT_A_NAME = (*_NAME_RULES, "F401", "F811", "F821", "F841", "B007", "ANN00", "ANN401")


class Diagnostic(NamedTuple):
    code: str
    line: int
    column: int
    message: str


def without_directives(text: str) -> str:
    """Disarms the comments that `--ignore-noqa` leaves in force, keeping every line's length."""
    return _DIRECTIVE.sub(r"\1;", text)


def start_ruff(paths: list[str], request: Request) -> subprocess.Popen[bytes]:
    settings = {
        # The whitespace rules are in preview. No other preview rule joins unless it is named.
        "lint.explicit-preview-rules": True,
        "lint.pydocstyle.convention": "google",
        "lint.mccabe.max-complexity": request.max_complexity,
        "lint.isort.known-first-party": request.first_party,
        "lint.isort.detect-same-package": False,
        "src": [],
        "line-length": request.line_length,
    }
    command = ["ruff", "check", "--isolated", "--no-cache", "--preview", "--exit-zero"]
    command += ["--output-format=json", "--target-version=py311"]
    command += ["--select", ",".join(request.select)]
    command += [] if request.obey_comments else ["--ignore-noqa"]
    for key, value in settings.items():
        command += ["--config", f"{key} = {json.dumps(value, ensure_ascii=False)}"]
    # A leading `@` would name a file of arguments.
    named = [f"./{path}" for path in paths]
    environment = {**os.environ, "RAYON_NUM_THREADS": "1"}
    pipe = subprocess.PIPE
    return subprocess.Popen([*command, "--", *named], stdout=pipe, stderr=pipe, env=environment)


def finish_ruff(process: subprocess.Popen[bytes]) -> dict[str, list[Diagnostic]]:
    output, errors = process.communicate()
    # ruff only warns of a rule that it does not know, which would read as no findings.
    if process.returncode or b"Unknown rule selector" in errors:
        raise RuntimeError(f"ruff: {errors.decode(errors='replace') or process.returncode}")
    found: dict[str, list[Diagnostic]] = defaultdict(list)
    root = os.getcwd() + "/"
    for item in json.loads(output):
        at = item["location"] or {"row": 1, "column": 1}
        code = item["code"] or SYNTAX_ERROR
        diagnostic = Diagnostic(code, at["row"], at["column"], item["message"][:200])
        found[item["filename"].removeprefix(root)].append(diagnostic)
    return found


def to_issue(source: Source, diagnostic: Diagnostic) -> Issue:
    code, line, column, message = diagnostic
    scope = MODULE if code in ("D100", "D104") else source.scope_at(line)
    quoted = _QUOTED.search(message)
    if code.startswith("ANN2") or (code == "ANN401" and not quoted):
        subject = "return"
    elif code.startswith(_ABOUT_A_NAME) and quoted:
        subject = quoted[1].lstrip("*")
    elif code in ("B006", "B008"):
        subject = _defaulted_parameter(source, scope, line, column)
    elif code.startswith(("D", "C901", "I")):
        subject = ""
    else:
        subject = source.lines[min(line, len(source.lines)) - 1].strip()[:60]
    if code == "ANN401" and subject == scope.partition("#")[0].rpartition(".")[2]:
        subject = "return"
    frozen = code.startswith(_NAME_RULES) and _is_public_name(source, code, scope, subject)
    return Issue(code, line, message, scope, subject, frozen=frozen)


def _defaulted_parameter(source: Source, scope: str, line: int, column: int) -> str:
    """The parameter whose default starts last before this place."""
    place = line, len(source.lines[line - 1][:column].encode())
    starts = [
        ((value.lineno, value.col_offset), name)
        for node in source.within(source.units[scope])
        if isinstance(node, Function | ast.Lambda)
        for name, value in defaults(node).items()
    ]
    return max((start for start in starts if start[0] <= place), default=(place, ""))[1]


def _is_public_name(source: Source, code: str, scope: str, name: str) -> bool:
    unit = source.units[scope]
    if code in ("N804", "N805", "N811", "N812", "N813", "N814", "N817"):
        return False
    if isinstance(unit, Definition) and not source.is_public(unit):
        return False
    if isinstance(unit, ast.Module | ast.ClassDef):
        return not is_private(name)
    return name == unit.name or any(
        isinstance(node, ast.arg) and node.arg == name for node in source.within(unit.args)
    )
