"""A whole import: each task of a file or folder is played, and the sound ones go into a pack."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ValidationError

from task_builder.build.services import Services
from task_builder.exchange.inward import harbor, rows
from task_builder.exchange.inward.drafting import Means
from task_builder.exchange.inward.places import Clones, Images
from task_builder.exchange.inward.repairs import Imported, import_row
from task_builder.exchange.inward.rows import Row
from task_builder.exchange.printing import one_line
from task_builder.importing.target import Target
from task_builder.mining.rejection import RejectedError
from whetstone.errors import CallerError, InvalidRequestError
from whetstone.folders import LITTER
from whetstone.grading import ToolError
from whetstone.predictions import imported_task_id
from whetstone.tasks.documents import problems_in

_NAMES_SHOWN = 5
_HELD_OUT = ("test", "dev", "validation", "eval")

Entry = Row | Path | str
"""A row, a Harbor task's folder, or what is wrong with one."""


@dataclass(frozen=True)
class Plan:
    source: Path
    out: Path
    name: str | None = None
    repos: Sequence[Path] = ()
    image: str = ""
    uses_images: bool = True
    only: Sequence[str] = ()
    split: str = ""


class SetImport:
    """Making one reads the whole source, so that a bad file is refused before any work."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._target = Target(plan.source, plan.out, plan.name or plan.source.resolve().stem)
        self._clones = Clones(plan.repos)
        self._total = sum(1 for _ in self._chosen())
        if not self._total:
            matching = " that --only matches" if plan.only else ""
            raise InvalidRequestError(f"{plan.source} holds no tasks{matching}")

    def run(self, services: Services) -> bool:
        """Whether every one became a task."""
        plan, kept = self._plan, 0
        folder = plan.source if plan.source.is_dir() else plan.source.parent
        with TemporaryDirectory(prefix="whetstone-") as scratch, self._target.filling() as pack:
            images = Images(Path(scratch))
            means = Means(
                services, images, self._clones, folder, plan.image, plan.uses_images, _say
            )
            for place, entry in self._chosen():
                outcome = entry if isinstance(entry, str) else self._tried(entry, means)
                if isinstance(outcome, str):
                    print(one_line(f"{place}: {outcome}"), flush=True)
                    continue
                pack.add([outcome.task])
                kept += 1
                _report(place, outcome)
        where = f" into {self._target.path}" if kept else ""
        print(f"Imported {kept} of {self._total} tasks{where}.")
        return kept == self._total

    def _chosen(self) -> Iterator[tuple[str, Entry]]:
        first_use: dict[str, str] = {}
        for place, entry in _entries(self._plan.source):
            name = "" if isinstance(entry, str) else _id_of(entry)
            if self._plan.only and not any(fnmatchcase(name, form) for form in self._plan.only):
                continue
            if isinstance(entry, str):
                yield place, entry
            elif first_use.setdefault(name, place) != place:
                yield place, f"{first_use[name]} has the same id, {name}"
            elif not re.fullmatch(r"\w[\w.-]*", name):
                yield place, f"its id, {name!r}, may hold only letters, digits and _.-"
            else:
                yield place if place.endswith(name) else f"{place}, {name}", entry

    def _tried(self, entry: Row | Path, means: Means) -> Imported | str:
        slug = imported_task_id(self._target.name, _id_of(entry))
        is_held_out = isinstance(entry, Row) and entry.split.lower() in _HELD_OUT
        split = self._plan.split or ("eval" if is_held_out else "train")
        try:
            if isinstance(entry, Row):
                return import_row(entry, slug, split, means)
            return harbor.import_harbor_task(entry, slug, split, means)
        except RejectedError as error:
            return ": ".join(filter(None, [error.reason, error.detail.strip()]))
        except ValidationError as error:
            return problems_in(error)
        except (CallerError, ToolError, UnicodeError) as error:
            return str(error)


def _id_of(entry: Row | Path) -> str:
    return entry.instance_id if isinstance(entry, Row) else entry.name


def _entries(source: Path) -> Iterator[tuple[str, Entry]]:
    if not source.is_dir():
        yield from rows.rows_in_file(source)
        return
    top = source.resolve()
    for parent, folders, names in os.walk(top):
        folder = Path(parent)
        place = str(folder.relative_to(top)) if folder != top else top.name
        folders[:] = sorted(name for name in folders if name not in LITTER)
        if harbor.FOLDER_MARK in names or rows.FOLDER_MARK in names:
            folders.clear()
            yield place, folder if harbor.FOLDER_MARK in names else rows.row_in_folder(folder)
        for name in sorted(name for name in names if name.endswith(".parquet") and name[0] != "."):
            yield from ((f"{name} {row}", entry) for row, entry in rows.rows_in_file(folder / name))


def _report(place: str, imported: Imported) -> None:
    tests = imported.task.scenario.tests
    counts = f"{len(tests.must_mend):,} to mend and {len(tests.must_keep or ()):,} to keep"
    print(one_line(f"{place}: kept, with tests: {counts}"), flush=True)
    for reason, names in imported.dropped.items():
        shown = ", ".join(map(repr, names[:_NAMES_SHOWN])) + ", ..." * (len(names) > _NAMES_SHOWN)
        print(" ", one_line(f"dropped {len(names):,} as {reason}: {shown}"), flush=True)


def _say(line: str) -> None:
    print(" ", one_line(line), file=sys.stderr, flush=True)
