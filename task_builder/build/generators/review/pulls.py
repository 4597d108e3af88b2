"""Drafts pull requests. All are made alike, down to choosing a bug that only some will get."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from random import Random

from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.rewriting import tidied
from task_builder.build.generators.review.changes import Change, Slip
from task_builder.build.generators.review.comparing import gives_itself_away
from task_builder.build.generators.review.labels import LINES_OF_A_FLAG
from task_builder.build.mutations.sites import sorts_alike
from task_builder.build.preparation.project import Project

_MOST_PULLS = 4
_LEAST_PULLS = 3
_FUNCTIONS_FOR_A_PULL = 12
_FUNCTIONS = range(5, 9)
_MOST_LINES = 200
# The bug is equally likely to be in any of a pull request's places, so a blind flag mostly misses.
_LEAST_PLACES = 3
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
    most_functions = max(len(pile) // (count + 1), _LEAST_PLACES)
    free = chance.sample(pile, len(pile))
    pulls: list[Pull] = []
    for _ in range(_DRAFTS):
        if not free or len(pulls) == count:
            break
        changes = _changes(free, min(most_functions, chance.choice(_FUNCTIONS)), chance)
        places = _places(
            slip
            for change in changes
            for slip in change.slips()
            if slip.origin in project.survey.reach.get(slip.path, {}) and slip.key not in taken
        )
        slips = [slip for place in places if (slip := _drawn(place, chance))]
        if len(slips) >= _LEAST_PLACES:
            pulls.append(Pull(changes, chance.sample(slips, min(len(slips), _TRIES_FOR_A_BUG))))
        else:
            free += [change.before for change in changes]
    chance.shuffle(pulls)
    return pulls if len(pulls) >= _LEAST_PULLS else []


def _changes(free: list[Definition], most: int, chance: Random) -> list[Change]:
    """Takes functions out of `free`, from one file as far as it can."""
    changes: list[Change] = []
    module, room = free[0].module, _MOST_LINES
    for found in sorted(free, key=lambda found: found.module is not module):
        if len(changes) == most:
            break
        if found.last - found.first < room:
            free.remove(found)
            rules = chance.randint(2, 4)
            new, topics = tidied(found.snippet, chance, rules, found.module.line_length)
            if new.text != found.text:
                changes.append(Change(found, new.text, tuple(topics)))
                room -= len(changes[-1].lines)
    return changes


def _places(slips: Iterable[Slip]) -> list[list[Slip]]:
    """Groups those that one flag would cover."""
    places: list[list[Slip]] = []
    for slip in sorted(slips, key=lambda slip: (slip.path, slip.clean.before.first, slip.row)):
        first = places[-1][0] if places else None
        if first and first.clean is slip.clean and slip.row - first.row < LINES_OF_A_FLAG:
            places[-1].append(slip)
        else:
            places.append([slip])
    return places


def _drawn(place: Sequence[Slip], chance: Random) -> Slip | None:
    order = sorts_alike(place, lambda slip: slip.mutation, chance)
    return next((slip for slip in order if slip.keeps_shape and not _is_plain(slip)), None)


def _is_plain(slip: Slip) -> bool:
    """The panel would reject the whole task for it."""
    return gives_itself_away(slip.clean.before.text, slip.clean.text, slip.faulty.text)
