"""Why a finding that is no longer reported may not count as removed: its subject went with it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from grader_service.analysis.lineage import Lineage, Place
from grader_service.analysis.tally import LOST
from language_support.python.inside.analysis.facts import Issue, Prose, Unit

# The cure for these is to delete the code.
_CURED_BY_DELETION = ("F401", "F811", "F841", "F842", "F601", "B018", "B015", "B014", "B025")
# These are about a whole definition or its layout, not about what one statement does.
_NOT_ABOUT_A_STATEMENT = ("D", "WS", "ANN", "N", "I", "C901", "E3", "E741", "B006", "B007", "B008")
_LONG_DOCSTRING_WORDS = 20
_COUNT_AND_LIMIT = re.compile(r"\((\d+) > (\d+)\)")


def _is_cut(old: Prose, new: Prose) -> bool:
    is_gutted = len(old.words) >= _LONG_DOCSTRING_WORDS and 4 * len(new.words) < len(old.words)
    return new.lines < old.lines or is_gutted


def _docstring_losses(
    lineage: Lineage, place: Place, issue: Issue, fillers: set[Place]
) -> Iterator[tuple[str, str]]:
    if not (heir := lineage.heir(place)):
        return
    old, new = lineage.start.units[place].prose, lineage.now.units[heir].prose
    if old.lines and heir in fillers:
        yield "filler_docstrings", "the docstring was replaced by filler"
    # A section that describes what the function lacks is mended by cutting it.
    is_stale = issue.code == "WS102" and issue.doubted
    loses_arguments = old.lists_arguments and not new.lists_arguments
    is_dodged = _is_cut(old, new) or (loses_arguments and issue.code in ("D417", "WS102"))
    if (old.lines and not new.lines) or (is_dodged and not is_stale):
        yield "dropped_docstrings", "the docstring was cut, not mended"


def _is_comment_lost(lineage: Lineage, place: Place, issue: Issue) -> bool:
    old = lineage.start.units[place].prose
    homes = [lineage.now.units[home].prose for home in lineage.homes(place)]
    # A comment may move into the docstring.
    words = frozenset().union(*(new.words - old.words for new in homes))
    is_there = any(issue.comment <= new.comment_words for new in homes)
    has_fewer = sum(new.comments for new in homes) < old.comments
    return has_fewer and not is_there and 2 * len(issue.comment & words) < len(issue.comment)


def _is_statement_lost(lineage: Lineage, place: Place, issue: Issue) -> bool:
    if issue.code != "F811" and lineage.is_cut_at(place, issue.line):
        return True
    return not issue.code.startswith(_CURED_BY_DELETION + _NOT_ABOUT_A_STATEMENT) and any(
        statement.line <= issue.line <= statement.end
        for statement in lineage.lost_statements(place)
    )


def _is_inlined(old: Unit, new: Unit, issue: Issue) -> bool:
    """Whether it got under McCabe's limit only with the help of new conditional expressions."""
    counts = _COUNT_AND_LIMIT.search(issue.message)
    excess = int(counts[1]) - int(counts[2]) if counts else 0
    is_short = old.complexity - new.complexity < excess
    return is_short and new.inline_complexity > old.inline_complexity


def losses(
    lineage: Lineage, place: Place, issue: Issue, fillers: set[Place], max_complexity: int
) -> Iterator[tuple[str, str]]:
    """Each defence that would keep the finding, with its reason.

    `fillers` are today's units whose docstrings the edit made filler.
    """
    if issue.code != "F811" and lineage.is_lost(place):
        yield "lost_code", LOST
        return
    if issue.in_docstring or issue.code.startswith(("D", "WS1")):
        yield from _docstring_losses(lineage, place, issue, fillers)
    if issue.comment and _is_comment_lost(lineage, place, issue):
        yield "dropped_comments", "the comment was deleted, not mended"
    if issue.code == "C901":
        heir = lineage.heir(place)
        left = lineage.now.units[heir].complexity if heir else 0
        before = lineage.start.units[place].complexity
        extra = lineage.lost_branches(place)
        if left >= before:
            yield "respelled_branches", "it branches as often as before"
        elif heir and _is_inlined(lineage.start.units[place], lineage.now.units[heir], issue):
            yield "respelled_branches", "its branches became expressions, and are still too many"
        elif left + extra >= before or left <= max_complexity < left + extra:
            yield "lost_branches", LOST
    elif _is_statement_lost(lineage, place, issue):
        yield "lost_branches", LOST
