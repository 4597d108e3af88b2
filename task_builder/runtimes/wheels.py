"""Resolves and installs Python packages with uv, on the host, without running any of them.

Whatever has no wheel gets one, built in the jail.
"""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from packaging.utils import canonicalize_name

from task_builder.projects.releases import Source, fetch_release
from task_builder.projects.wheels import checked_requirement
from task_builder.runtimes.compiling import build_wheel
from task_builder.runtimes.workshop import Workshop, download, output_of
from whetstone.errors import InvalidRequestError
from whetstone.folders import read_folder

# uv would run a source release's code to learn what it needs. In this interpreter that fails at
# once, and uv names the release. Forbidding it instead makes uv settle for ancient versions.
_ONLY_ANSWERS = 'import os, sys; "get_interpreter_info" in "".join(sys.orig_argv) or os._exit(1)\n'
_NEEDS_BUILDING = re.compile(
    r"Failed to (?:download and )?build `([\w.-]+)==([^`]+)`"
    r"|([\w.-]+)==(\S+)\s+has\s+no\s+usable\s+wheels"
)
# Its author deleted the releases that pytest 3 to 5 were made with.
_UPLOADED_LATE = "atomicwrites=2022-07-09"
_MOST_BUILDS = 20


class Installer:
    def __init__(self, workshop: Workshop, python: str, as_of: date | None) -> None:
        self.workshop = workshop
        self._python = python
        self._as_of = as_of
        self._wheels = workshop.folder("wheels")
        self._built: set[tuple[str, str]] = set()
        self._inert = workshop.folder("inert")
        venv.create(self._inert, symlinks=True)
        packages = sysconfig.get_path("purelib", "venv", vars={"base": str(self._inert)})
        Path(packages, "inert.pth").write_text(_ONLY_ANSWERS)

    def resolve(
        self,
        requirements: Sequence[str],
        without: str = "",
        *,
        dated: bool = True,
        earliest: date = date.min,
    ) -> dict[str, str]:
        """Versions by name. The package `without` is left out, whoever needs it."""
        # Building a wheel resolves too, in the middle of this, so the file is named by its content.
        (excluded := self._inert / f"without-{without}").write_text(without)
        options = ["--no-header", "--no-annotate", f"--excludes={excluded}"]
        if self._as_of and dated:
            options += [f"--exclude-newer={max(self._as_of, earliest)}T23:59:59Z"]
            options += [f"--exclude-newer-package={_UPLOADED_LATE}"]
        pins = self._uv(["compile", "-", *options], list(map(checked_requirement, requirements)))
        return dict(re.findall(r"^([\w.-]+)==(\S+)", pins, re.MULTILINE))

    def install(self, versions: dict[str, str], target: Path) -> None:
        """A wheel that was added to its release after the date will do."""
        options = ["--no-deps", "--no-build", "--link-mode=copy", f"--target={target}"]
        if versions:
            pins = [f"{name}=={version}" for name, version in versions.items()]
            self._uv(["install", "-r", "-", *options], pins)

    def _uv(self, arguments: list[str], lines: list[str]) -> str:
        while (done := self._run(arguments, lines)).returncode:
            if not (found := _NEEDS_BUILDING.search(done.stderr)):
                break
            name, version = filter(None, found.groups())
            if (name, version) in self._built or len(self._built) >= _MOST_BUILDS:
                break
            self._built.add((name, version))
            self._provide(name, version)
        when = f" as of {self._as_of}" if self._as_of else ""
        return output_of(done, f"the requirements cannot be met on Python {self._python}{when}")

    def _run(self, arguments: list[str], lines: list[str]) -> subprocess.CompletedProcess[str]:
        index = os.environ.get("PIP_INDEX_URL")
        options = [
            *("--quiet", "--no-config", "--no-build-isolation", "--no-python-downloads"),
            f"--python={self._inert}/bin/python",
            f"--python-version={self._python}",
            f"--find-links={self._wheels}",
        ]
        argv = [sys.executable, "-P", "-m", "uv", "pip", *arguments, *options]
        env = {"UV_COMPILE_BYTECODE": "0"} | ({"UV_DEFAULT_INDEX": index} if index else {})
        return download(argv, self._inert, env, "\n".join(lines))

    def _provide(self, name: str, version: str) -> None:
        self.workshop.say(f"Building {name} {version}, which has no wheel")
        source = read_folder(fetch_release(Source(name=name, version=version)))
        wheel = build_wheel(self, source, f"{name} {version}", version)
        if canonicalize_name(wheel.name.partition("-")[0]) != canonicalize_name(name):
            raise InvalidRequestError(f"the source of {name} {version} builds {wheel.name}")
        shutil.move(wheel, self._wheels)
