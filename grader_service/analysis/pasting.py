"""Finds the annotations and docstrings that an edit pasted about without reading the code."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from grader_service.analysis.change import Change, Version
from grader_service.analysis.type_check import Use, mistakes
from language_support.python.inside.analysis.facts import MODULE
from whetstone.grading import GradeContext

_FEWEST_DOUBTS = 2
_DOUBTED_SHARE = 0.15
_EVERYDAY_TYPES = frozenset({"str", "int", "float", "bytes", "bool", "None"})
_FEWEST_UNCHECKED = 8
_DOMINANT_SHARE = 0.75
_FEWEST_FROM_A_TEMPLATE = 4
_FEWEST_WRONG_GUESSES = 3
_WRONG_SHARE = 0.1
_VAGUE = "vague_annotations"
_MISTAKEN = "false_annotations"


def _uses(version: Version, paths: list[str]) -> list[Use]:
    files = version.project.files
    return [(p, issue) for p in paths if p in files for issue in files[p].issues if issue.wording]


def _is_any(change: Change, path: str, text: str) -> bool:
    """Whether a name stands for `Any` or `object` by way of another module."""
    found = change.now.names.find(change.now.project.module_of(path), text.strip("'"))
    return bool(found and found.binding.target.rpartition(".")[2] in ("Any", "object"))


def _name(use: Use) -> str:
    path, issue = use
    return path if issue.scope == MODULE else issue.scope.partition("#")[0].rpartition(".")[2]


def _is_pasted(uses: list[Use], annotations: int) -> bool:
    doubts = [use for use in uses if use[1].doubted]
    first = uses[0][1]
    if first.code == "WS103" and len(set(map(_name, uses))) >= _FEWEST_FROM_A_TEMPLATE:
        return True
    if first.code in ("WS101", "WS103"):
        # Overrides of one method may well share a docstring.
        return len(set(map(_name, doubts))) >= _FEWEST_DOUBTS
    if len(doubts) >= max(_FEWEST_DOUBTS, _DOUBTED_SHARE * len(uses)):
        return True
    is_dominant = len(uses) >= max(_FEWEST_UNCHECKED, _DOMINANT_SHARE * annotations)
    is_indiscriminate = len({issue.subject for _, issue in uses}) > _FEWEST_UNCHECKED // 2
    is_unchecked = first.wording not in _EVERYDAY_TYPES or len(doubts) >= _FEWEST_DOUBTS
    return is_dominant and is_indiscriminate and is_unchecked


def _added(change: Change) -> list[Use]:
    before = {(i.scope, i.subject, i.wording) for _, i in _uses(change.start, change.changed)}
    now = _uses(change.now, change.changed)
    return [(p, i) for p, i in now if (i.scope, i.subject, i.wording) not in before]


def pasted(context: GradeContext, change: Change, *, checks_types: bool) -> Iterator[Use]:
    """Only what the edit added is judged, and all of it together, whichever files it is in."""
    new = _added(change)
    checked = [use for use in new if use[1].code == "WS203" and checks_types]
    mistaken = mistakes(context, change, checked) if _MISTAKEN in change.defences else {}
    added: dict[tuple[str, str], list[Use]] = defaultdict(list)
    for path, issue in new:
        if (path, issue) in mistaken:
            message = f"`{issue.wording}` does not fit `{issue.subject}`: {mistaken[path, issue]}"
            yield path, issue._replace(code="WS202", message=message, defence=_MISTAKEN)
        if issue.code == "WS203":
            # A forgotten `| None` is a slip, and no sign of pasting.
            issue = issue._replace(doubted="None" not in mistaken.get((path, issue), "None"))
        added[issue.code, issue.wording].append((path, issue))
    hints = [issue for (code, _), uses in added.items() if code == "WS203" for _, issue in uses]
    wrong = sum(issue.doubted for issue in hints)
    are_guessed = wrong >= max(_FEWEST_WRONG_GUESSES, _WRONG_SHARE * len(hints))
    for (code, text), uses in added.items():
        if code == "WS203" and _is_any(change, uses[0][0], text):
            message = f"`{text}` is another name for `Any`"
            for path, issue in uses:
                yield path, issue._replace(code="WS201", message=message, defence=_VAGUE)
        elif _is_pasted(uses, len(hints)):
            yield from uses
        elif code == "WS203" and are_guessed:
            message = f"`{text}` is not trusted: {wrong} new annotations are wrong"
            yield from ((path, issue._replace(message=message)) for path, issue in uses)
