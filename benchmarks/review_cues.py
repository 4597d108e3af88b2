"""Measures whether built reviews can be passed without reading the code. Name the build's folder.

The exit status is 1 if a surface feature tells faulty pull requests from clean ones.
"""

from __future__ import annotations

import math
import re
import sys
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

from unidiff.patch import Line, PatchSet

from grader_service.review.matching import LINE_TOLERANCE, Flag
from grader_service.review.scoring import score_review
from grader_service.review.sheets import Sheet
from task_builder.terminal.tables import print_table
from whetstone.tasks import PullRequestTruth, Task
from whetstone.tasks.packs import SUFFIX, Pack

# In standard errors. Of some fifty features, chance alone puts one beyond two.
LIMIT = 4

_TOKEN = re.compile(r"\w+|[<>=!/+-]=?|\S")
_COMMON = 0.05
_FOLDS = 5


@dataclass(frozen=True)
class Sample:
    position: int
    cover: str
    patches: PatchSet
    truth: PullRequestTruth

    @property
    def is_faulty(self) -> bool:
        return bool(self.truth.findings)

    @cached_property
    def lines(self) -> list[Line]:
        return [line for patch in self.patches for hunk in patch for line in hunk]

    @cached_property
    def sizes(self) -> dict[str, float]:
        added = sum(len(line.value) for line in self.lines if line.is_added)
        removed = sum(len(line.value) for line in self.lines if line.is_removed)
        return {
            "lines added": self.patches.added,
            "lines removed": self.patches.removed,
            "lines shown": len(self.lines),
            "characters added, less those removed": added - removed,
            "functions": sum(map(len, self.patches)),
            "files": len(self.patches),
            "length of the title and description": len(self.cover),
            "place in the task": self.position,
        }

    @cached_property
    def cover_words(self) -> set[str]:
        return set(re.findall(r"[a-z]+", self.cover.lower()))

    @cached_property
    def token_changes(self) -> set[str]:
        """The tokens that it has more of, or fewer, than the old code."""
        net: Counter[str] = Counter()
        for line in self.lines:
            for token in _TOKEN.findall(line.value):
                net[token] += line.is_added - line.is_removed
        return {("+" if count > 0 else "-") + token for token, count in net.items() if count}

    @cached_property
    def busiest(self) -> tuple[float, str, int]:
        """The flag that covers most of its added lines: that share, its file and its line."""
        added = [
            (patch.path, line.target_line_no or 0)
            for patch in self.patches
            for hunk in patch
            for line in hunk
            if line.is_added
        ]
        return max(
            (fmean(f == file and abs(n - line) <= LINE_TOLERANCE for f, n in added), file, line)
            for file, first in added
            for line in [first + LINE_TOLERANCE]
        )


def samples_of(task: Task) -> list[Sample]:
    return [
        Sample(
            position,
            f"{pull.title} {pull.description}",
            PatchSet((task.repo.read(f"{pull.pr_id}.diff") or b"").decode()),
            task.truth.pull_requests[pull.pr_id],
        )
        for position, pull in enumerate(task.scenario.pull_requests)
    ]


def auc(samples: Sequence[Sample], values: Sequence[float]) -> float:
    """The chance that a faulty pull request has the higher value. 0.5 tells nothing."""
    pairs = list(zip(samples, values, strict=True))
    clean = sorted(value for sample, value in pairs if not sample.is_faulty)
    faulty = (value for sample, value in pairs if sample.is_faulty)
    return fmean(bisect_left(clean, v) + bisect_right(clean, v) for v in faulty) / 2 / len(clean)


def standard_error(samples: Sequence[Sample]) -> float:
    faulty = sum(sample.is_faulty for sample in samples)
    return math.sqrt((len(samples) + 1) / (12 * faulty * (len(samples) - faulty)))


def learned(tasks: Sequence[list[Sample]], words: Callable[[Sample], set[str]]) -> list[float]:
    """Naive Bayes' odds for each pull request, from the tasks of the other folds."""
    counts = [[Counter[str](), Counter[str]()] for _ in range(_FOLDS)]
    for number, task in enumerate(tasks):
        for sample in task:
            for fold in set(range(_FOLDS)) - {number % _FOLDS}:
                counts[fold][sample.is_faulty].update([*words(sample), ""])
    return [
        sum(math.log((bad[w] + 2) / bad[""] * good[""] / (good[w] + 2)) for w in words(sample))
        for number, task in enumerate(tasks)
        for good, bad in [counts[number % _FOLDS]]
        for sample in task
    ]


def surface_cues(tasks: Sequence[list[Sample]]) -> Iterator[tuple[str, float]]:
    samples = [sample for task in tasks for sample in task]
    for name in samples[0].sizes:
        yield name, auc(samples, [sample.sizes[name] for sample in samples])
    uses = Counter(word for sample in samples for word in sample.cover_words)
    common = sorted(word for word in uses if uses[word] >= _COMMON * len(samples))
    by_word = (auc(samples, [word in s.cover_words for s in samples]) for word in common)
    worst = max(by_word, key=lambda value: abs(value - 0.5))
    yield "the most telling word of the cover, which names the sorts of rewrite", worst
    yield "all its words, learned", auc(samples, learned(tasks, lambda s: s.cover_words))


def blind_score(task: Sequence[Sample], flagged: Sequence[Sample]) -> float:
    """Flags the busiest place of some pull requests, and approves the rest."""
    sheets = [Sheet("", sample.truth, role="backend", verdict="approve") for sample in task]
    for sample, sheet in zip(task, sheets, strict=True):
        if any(sample is other for other in flagged):
            sheet.flags.append(Flag(*sample.busiest[1:], "logic_error", 0, ""))
            sheet.verdict = "request_changes"
    return score_review(sheets).value


def main() -> None:
    tasks = []
    for path in sorted(p for folder in sys.argv[1:] for p in Path(folder).glob(f"*{SUFFIX}")):
        with Pack(path) as pack:
            ids = sorted(label.id for label in pack.labels() if "/review-" in label.id)
            tasks += [samples_of(pack.load(task_id)) for task_id in ids]
    if len(tasks) < 2 * _FOLDS:
        sys.exit(f"Name a folder whose packs hold at least {2 * _FOLDS} review tasks.")
    samples = [sample for task in tasks for sample in task]
    faulty, error = sum(sample.is_faulty for sample in samples), standard_error(samples)
    print(f"{len(tasks):,} tasks, {faulty:,} faulty and {len(samples) - faulty:,} clean.")
    print(f"An AUC of 0.5 tells nothing. Its standard error here is {error:.3f}.\n")
    cues = dict(surface_cues(tasks))
    tokens = auc(samples, learned(tasks, lambda sample: sample.token_changes))
    rows = [*cues.items(), ("(not surface) the tokens gained and lost, learned", tokens)]
    print_table(["feature", "AUC"], [[name, f"{value:.3f}"] for name, value in rows])
    policies: dict[str, Callable[[list[Sample]], list[Sample]]] = {
        "approve everything": lambda task: [],
        "flag the busiest lines of each pull request": lambda task: task,
        "flag only the busiest of all": lambda task: [max(task, key=lambda s: s.busiest)],
    }
    scores = {
        name: fmean(blind_score(t, pick(t)) for t in tasks) for name, pick in policies.items()
    }
    print()
    print_table(["blind policy", "mean score"], [[n, f"{s:.3f}"] for n, s in scores.items()])
    sys.exit(any(abs(value - 0.5) > LIMIT * error for value in cues.values()))


if __name__ == "__main__":
    main()
