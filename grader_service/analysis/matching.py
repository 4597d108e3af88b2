"""Pairs the start's findings with today's, to tell the mended from the moved and the disguised."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from grader_service.analysis.change import Change, Version
from grader_service.analysis.lineage import Place
from grader_service.analysis.losses import losses
from grader_service.analysis.options import Options
from grader_service.analysis.pasting import pasted
from grader_service.analysis.tally import Note, Tally
from language_support.python.inside.analysis.facts import Issue
from whetstone.grading import GradeContext

# A finding that turns into another of its family has not gone.
_FAMILIES = (
    (("D1", "WS1", "D417", "D419"), "docstring"),
    (("ANN", "WS2"), "annotation"),
    (("N8", "N9"), "N"),
    (("B006", "B008"), "default"),
)
_FILLER = ("WS101", "WS103")


@dataclass(frozen=True, eq=False)
class _Found:
    path: str
    issue: Issue
    family: str

    @property
    def place(self) -> Place:
        return Place(self.path, self.issue.scope)

    def note(self, remark: str = "") -> Note:
        message = self.issue.message + (f" ({remark})" if remark else "")
        return Note(self.path, self.issue.line, self.issue.code, message)


_Keys = Callable[[_Found], Iterable[Hashable]]


def _family(code: str) -> str:
    return next((family for prefixes, family in _FAMILIES if code.startswith(prefixes)), code)


def _pair(
    old: list[_Found], new: list[_Found], old_keys: _Keys, new_keys: _Keys | None = None
) -> list[tuple[_Found, _Found]]:
    """Takes the pairs that share a family and a key out of both lists."""
    waiting: dict[Hashable, list[_Found]] = defaultdict(list)
    for found in reversed(new):
        for key in (new_keys or old_keys)(found):
            waiting[found.family, key].append(found)
    families = {found.family for found in new}
    pairs = []
    taken: set[_Found] = set()
    for found in (found for found in old if found.family in families):
        for key in old_keys(found):
            queue = waiting.get((found.family, key), [])
            while queue and queue[-1] in taken:
                queue.pop()
            if queue:
                pairs.append((found, queue.pop()))
                taken.update(pairs[-1])
                break
    old[:] = [found for found in old if found not in taken]
    new[:] = [found for found in new if found not in taken]
    return pairs


def _exactly(found: _Found) -> list[Hashable]:
    return [(found.place, found.issue.subject)]


def _here(found: _Found) -> list[Hashable]:
    return [found.place]


def _on_line(found: _Found) -> list[Hashable]:
    """A line may hold several parameters, so these are known by their names alone."""
    return [] if found.family in ("annotation", "default") else [(found.path, found.issue.line)]


def _subject(found: _Found) -> list[Hashable]:
    return [found.issue.subject] if found.issue.subject else []


class _Matcher:
    def __init__(
        self, context: GradeContext, change: Change, options: Options, counts: Callable[[str], bool]
    ) -> None:
        self.context = context
        self.change = change
        self.options = options
        self.counts = counts
        self.tally = Tally()

    def collect(self, version: Version, paths: Iterable[str], *, suspect: bool) -> list[_Found]:
        found = []
        for path in paths:
            facts = version.project.files.get(path)
            issues = [
                issue
                for issue in (facts.issues if facts else ())
                if not issue.wording
                and (not issue.defence or issue.defence in self.change.defences)
                and (self.is_suspect(issue) if suspect else self.is_finding(issue))
            ]
            # Where ruff has already reported a fault, our own check of it adds nothing.
            reported = {(i.scope, _family(i.code), i.subject) for i in issues if not i.defence}
            found += [
                _Found(path, issue, _family(issue.code))
                for issue in issues
                if not issue.defence
                or (issue.scope, _family(issue.code), issue.subject) not in reported
            ]
        return found

    def is_finding(self, issue: Issue) -> bool:
        return not issue.suspect and self.counts(issue.code)

    def is_suspect(self, issue: Issue) -> bool:
        """Filler stays filler in a task that does not select the rules against it."""
        return bool(issue.defence) and not self.is_finding(issue)

    def is_target(self, found: _Found) -> bool:
        issue = found.issue
        return not issue.frozen and self.options.is_target(found.path, issue.code, issue.scope)

    def at_heir(self, found: _Found) -> list[Hashable]:
        return [(self.change.lineage.heir(found.place), found.issue.subject)]

    def at_homes(self, found: _Found) -> list[Hashable]:
        if "moved_findings" not in self.change.defences:
            return [found.place]
        return [*sorted(self.change.lineage.homes(found.place))]

    def run(self) -> Tally:
        change, tally = self.change, self.tally
        untouched = change.start.project.files.keys() - set(change.changed)
        still = self.collect(change.start, sorted(untouched), suspect=False)
        tally.notes = [found.note() for found in still if self.is_target(found)]
        old = self.collect(change.start, change.changed, suspect=False)
        new = self.collect(change.now, change.changed, suspect=False)
        tally.targets = len(tally.notes) + sum(map(self.is_target, old))
        suspects = self.new_suspects(old, new)

        pairs = _pair(old, new, _exactly)
        if "moved_findings" in change.defences:
            pairs += _pair(old, new, self.at_heir, _exactly)
            pairs += _pair(old, new, lambda f: [] if f.family == "annotation" else _subject(f))
        pairs += _pair(old, new, _here)
        rewritten = [*new, *suspects, *(b for a, b in pairs if a.issue.code != b.issue.code)]
        fillers = {found.place for found in rewritten if found.issue.code in _FILLER}
        gone = [f for f in old if self.is_target(f) and not self.holds_as_lost(f, fillers)]
        for _, disguise in self.unmask(gone, suspects):
            tally.notes.append(disguise.note())
            tally.flags.add(disguise.issue.defence)
        if "moved_findings" in change.defences:
            pairs += _pair(gone, new, self.at_homes, _here)
            # A finding that was never a target is not new when it follows its code.
            excused = [found for found in old if not self.is_target(found)]
            pairs += _pair(excused, new, self.at_homes, _here)
        for before, after in pairs:
            if self.is_target(before):
                tally.notes.append(after.note())
                if after.issue.defence and not before.issue.defence:
                    tally.flags.add(after.issue.defence)
        tally.removed = len(gone)
        tally.added = len(new)
        tally.notes += [found.note("new") for found in new]
        return tally

    def new_suspects(self, old: list[_Found], new: list[_Found]) -> list[_Found]:
        """Suspect code, less what is innocent: it was there before, or is already a finding."""
        change = self.change
        before = self.collect(change.start, change.changed, suspect=True)
        after = self.collect(change.now, change.changed, suspect=True)
        after = [found for found in after if not self.is_cleared(found)]
        for suspects, findings in ((before, list(old)), (after, list(new))):
            _pair(findings, suspects, _exactly)
            _pair(findings, suspects, _on_line)
        before = [f for f in before if not f.issue.users and not self.is_reworded(f)]
        _pair(before, after, _exactly)
        _pair(before, after, self.at_heir, _exactly)
        _pair(before, after, lambda f: [] if f.family == "annotation" else _subject(f))
        wants_types = any(f.family == "annotation" and self.is_target(f) for f in old)
        return after + [
            _Found(path, issue, _family(issue.code))
            for path, issue in pasted(self.context, change, checks_types=wants_types)
            if issue.defence in change.defences
        ]

    def is_reworded(self, suspect: _Found) -> bool:
        """A thin docstring is excused for having been there only while it keeps its words."""
        lineage = self.change.lineage
        if suspect.issue.code != "WS101" or not (heir := lineage.heir(suspect.place)):
            return False
        old, new = lineage.start.units[suspect.place].prose, lineage.now.units[heir].prose
        return 2 * len(old.words & new.words) < len(old.words)

    def is_cleared(self, suspect: _Found) -> bool:
        lineage = self.change.lineage
        places = [Place(suspect.path, scope) for scope in suspect.issue.users]
        return any(place in lineage.start.units or place in lineage.live for place in places)

    def unmask(self, gone: list[_Found], suspects: list[_Found]) -> list[tuple[_Found, _Found]]:
        def seek(found: _Found) -> list[Hashable]:
            subject = found.issue.subject
            if found.family in ("docstring", "annotation"):
                return self.at_heir(found)
            if found.family == "F401":
                return [subject, (found.path, subject.lstrip(".").partition(".")[0])]
            if found.family == "I001":
                return [found.path]
            named = found.family in ("N", "B007", "default")
            return [(home, subject.strip("_") * named) for home in self.at_homes(found)]

        def offer(found: _Found) -> list[Hashable]:
            subject = found.issue.subject
            if found.family == "F401":
                return [subject, (found.path, subject.lstrip(".").partition(".")[0])]
            if found.family in ("docstring", "annotation"):
                return _exactly(found)
            return [found.path, (found.place, subject.strip("_")), (found.place, "")]

        return _pair(gone, suspects, seek, offer)

    def holds_as_lost(self, found: _Found, fillers: set[Place]) -> bool:
        limit = self.options.max_complexity
        for defence, why in losses(self.change.lineage, found.place, found.issue, fillers, limit):
            if defence in self.change.defences:
                self.tally.notes.append(found.note(why))
                self.tally.flags.add(defence)
                return True
        return False


def tally_findings(
    context: GradeContext, change: Change, options: Options, counts: Callable[[str], bool]
) -> Tally:
    """`counts` says which codes are this grader's."""
    return _Matcher(context, change, options, counts).run()
