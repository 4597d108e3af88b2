"""Where a runtime is put together, one layer at a time. A layer is made once, and then shared."""

from __future__ import annotations

import hashlib
import json
import os
import stat
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from runtimes import oci
from runtimes.extraction import extract, remove, resolve
from runtimes.store import Store, locked
from task_builder.runtimes import layers
from task_builder.runtimes.jail import jail_owner, run_jailed
from whetstone.errors import InvalidRequestError

FORMAT = 1
"""Part of every key. Raise it when a step makes something else of the same inputs."""
RECORDS = "layers"

Say = Callable[[str], None]


class Outcome(BaseModel):
    """What one step adds to a runtime."""

    blobs: list[oci.Descriptor] = []
    diff_ids: list[str] = []
    marks: list[str] = []
    """What else decides the steps above it."""
    env: dict[str, str] = {}
    versions: dict[str, str] = {}
    installed: list[str] = []
    python: str = ""
    workdir: str = ""
    notes: list[str] = []


@dataclass(frozen=True)
class Step:
    title: str
    inputs: object
    """With the layers below, all that decides the outcome. It must be plain data."""
    make: Callable[[Workshop, Outcome], None]
    stands_alone: bool = False
    """It only adds files, so it starts in an empty folder and suits any layers below."""
    mtime: int = layers.MTIME


def key_of(*inputs: object) -> str:
    text = json.dumps([FORMAT, *inputs], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()


@dataclass
class Workshop:
    store: Store
    scratch: Path
    say: Say
    fresh: bool = False
    done: Outcome = field(default_factory=Outcome)
    _alone: bool = False
    _extracted: int = 0
    _before: layers.Listing | None = None

    def take(self, step: Step) -> None:
        below = [] if step.stands_alone else self.done.diff_ids + self.done.marks
        key = key_of(step.title, step.inputs, below)
        record = self.store.folder / RECORDS / f"{key}.json"
        record.parent.mkdir(0o755, exist_ok=True)
        with locked(record):
            outcome = None if self.fresh else self._recorded(record)
            if outcome is None:
                self.say(f"Building {step.title}")
                outcome = self._make(step)
                record.write_text(outcome.model_dump_json())
        for name, value in outcome:
            so_far = getattr(self.done, name)
            if isinstance(value, str):
                setattr(self.done, name, value or so_far)
            else:
                setattr(
                    self.done, name, so_far | value if isinstance(value, dict) else so_far + value
                )

    def _recorded(self, record: Path) -> Outcome | None:
        try:
            outcome = Outcome.model_validate_json(record.read_bytes())
        except ValidationError:
            return None  # Never made, or cut off.
        return outcome if all(map(self.store.has, outcome.blobs)) else None

    def _make(self, step: Step) -> Outcome:
        self._alone, self._before = step.stands_alone, None
        step.make(self, outcome := Outcome())
        if self._before is not None:
            self.settle(step.mtime)
            if layer := layers.write_layer(self.store, self.root, self._before, step.mtime):
                outcome.blobs.append(layer[0])
                outcome.diff_ids.append(layer[1])
                self._extracted += not step.stands_alone
        remove(self.scratch / "alone")
        return outcome

    @property
    def root(self) -> Path:
        """The runtime's files so far. What a step changes in them is its layer."""
        root = self.scratch / ("alone" if self._alone else "root")
        if self._before is None:
            root.mkdir(exist_ok=True)
            if not self._alone:
                extract(self.store, self.done.blobs[self._extracted :], root)
                self._extracted = len(self.done.blobs)
            root.chmod(0o755)
            self._before = layers.listing(root)
        return root

    def path(self, inside: str) -> Path:
        """On the host. Links on the way are followed within the runtime, but not a last one."""
        folder, name = os.path.split(inside)
        return Path(resolve(self.root, folder), name)

    def write(self, inside: str, text: str, mode: int = 0o644) -> None:
        remove(path := self.path(inside))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(mode)

    def folder(self, name: str) -> Path:
        """An empty one, outside the runtime."""
        remove(folder := self.scratch / name)
        folder.mkdir()
        return folder

    def settle(self, mtime: int = layers.MTIME) -> None:
        """Gives the step's files the times and modes that its layer will."""
        root = self.root
        for path, status in layers.changed(self._before or {}, layers.listing(root)).items():
            if not stat.S_ISLNK(status.st_mode):
                os.chmod(root / path, layers.usual_mode(status))
            os.utime(root / path, (mtime, mtime), follow_symlinks=False)

    def jailed(
        self,
        purpose: str,
        argv: Sequence[str],
        env: Mapping[str, str] | None = None,
        writable: Mapping[str, Path] | None = None,
        **options: Any,
    ) -> str:
        """Only a trusted program may be given a part of the runtime as `writable`."""
        self.settle()
        for folder in (writable or {}).values():
            for path in ["", *layers.listing(folder)]:
                os.lchown(folder / path, *jail_owner())
        variables = {**self.done.env, **(env or {})}
        return run_jailed(purpose, argv, self.root, variables, writable=writable, **options)


def download(
    argv: Sequence[str | Path], cwd: Path, env: Mapping[str, str] | None = None, stdin: str = ""
) -> subprocess.CompletedProcess[str]:
    """Runs an installer on the host, where the network is. It must run no package's code."""
    return subprocess.run(
        argv,
        cwd=cwd,
        env={**os.environ, "NO_COLOR": "1", **(env or {})},
        input=stdin,
        capture_output=True,
        errors="replace",
        umask=0o022,
    )


def output_of(done: subprocess.CompletedProcess[str], failure: str) -> str:
    if done.returncode:
        raise InvalidRequestError(f"{failure}:\n{done.stderr.strip()[-1500:]}")
    return done.stdout
