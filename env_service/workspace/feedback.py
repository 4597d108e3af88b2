"""What the agent is shown of a grade."""

from __future__ import annotations

from collections.abc import Sequence

from env_service.workspace.text import clipped, fitting
from whetstone.v1.grader_pb2 import GradeReport
from whetstone.v1.score_pb2 import Score
from whetstone.v1.workspace_pb2 import GraderFeedback

_ITEM_CHARS = 1000
_LIST_CHARS = 8000
_MORE_CHARS = 40


def grader_feedback(report: GradeReport) -> GraderFeedback:
    results = report.results
    return GraderFeedback(
        scores={result.name: result.score for result in results},
        is_regression="test_regression" in report.penalties,
        feedbacks=_shared([(r.name, r.feedback) for r in results], _LIST_CHARS),
        errors=_shared([(r.name, r.errors) for r in results], _LIST_CHARS),
        tool_errors=_shared(
            [(r.name, [r.tool_error]) for r in results if r.tool_error], _LIST_CHARS
        ),
        penalties=report.penalties,
    )


def grade_text(report: GradeReport, room: int, *, final: bool) -> str:
    """The score and its reason, then what is broken, then what is left to do."""
    lines = [clipped(score_line(report.score, final=final), min(_ITEM_CHARS, room))]
    problems = [(r.name, [*filter(None, [r.tool_error]), *r.errors]) for r in report.results]
    advice = [] if final else [(r.name, r.feedback) for r in report.results]
    lines += _shared(problems, min(room - len(lines[0]), _LIST_CHARS) * 2 // 3)
    lines += _shared(advice, min(room - sum(len(line) + 1 for line in lines), _LIST_CHARS))
    return "\n".join(fitting(lines, room + 1))


def score_line(score: Score, *, final: bool) -> str:
    return (
        f"{'Final score' if final else 'Score so far'}: {score.value:.2f}. {score.reason}".strip()
    )


def _shared(groups: Sequence[tuple[str, Sequence[str]]], room: int) -> list[str]:
    """Each grader's lines under its name. A talkative grader cannot crowd out the rest."""
    kept: dict[str, list[str]] = {}
    shortest_first = sorted((g for g in groups if g[1]), key=lambda g: sum(map(len, g[1])))
    for index, (name, items) in enumerate(shortest_first):
        share = room // (len(shortest_first) - index) - len(name) - _MORE_CHARS
        longest = max(min(_ITEM_CHARS, share - 1), _MORE_CHARS)
        lines = fitting((clipped(f"[{name}] {item}", longest) for item in items), share)
        if len(lines) < len(items):
            lines.append(f"[{name}] {len(items) - len(lines)} more; fix these to see them.")
        kept[name] = lines
        room -= sum(len(line) + 1 for line in lines)
    return [line for name, _ in groups for line in kept.get(name, ())]
