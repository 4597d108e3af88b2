"""Real commits as pull requests. A fault is planted where a test in the same diff notices it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import NamedTuple

from task_builder.build.generators.base import RejectedError
from task_builder.build.generators.review.checkouts import traced_at
from task_builder.build.generators.review.comparing import READINGS, Suspect, suspect_in
from task_builder.build.generators.review.history import sound_commits
from task_builder.build.generators.review.labels import LINES_OF_A_FLAG, Labelled, finding_of
from task_builder.build.generators.review.revisions import Revision
from task_builder.build.mutations.sites import Mutation, mutated, sorts_alike
from task_builder.build.preparation.project import History, Project
from task_builder.build.preparation.suite import Suite
from task_builder.checking.leaks import has_tell_tale_comment
from task_builder.mining import rejection
from task_builder.mining.commits.candidates import Candidate
from task_builder.mining.commits.roles import Role, role_of
from task_builder.mining.statements.prose import Censor, describe, telling_words
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Entry

DESCRIPTION = """\
These pull requests come from the history of {project}. Each stands alone, and shows its Python \
files only, with every function that it changes in full. Its tests are right, but have not been \
run. Flag an added line only if it makes the code fail those tests or do other than the pull \
request says, and approve a pull request with no such line. Matters of taste, and faults that the \
old code had too, are not findings."""

# A blind flag must mostly miss, so a task has this many places for each of its faults.
_PLACES_FOR_A_FAULT = 10
_LEAST_PULLS = 4
_MOST_FAULTS = 2
_PATIENCE = 60
_MOST_ROWS = 300
_MOST_FILE_BYTES = 250_000
_LEAST_WORDS = 2
_TITLE_CHARS = 120
_TRIES_IN_A_PLACE = 3
_EXPECTED_MS = 300


class Slip(NamedTuple):
    revision: Revision
    mutation: Mutation

    @property
    def line(self) -> str:
        """Without the slip."""
        return self.revision.new.split("\n")[self.mutation.line - 1]


@dataclass(frozen=True)
class Pull:
    commit: str
    cover: dict[str, str]
    revisions: list[Revision]
    slips: list[Slip]

    def diff(self, slip: Slip | None = None) -> str:
        return "".join(
            each.diff(slip.mutation if slip and slip.revision is each else None)
            for each in self.revisions
        )


@dataclass(frozen=True)
class Proven:
    """A pull request whose own tests pass here, and run the lines of its slips."""

    pull: Pull
    suite: Suite
    tests: list[str]
    places: list[list[Slip]]


def _pulls_of(history: History, chance: Random) -> Iterator[Pull]:
    """It runs no tests."""
    commits, authors = sound_commits(history.repository)
    # The newer a commit, the likelier its tests are to run on today's dependencies.
    ages = {commit.id: age * chance.uniform(1, 2) for age, commit in enumerate(commits, 10)}
    for commit in sorted(commits, key=lambda commit: ages[commit.id]):
        try:
            if pull := _pull_of(history, commit, authors):
                yield pull
        except (rejection.RejectedError, UnicodeDecodeError, RecursionError):
            continue


def _pull_of(history: History, commit: Candidate, authors: frozenset[str]) -> Pull | None:
    before, after = (history.repository.files(c) for c in (commit.base.id, commit.id))
    revisions = []
    for path, old, new in before.differences(after):
        if role_of(path) in (Role.SOURCE, Role.TEST, Role.RESOURCE):
            is_shown = path.endswith(".py") and not path_matches(path, history.exclude)
            if not (is_shown and new and len(new.node.data) <= _MOST_FILE_BYTES):
                return None
            revisions.append(Revision(path, _text(old), _text(new)))
    revisions = [revision for revision in revisions if revision.hunks]
    if sum(len(rows) for revision in revisions for rows in revision.hunks) > _MOST_ROWS:
        return None
    sources = [revision for revision in revisions if role_of(revision.path) is Role.SOURCE]
    words = describe(commit.change.messages, "", Censor(authors, "", ()))
    title, _, rest = words.partition("\n")
    cover = {"title": title, "description": rest.strip()}
    if len(title) > _TITLE_CHARS:
        cover = {"title": f"{title[:_TITLE_CHARS].rpartition(' ')[0]}...", "description": words}
    slips = [Slip(revision, mutation) for revision in sources for mutation in revision.slips()]
    suspects = _suspects("".join(revision.diff() for revision in sources))
    slips = [slip for slip in slips if not _is_among(slip, suspects)]
    pull = Pull(commit.id, cover, revisions, slips)
    is_telling = len(telling_words(words)) >= _LEAST_WORDS
    is_fit = is_telling and slips and _tests_of(pull)
    return pull if is_fit and not has_tell_tale_comment(words + pull.diff()) else None


def _text(entry: Entry | None) -> str:
    return entry.node.data.decode("utf-8-sig").replace("\r\n", "\n") if entry else ""


def _tests_of(pull: Pull) -> list[str]:
    """Those that the diff shows in full."""
    return [
        f"{revision.path}::{function.name.replace('.', '::')}"
        for revision in pull.revisions
        if role_of(revision.path) is Role.TEST
        for function in revision.functions
        if function.node.name.startswith("test")
    ]


def _places(slips: Sequence[Slip]) -> list[list[Slip]]:
    """Groups those that one flag would cover."""
    places: list[list[Slip]] = []
    for slip in sorted(slips, key=lambda slip: (slip.revision.path, slip.mutation.line)):
        revision, first = places[-1][0] if places else (None, slip.mutation)
        if revision is slip.revision and slip.mutation.line - first.line < LINES_OF_A_FLAG:
            places[-1].append(slip)
        else:
            places.append([slip])
    return places


def hands(project: Project, history: History, chance: Random) -> Iterator[list[Proven]]:
    """Each task's pull requests. No commit is in two, where one would give the other away."""
    hand: list[Proven] = []
    faults, failures = 1, 0
    for pull in _pulls_of(history, chance):
        found = _proven(project, history, pull)
        hand += [found] if found else []
        failures = 0 if found else failures + 1
        if len(hand) >= _LEAST_PULLS and _faults_allowed(hand) >= faults:
            yield hand
            hand, faults = [], chance.choice((1, 1, 1, _MOST_FAULTS))
        elif failures == _PATIENCE:
            break
    if len(hand) >= _LEAST_PULLS and _faults_allowed(hand):
        yield hand


def _faults_allowed(hand: Sequence[Proven]) -> int:
    return min(sum(len(each.places) for each in hand) // _PLACES_FOR_A_FAULT, _MOST_FAULTS)


def _proven(project: Project, history: History, pull: Pull) -> Proven | None:
    wanted, sources = _tests_of(pull), [*dict.fromkeys(s.revision.path for s in pull.slips)]
    suite, run = traced_at(project, history.repository.files(pull.commit), wanted, sources)
    tests = [test for test in wanted if test in run.passed] if run.finished else []
    reached = {
        (path, line)
        for test in tests
        for path, lines in run.ending["measured"].get(test, {}).items()
        for line in lines
    }
    places = _places([s for s in pull.slips if (s.revision.path, s.mutation.line) in reached])
    if not places or not suite.run(suite.files, tests, _EXPECTED_MS).all_passed:
        return None
    return Proven(pull, suite, tests, places)


def labelled(hand: Sequence[Proven], chance: Random) -> list[Labelled]:
    """At least one is faulty. All were chosen alike, before it was known which."""
    wanted = _faults_allowed(hand)
    faulty: dict[str, Labelled] = {}
    for each in chance.sample(hand, len(hand)):
        if len(faulty) == wanted:
            break
        others = "".join(other.pull.diff() for other in hand if other is not each)
        if planted := _planted(each, others, chance):
            faulty[each.pull.commit] = planted
    if not faulty:
        raise RejectedError("no test notices the bug")
    pulls = [each.pull for each in chance.sample(hand, len(hand))]
    return [faulty.get(pull.commit) or Labelled(pull.cover, pull.diff(), []) for pull in pulls]


def _planted(each: Proven, others: str, chance: Random) -> Labelled | None:
    """`others` holds the task's other diffs, whose context may show a line without its slip."""
    places = [[s for s in place if s.line.strip() not in others] for place in each.places]
    place = chance.choice([*filter(None, places)] or places)
    order = sorts_alike(place, lambda slip: slip.mutation, chance)
    unseen = (slip for slip in order if not _is_among(slip, _suspects(each.pull.diff(slip))))
    for slip in islice(unseen, _TRIES_IN_A_PLACE):
        revision, mutation = slip
        files = each.suite.files.changed(
            {revision.path: mutated(revision.new, [mutation]).encode()}
        )
        run = each.suite.run(files, each.tests, _EXPECTED_MS)
        if run.finished and run.failed and not run.unloaded:
            finding = finding_of(mutation, slip.line, run, revision.path, mutation.line)
            return Labelled(each.pull.cover, each.pull.diff(slip), [finding])
    return None


def _suspects(diff: str) -> list[Suspect]:
    """The panel would reject a whole task for a fault on one of these lines."""
    return [suspect for reading in READINGS if (suspect := suspect_in(diff, reading))]


def _is_among(slip: Slip, suspects: Sequence[Suspect]) -> bool:
    lines = [suspect.line for suspect in suspects if suspect.file == slip.revision.path]
    return any(abs(line - slip.mutation.line) <= LINES_OF_A_FLAG // 2 for line in lines)
