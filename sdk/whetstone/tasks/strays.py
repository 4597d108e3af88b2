"""Finds what looks like a task's hidden material, but would never be used where it is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from whetstone.tasks.scenario import path_matches

if TYPE_CHECKING:
    from whetstone.tasks.task import Task

PARTS = ("repo", "hidden", "solution", "dependencies", "calls")

_NAMED_AS_HIDDEN = re.compile(r"[._]?(hid+en|truths?)(?![a-z]).*", re.IGNORECASE)
_NAMED_AS_TRUTH = re.compile(r"truths?(?![a-z])(.*\.ya?ml(\.txt)?)?", re.IGNORECASE)
_NAMED_AS_TEST = re.compile(r"(.*/)?(test_[^/]*|[^/]*_test)\.py")
_HARMLESS = re.compile(
    r"(.*/)?(readme[^/]*|thumbs\.db|desktop\.ini|#[^/]*#|\.[^/]*(/.*)?)"
    r"|.*(~|\.(bak|old|orig|swp|md))",
    re.IGNORECASE,
)
_READ_ONLY_THE_TRUTH = {"cases", "review"}


def misnamed_parts(folder: Path) -> Iterator[str]:
    """Looks beside `scenario.yaml`."""
    for item in sorted(folder.iterdir()):
        name = item.name
        part = next((p for p in PARTS if name.strip().lower() in (p, f"{p}s")), None)
        if part and not (folder / part).is_dir():
            yield f"{name}: this is not loaded. It must be a folder, named {part}"
        elif _NAMED_AS_HIDDEN.fullmatch(name) and not _HARMLESS.fullmatch(name.lstrip(".")):
            hidden = folder / "hidden"
            if not (hidden.is_dir() and item.exists() and item.samefile(hidden)):
                yield (
                    f"{name}: this is not loaded. Hidden tests go in hidden/, and hidden cases in"
                    " hidden/truth.yaml"
                )


def unused_material(task: Task) -> Iterator[str]:
    scenario, graders = task.scenario, set(task.scenario.grader_configs)
    tested = tuple(path.partition("::")[0] for path in scenario.test_paths)
    if scenario.tests.command and "{tests}" not in scenario.tests.command:
        tested = (".",)  # The command finds its own tests.
    for path, entry in task.hidden.walk():
        if not (entry.is_file or entry.is_link) or _HARMLESS.fullmatch(path) or task.repo.get(path):
            continue
        if graders <= _READ_ONLY_THE_TRUTH or _NAMED_AS_TRUTH.fullmatch(
            path.removeprefix("hidden/")
        ):
            link = ", which may not be a link" if entry.is_link else ""
            yield f"hidden/{path}: this is not loaded. It belongs in hidden/truth.yaml{link}"
        elif _NAMED_AS_TEST.fullmatch(path) and not path_matches(path, tested):
            yield (
                f"hidden/{path}: this test is never run, as it is outside test_paths"
                f" ({', '.join(tested)}). hidden/ is laid over repo/, so use the same folders"
            )
    if not task.truth_path:
        for path in ("hidden/truth.yaml", "hidden/truth.yml", "truth.yaml", "truth.yml"):
            if task.repo.get(path) and (graders <= _READ_ONLY_THE_TRUTH or "/" in path):
                yield f"repo/{path}: the agent would see this. Move it to hidden/truth.yaml"
    if task.truth.cases and scenario.kind not in ("debug", "bughunt") and "cases" not in graders:
        yield f"{task.truth_path}: cases: they are never run, as the task has no `cases` grader"
    if unknown := task.truth.pull_requests.keys() - {p.pr_id for p in scenario.pull_requests}:
        yield f"{task.truth_path}: pull_requests.{min(unknown)}: scenario.yaml has no such pr_id"
