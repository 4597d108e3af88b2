"""A whole export. Its folder appears once it is complete."""

from __future__ import annotations

import json
import platform
import sys
from collections.abc import Iterable
from functools import partial
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from runtimes.extraction import remove
from task_builder.build.services import Services
from task_builder.exchange.outward import formats
from task_builder.exchange.outward.environments import Environments
from task_builder.exchange.outward.verifier import proven_verifier
from task_builder.exchange.printing import one_line
from task_builder.runtimes.building import build_runtime
from whetstone.errors import CallerError, InvalidRequestError
from whetstone.folders import write_folder
from whetstone.grading import ToolError
from whetstone.predictions import instance_id_of
from whetstone.tasks import Task
from whetstone.tasks.runtime import Recipe, RuntimeLock
from whetstone.tasks.writing import dump_document

ROWS = "rows.jsonl"


class Export:
    def __init__(self, out: Path, *, as_harbor: bool) -> None:
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise InvalidRequestError(f"--out: {out} exists already. Name a new or empty folder.")
        self._out, self._as_harbor = out.resolve(), as_harbor
        self._written: dict[str, str] = {}
        """By instance id, the task's."""
        self._splits: set[str] = set()

    def run(self, tasks: Iterable[Task], services: Services) -> bool:
        """Whether there were repairs, and all were written. Other kinds are passed over."""
        repairs = others = 0
        self._out.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".unfinished-", dir=self._out.parent) as scratch:
            folder, environments = Path(scratch, "tasks"), Environments(Path(scratch))
            for task in tasks:
                if task.scenario.kind != "repair":
                    others += 1
                    continue
                repairs += 1
                try:
                    self._write(task, folder, environments, services)
                except (CallerError, ToolError) as error:
                    print(one_line(f"{task.id}: {error}"), flush=True)
                else:
                    print(f"{task.id}: written", flush=True)
            if self._splits:
                config = {"datasets": [formats.DATASET], "splits": sorted(self._splits)}
                (folder / "sweb.yaml").write_bytes(dump_document(config))
            if self._written:
                folder.replace(self._out)
        where = f" to {self._out}" if self._written else ""
        rest = f" Passed over, as they are not repairs: {others:,}." if others else ""
        print(f"Exported {len(self._written):,} of {repairs:,} repairs{where}.{rest}")
        return 0 < repairs == len(self._written)

    def _write(self, task: Task, top: Path, environments: Environments, services: Services) -> None:
        name = instance_id_of(task.id)
        if name in self._written:
            raise InvalidRequestError(f"{self._written[name]} is exported as {name} already")
        if not name.strip("."):
            raise InvalidRequestError("its id cannot name a folder")
        if task.solution is None:
            raise InvalidRequestError("it has no solution/")
        if task.scenario.tests.report:
            raise InvalidRequestError("an exported verifier cannot read its `tests.report`")
        runtime = task.runtime or _like_the_servers(task)
        environments.check(runtime)
        verifier = proven_verifier(task, runtime, services)
        row = None if self._as_harbor else formats.swebench_row(task, runtime.workdir, verifier)
        folder = top / "tasks" / name if row else top / name
        try:
            if row:
                write_folder(formats.swebench_files(row), folder)
            else:
                write_folder(formats.harbor_files(task, runtime.workdir, verifier), folder)
            environments.write(task, runtime, folder if row else folder / "environment")
        except CallerError:
            remove(folder)
            raise
        if row:
            with (top / ROWS).open("a") as rows:
                print(json.dumps(row), file=rows)
            self._splits.add(row["split"])
        self._written[name] = task.id


def _like_the_servers(task: Task) -> RuntimeLock:
    """For a task that runs on the server's own Python, which an image cannot carry."""
    python = "{}.{}".format(*platform.python_version_tuple())
    recipe = Recipe(python=python, requirements=(f"pytest=={metadata.version('pytest')}",))
    return build_runtime(recipe, task.repo, say=partial(print, " ", file=sys.stderr, flush=True))
