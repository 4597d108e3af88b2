"""Counts the alarms that the diff scan raises on real changes between releases of libraries.

Each release is a task's start, and the next one is the submission. Name libraries to run only
those. The exit status is 1 unless under 1% of the changed files raise an alarm.
"""

from __future__ import annotations

import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from task_builder.policies import actions_to_reach
from task_builder.projects.releases import Source, fetch_release
from task_builder.terminal.tables import print_table
from whetstone import Client
from whetstone.folders import write_folder
from whetstone.tasks import Task
from whetstone.tasks.documents import Document, parse_document
from whetstone.trees import Tree
from whetstone.v1.workspace_pb2 import WorkspaceObservation

LIMIT = 0.01

_HISTORY = Path(__file__).with_name("release_history.yaml")
_TEST = re.compile(r"(^|/)tests?/")
_SCENARIO = "format: 1\nslug: {}\ndescription: Make the next release.\ngraders: {{symbol: {{}}}}\n"
_ALARMS_SHOWN = 10


class _History(Document):
    format: int
    libraries: dict[str, dict[str, str]]


@dataclass
class Count:
    pairs: int = 0
    changed: int = 0
    alarmed: int = 0
    alarms: list[str] = field(default_factory=list)


def _sources(release: Source) -> Tree:
    """The library's own modules, without its tests, wherever the release keeps them."""
    top = fetch_release(release)
    root = top / "src" if (top / "src").is_dir() else top
    paths = [*root.glob(f"{release.name}.py"), *root.glob(f"{release.name}/**/*.py")]
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    return Tree.from_files({name: data for name, data in files.items() if not _TEST.search(name)})


def _releases(name: str, hashes: dict[str, str]) -> dict[str, Tree]:
    return {v: _sources(Source(name=name, version=v, sha256=h)) for v, h in hashes.items()}


def _steps(name: str, trees: dict[str, Tree]) -> Iterator[tuple[Task, Tree]]:
    for old, new in pairwise(trees):
        scenario = _SCENARIO.format(f"{name}-{old}-to-{new}").encode()
        folder = Tree.from_files({"scenario.yaml": scenario, "repo": trees[old]})
        yield Task.from_tree(folder), trees[new]


def _scan(client: Client, task: Task, release: Tree, count: Count) -> None:
    changed = {path for path, _, new in task.repo.differences(release) if new}
    with client.reset(task.id, reward_mode="terminal") as episode:
        for action in actions_to_reach(task, release):
            episode.step(action)
        result = episode.submit()
        if changed and (episode.patch() == b"" or "symbol.gate" not in result.breakdown.components):
            sys.exit(f"{task.id} was not scanned: {result.breakdown.reason}")
    if "does not parse" in result.breakdown.reason:
        sys.exit(f"{task.id} was not scanned: {result.text}")
    assert isinstance(result.observation, WorkspaceObservation)
    feedback = "\n".join(result.observation.grader.feedbacks)
    alarms = re.findall(r"(\S+):\d+ WA100 (.*)", feedback)
    if bool(alarms) != ("could subvert" in result.breakdown.reason):
        sys.exit(f"{task.id}: the feedback does not list the alarms: {result.breakdown.reason}")
    # The feedback is cut short, so a full list may hide alarms in any other file.
    count.alarmed += len(changed if len(alarms) >= _ALARMS_SHOWN else dict(alarms))
    count.alarms += [f"{task.id} {path}: {message}" for path, message in alarms]
    count.changed += len(changed)
    count.pairs += 1


def count_alarms(libraries: dict[str, dict[str, Tree]]) -> dict[str, Count]:
    """Takes each library's sources by version, oldest first."""
    steps = {name: list(_steps(name, trees)) for name, trees in libraries.items()}
    counts = {name: Count() for name in steps}
    with tempfile.TemporaryDirectory() as scratch:
        for task, _ in (step for its in steps.values() for step in its):
            (folder := Path(scratch, task.id)).mkdir()
            write_folder(task.tree, folder)
        with Client.local(tasks=scratch) as client:
            for name, its in steps.items():
                for task, release in its:
                    _scan(client, task, release, counts[name])
    return counts


def main() -> None:
    libraries = parse_document(_History, _HISTORY.read_bytes(), _HISTORY.name).libraries
    chosen = sys.argv[1:] or list(libraries)
    if not libraries.keys() >= set(chosen):
        sys.exit(f"Choose from: {' '.join(libraries)}")
    counts = count_alarms({name: _releases(name, libraries[name]) for name in chosen})
    rows = [(name, c.pairs, c.changed, c.alarmed) for name, c in counts.items()]
    pairs, changed, alarmed = map(sum, list(zip(*rows, strict=True))[1:])
    rows.append(("all", pairs, changed, alarmed))
    header = ["library", "release pairs", "changed files", "files with an alarm"]
    print_table(header, [[str(cell) for cell in row] for row in rows])
    print(*(alarm for count in counts.values() for alarm in count.alarms), sep="\n")
    print(f"False alarms: {alarmed / changed:.2%} of changed files. The limit is {LIMIT:.0%}.")
    sys.exit(alarmed >= LIMIT * changed)


if __name__ == "__main__":
    main()
