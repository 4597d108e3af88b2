"""Groups a history's commits into changes, in the order in which they landed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from task_builder.mining.commits.repository import Commit

_BRANCH_COMMITS = 20
_PULL_REQUEST = re.compile(r"^Merge pull request #\d|\(#\d+\)$")


@dataclass(frozen=True)
class Change:
    """A commit against its first parent. For a merge, that is all the work of its branch."""

    commit: Commit
    branch: tuple[Commit, ...] = ()
    """The commits that it merges, oldest first."""
    is_batch: bool = False
    """It merges separate pieces of work, as a release does."""

    @property
    def messages(self) -> list[str]:
        return [commit.message for commit in (self.commit, *self.branch)]


def changes_in(commits: Sequence[Commit]) -> list[Change]:
    """Every commit as a change, each before all its ancestors. `commits` starts with the tip.

    A merge comes just before the commits that it brought in. The order of what is there already
    stays the same when the branch gains commits.
    """
    unplaced = {commit.id: commit for commit in commits}
    landed: list[Change] = []

    def line(tip: str) -> Iterator[Commit]:
        chain = []
        while tip in unplaced:
            chain.append(unplaced.pop(tip))
            tip = next(iter(chain[-1].parents), "")
        return reversed(chain)

    def sides(merge: Commit) -> Iterator[Commit]:
        for parent in merge.parents[1:]:
            yield from line(parent)

    # Each row holds a line of commits, the merge that it ends in, and where its commits begin.
    walks: list[tuple[Iterator[Commit], Commit | None, int]] = [(line(commits[0].id), None, 0)]
    while walks:
        rest, merge, first = walks[-1]
        if commit := next(rest, None):
            walks.append((sides(commit), commit, len(landed)))
        elif walks.pop() and merge:
            merged = [change.commit for change in landed[first : first + _BRANCH_COMMITS + 1]]
            is_batch = len(merged) > _BRANCH_COMMITS or any(
                _PULL_REQUEST.search(inner.subject) for inner in merged
            )
            landed.append(Change(merge, () if is_batch else tuple(merged), is_batch))
    return landed[::-1]
