"""A solver that tests the split: it knows only what the training tasks show."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher

from task_builder.audit.shortcut import WORKSPACES, DoesNotApply
from task_builder.panel.solver import TASKS_SEEN_OF_A_SOURCE, Answer, Bench, solver
from whetstone.tasks import PROGRAM, Task

_LEAST_SHARED = 0.5
_MOST_TRIED_ALONE = 5
_BODY = rb".*\n(?:(?:[ \t)].*|\r?)\n)*(?<!\n\n)"


@solver(across_tasks=True)
def paste_from_training(bench: Bench) -> Answer:
    """Pastes each file as most training tasks, or their dependencies, show it."""
    repo = bench.task.repo
    if bench.task.scenario.kind == "debug":
        return _with_functions_pasted(bench)
    shown: dict[str, Counter[bytes]] = defaultdict(Counter)
    for name, data in _files_of(bench.training()):
        shown[name][data] += 1
    pasted: dict[str, bytes] = {}
    for path in bench.scene.sources:
        own = repo.read(path) or b""
        namesakes = shown[posixpath.basename(path)]
        usual = _voted(own, {data: n for data, n in namesakes.items() if _is_a_version(data, own)})
        pasted |= {path: usual} if usual != own else {}
    if not pasted:
        raise DoesNotApply("no training task shows another version of its files")
    # Another release of the project may differ in files that the task is not about.
    alone = [{path: pasted[path]} for path in list(pasted)[:_MOST_TRIED_ALONE]]
    answers = dict.fromkeys(repo.changed(files) for files in (pasted, *alone))
    return max(answers, key=lambda files: bench.step(files).score.value)


def _with_functions_pasted(bench: Bench) -> Answer:
    """A debug task's functions are cut out of their files, so their `def` lines are matched."""
    program = bench.task.repo.read(PROGRAM) or b""
    texts = Counter(data for name, data in _files_of(bench.training()) if name.endswith(".py"))

    def usual(own: re.Match[bytes]) -> bytes:
        namesake, versions = re.compile(b"(?m)^" + re.escape(own[1]) + _BODY), Counter[bytes]()
        for data, count in texts.items():
            if own[1] in data and (found := namesake.search(data)):
                versions[found[0]] += count
        return _voted(own[0], versions)

    pasted = re.sub(rb"(?m)^(def .*)" + _BODY, usual, program)
    if pasted == program:
        raise DoesNotApply("no training task shows another version of its functions")
    return bench.task.repo.changed({PROGRAM: pasted})


def _files_of(tasks: Iterable[Task]) -> Iterator[tuple[str, bytes]]:
    """By name alone, since a project may be vendored under another path."""
    seen: Counter[str] = Counter()
    for task in tasks:
        source = task.id.rpartition("/")[0]
        if task.scenario.kind == "debug":
            yield PROGRAM, task.repo.read(PROGRAM) or b""
        elif task.scenario.kind in WORKSPACES and seen[source] < TASKS_SEEN_OF_A_SOURCE:
            seen[source] += 1
            for path, entry in (*task.repo.files(), *task.dependencies.files()):
                yield posixpath.basename(path), entry.node.data


def _voted(own: bytes, versions: Mapping[bytes, int]) -> bytes:
    """Each version has planted changes of its own, so the lines are voted on, and not the file."""
    lines, votes = own.splitlines(keepends=True), Counter[tuple[int, int, bytes]]()
    for data in versions.keys() - {own}:
        theirs = data.splitlines(keepends=True)
        for tag, start, end, first, last in SequenceMatcher(None, lines, theirs).get_opcodes():
            votes[start, end, b"".join(theirs[first:last])] += versions[data] * (tag != "equal")
    for (start, end, text), count in sorted(votes.items(), reverse=True):
        if 2 * count > sum(versions.values()):
            lines[start:end] = [text]
    return b"".join(lines)


def _is_a_version(one: bytes, other: bytes) -> bool:
    first, second = set(one.splitlines()), set(other.splitlines())
    return len(first & second) > _LEAST_SHARED * max(len(first), len(second))
