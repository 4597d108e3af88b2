"""Asks ruff what a planted file has that its original lacks, and has it mend and format one."""

from __future__ import annotations

import functools
import json
import os
import subprocess
from collections import Counter
from collections.abc import Sequence

from ruff import find_ruff_bin  # type: ignore[import-untyped]

from task_builder.build.generators.base import RejectedError
from task_builder.build.generators.harmless.modules import MODULE, Module, Rewrite

Findings = Counter[tuple[str, str]]
"""By scope and code."""


def _ruff(module: Module, text: str, *arguments: str, line_length: int = 0) -> str:
    """With the graders' settings. ruff runs none of the code."""
    command = [find_ruff_bin(), *arguments, "--isolated", "--no-cache", "--preview"]
    command += ["--target-version=py311", f"--line-length={line_length or module.line_length}"]
    command += ["--config=lint.explicit-preview-rules = true"]
    result = subprocess.run(
        [*command, f"--stdin-filename=/{module.path}", "-"],
        input=text.encode(),
        capture_output=True,
        env={**os.environ, "RAYON_NUM_THREADS": "1"},
    )
    if result.returncode:
        raise RejectedError("ruff fails on the file", result.stderr.decode(errors="replace")[:200])
    return result.stdout.decode()


def _check(
    module: Module, text: str, select: Sequence[str], *options: str, line_length: int = 0
) -> str:
    rules = f"--select={','.join(select)}"
    return _ruff(
        module,
        text,
        "check",
        "--ignore-noqa",
        "--exit-zero",
        rules,
        *options,
        line_length=line_length,
    )


def reported(module: Module, text: str, select: Sequence[str]) -> list[tuple[int, str]]:
    """Each finding's line and code, if the module had this text."""
    report = json.loads(_check(module, text, select, "--output-format=json"))
    return [(item["location"]["row"], item["code"]) for item in report]


def fixed(module: Module, text: str, select: Sequence[str], line_length: int = 0) -> str:
    return _check(module, text, select, "--fix-only", "--unsafe-fixes", line_length=line_length)


def formatted(module: Module, text: str) -> str:
    return _ruff(module, text, "format")


def _findings(rewrite: Rewrite, select: Sequence[str]) -> Findings:
    scopes: dict[int, str] = {}
    for found in rewrite.module.all_definitions:  # A class comes before its methods.
        scopes |= dict.fromkeys(rewrite.lines_of(found), found.scope)
    report = reported(rewrite.module, rewrite.text, select)
    return Counter((scopes.get(line, MODULE), code) for line, code in report)


@functools.lru_cache(maxsize=1024)
def own_findings(module: Module, select: tuple[str, ...]) -> Findings:
    return _findings(Rewrite(module, {}), select)


def planted_findings(rewrite: Rewrite, select: tuple[str, ...]) -> Findings:
    """Those of a code that their function had none of, so that the original clears them all."""
    before, after = own_findings(rewrite.module, select), _findings(rewrite, select)
    if lost := before - after:
        # Restoring the original would bring these back, as new findings.
        raise RejectedError("planting removed one of the file's own findings", str(lost))
    return Counter({place: count for place, count in after.items() if place not in before})


def as_targets(path: str, targets: Findings) -> list[dict[str, str]]:
    return [{"path": path, "code": code, "scope": scope} for scope, code in targets]


def by_scope(targets: Findings) -> dict[str, list[str]]:
    """Each scope's codes, in the order of the file."""
    codes: dict[str, list[str]] = {}
    for scope, code in targets:
        codes.setdefault(scope, []).append(code)
    return codes


def command_for(module: Module, targets: Findings) -> str:
    codes = sorted({code for _, code in targets})
    length = f" --line-length {module.line_length}" if "E501" in codes else ""
    options = f"--isolated --preview --ignore-noqa{length} --select {','.join(codes)}"
    return f"ruff check {options} {module.path}"
