"""Asks ruff what a planted file has that its original lacks, and how much of that it can fix."""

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

_LEAST_LEFT_BY_RUFF = 1 / 3


def _ruff(rewrite: Rewrite, select: Sequence[str], *, fix: bool = False) -> list[tuple[int, str]]:
    """Each finding's line and code, with the graders' settings. ruff runs none of the code."""
    module = rewrite.module
    command = [find_ruff_bin(), "check", "--isolated", "--no-cache", "--preview", "--ignore-noqa"]
    command += ["--exit-zero", "--output-format=json", "--target-version=py311"]
    command += [f"--select={','.join(select)}", f"--line-length={module.line_length}"]
    command += ["--config=lint.explicit-preview-rules = true"]
    command += ["--config=lint.pydocstyle.convention = 'google'"]
    command += ["--fix", "--unsafe-fixes"] if fix else []
    result = subprocess.run(
        [*command, f"--stdin-filename=/{module.path}", "-"],
        input=rewrite.text.encode(),
        capture_output=True,
        env={**os.environ, "RAYON_NUM_THREADS": "1"},
    )
    try:
        # When it fixes, the code takes stdout, and the report follows any warnings on stderr.
        report = result.stderr[result.stderr.rfind(b"\n[") + 1 :] if fix else result.stdout
        return [(item["location"]["row"], item["code"]) for item in json.loads(report)]
    except ValueError:
        detail = result.stderr.decode(errors="replace")[:200]
        raise RejectedError("ruff fails on the file", detail) from None


def _findings(rewrite: Rewrite, select: Sequence[str]) -> Findings:
    scopes: dict[int, str] = {}
    for found in rewrite.module.all_definitions:  # A class comes before its methods.
        scopes |= dict.fromkeys(rewrite.lines_of(found), found.scope)
    return Counter((scopes.get(line, MODULE), code) for line, code in _ruff(rewrite, select))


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


def check_work_is_left(rewrite: Rewrite, select: tuple[str, ...], targets: Findings) -> None:
    """Rejects a task that `ruff --fix`, unsafe fixes included, would all but solve."""
    if targets.total() < 2:
        raise RejectedError("too little could be planted")
    wanted = Counter(code for _, code in targets.elements())
    own = Counter(code for _, code in own_findings(rewrite.module, select).elements())
    unfixed = Counter(code for _, code in _ruff(rewrite, sorted(wanted), fix=True))
    if ((unfixed - own) & wanted).total() < _LEAST_LEFT_BY_RUFF * targets.total():
        raise RejectedError("`ruff --fix` does most of the work")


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
