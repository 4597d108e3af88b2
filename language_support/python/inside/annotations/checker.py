"""Runs ty on the workspace, with none of the project's own settings."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ..workspace import ROOT

_SETTINGS = Path("/tmp/ty.toml")


class Complaint(NamedTuple):
    path: str
    line: int
    start: int
    end: int
    rule: str
    message: str


def complaints(paths: Iterable[str], python_path: Sequence[str]) -> list[Complaint]:
    roots = [os.path.normpath(ROOT + path) for path in python_path] + ["/dependencies"]
    found = json.dumps(list(filter(os.path.isdir, dict.fromkeys(roots))), ensure_ascii=False)
    _SETTINGS.write_text(f'[environment]\npython-version = "3.11"\nextra-paths = {found}\n')
    command = ["ty", "check", f"--config-file={_SETTINGS}", "--python=/runtime", "--exit-zero"]
    command += ["--output-format=sarif", "--no-respect-ignore-files", "--"]
    run = subprocess.run(
        [*command, *(ROOT + path for path in paths)],
        capture_output=True,
        env={**os.environ, "TY_MAX_PARALLELISM": "1"},
    )
    if run.returncode:
        raise RuntimeError(f"ty: {run.stderr.decode(errors='replace') or run.returncode}")
    results = json.loads(run.stdout)["runs"][0]["results"]
    return [
        Complaint(
            unquote(place["artifactLocation"]["uri"]).removeprefix(f"file://{ROOT}"),
            region["startLine"],
            region["startColumn"] - 1,
            region["endColumn"] - 1,
            result["ruleId"],
            result["message"]["text"][:200],
        )
        for result in results
        for place in (where["physicalLocation"] for where in result.get("locations", ())[:1])
        if (region := place.get("region"))
    ]
