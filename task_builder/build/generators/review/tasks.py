"""Makes reviews of a project's own commits, or else of harmless rewrites."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import repeat

from task_builder.build.generators.base import Attempt, Candidate, Generator
from task_builder.build.generators.harmless.workbench import planned
from task_builder.build.generators.review import commits
from task_builder.build.generators.review.history import COMMITS_READ
from task_builder.build.generators.review.labels import review_task
from task_builder.build.generators.review.rewrites import RewriteReviews


class ReviewGenerator(Generator):
    row = "review"

    def attempts(self) -> Iterator[Attempt]:
        project, has_hands = self.project, False
        if project.history:
            hands = commits.hands(project, project.history, self.chance("commits"))
            attempts = (partial(self._attempt, hand) for hand in hands)
            # A history that cannot be read is one rejection, and does not end the build.
            for attempt in planned(repeat(partial(next, attempts, None), COMMITS_READ)):
                has_hands = True
                yield attempt
        if project.reviews_rewrites and not has_hands:
            yield from RewriteReviews(project, self.seed).attempts()

    def _attempt(self, hand: Sequence[commits.Proven]) -> Candidate:
        pulls = commits.labelled(hand, self.chance(hand[0].pull.commit))
        return review_task(self, commits.DESCRIPTION, pulls, [each.pull.commit for each in hand])
