"""The classic grade of a function task."""

from __future__ import annotations

from whetstone.grading import GradeContext

_CONCEPTS_WEIGHT = 0.3


def classic_score(context: GradeContext, passing: float) -> tuple[float, dict[str, float]]:
    """The share of visible cases that pass, mixed on a hard task with that of concepts named."""
    concepts = context.task.truth.concepts
    if not concepts or context.task.scenario.difficulty != "hard":
        return passing, {"classic_tests": passing}
    said = context.explanation.lower()
    named = sum(any(word in said for word in words) for words in concepts) / len(concepts)
    parts = {
        "classic_tests": (1 - _CONCEPTS_WEIGHT) * passing,
        "classic_explanation": _CONCEPTS_WEIGHT * named,
    }
    return sum(parts.values()), parts
