"""Drafts pull requests. All are made alike, down to choosing a bug that only some will get."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.rewriting import tidied
from task_builder.build.generators.review.changes import Change, Slip
from task_builder.build.project import Project

_MOST_PULLS = 4
_LEAST_PULLS = 3
_FUNCTIONS_FOR_A_PULL = 5
_MOST_FUNCTIONS = 6
_MOST_LINES = 160
_LEAST_ADDED = 6
_ADDED_WANTED = (12, 16, 20, 26)
_TRIES_FOR_A_BUG = 4
_DRAFTS = 8


@dataclass(frozen=True)
class Pull:
    changes: list[Change]
    slips: list[Slip]
    """The bugs to try, should it be one of the faulty ones."""

    def with_bug(self, slip: Slip) -> list[Change]:
        return [slip.faulty if change is slip.clean else change for change in self.changes]


def drafted(
    project: Project, pile: Sequence[Definition], taken: Container[str], chance: Random
) -> list[Pull]:
    """One task's pull requests, or none. `taken` holds the keys of the bugs to pass over.

    No function is in two of them, so that one run of the tests can clear them all.
    """
    count = _MOST_PULLS if len(pile) >= _MOST_PULLS * _FUNCTIONS_FOR_A_PULL else _LEAST_PULLS
    most_functions = min(_MOST_FUNCTIONS, max(len(pile) // (count + 1), 2))
    free = chance.sample(pile, len(pile))
    pulls: list[Pull] = []
    for _ in range(_DRAFTS):
        if not free or len(pulls) == count:
            break
        changes = _changes(free, most_functions, chance)
        if sum(change.added for change in changes) >= _LEAST_ADDED:
            fresh = (slip for slip in _slips(project, changes, chance) if slip.key not in taken)
            if slips := list(islice(fresh, _TRIES_FOR_A_BUG)):
                pulls.append(Pull(changes, slips))
    chance.shuffle(pulls)
    return pulls if len(pulls) >= _LEAST_PULLS else []


def _changes(free: list[Definition], most: int, chance: Random) -> list[Change]:
    """Takes functions out of `free`, from one file as far as it can."""
    changes: list[Change] = []
    module, wanted, room = free[0].module, chance.choice(_ADDED_WANTED), _MOST_LINES
    for found in sorted(free, key=lambda found: found.module is not module):
        if len(changes) == most or (len(changes) >= 2 and wanted <= 0):
            break
        if found.last - found.first < room:
            free.remove(found)
            rules = chance.randint(2, 4)
            new, topics = tidied(found.snippet, chance, rules, found.module.line_length)
            if new.text != found.text:
                changes.append(Change(found, new.text, tuple(topics)))
                wanted -= changes[-1].added
                room -= len(changes[-1].lines)
    return changes


def _slips(project: Project, changes: Sequence[Change], chance: Random) -> Iterator[Slip]:
    """On tested lines. Each sort in each function is as likely to come first as any other."""
    groups = defaultdict(list)
    for change in changes:
        for slip in change.slips():
            groups[change, slip.mutation.sort].append(slip)
    for group in chance.sample(list(groups.values()), len(groups)):
        slip = chance.choice(group)
        if slip.origin in project.survey.reach.get(slip.path, {}) and slip.keeps_shape:
            yield slip
