"""Labels pull requests with the findings that tests have confirmed, and makes a task of them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from task_builder.build.generators.base import Candidate, Generator
from task_builder.build.generators.harmless.workbench import difficulty_of
from task_builder.build.mutations.sites import Mutation
from task_builder.build.preparation.suite import TestRun
from whetstone.trees import Tree

LINES_OF_A_FLAG = 7
# A comment of the project's own that reads as a confession would draw a flag.
ADMITS_A_FAULT = re.compile(r"\b(bug|fixme|xxx|hack|todo)\b", re.IGNORECASE)
_STEPS_FOR_A_PULL = 8
_UNROUTED = " Routing is not scored, so you need not assign a reviewer."
_ADDED = re.compile(r"^\+(?!\+\+ )", re.MULTILINE)
_BY_ONE = re.compile(r"[-+]=? 1\b")


class Labelled(NamedTuple):
    cover: Mapping[str, str]
    diff: str
    findings: list[dict[str, Any]]


def finding_of(mutation: Mutation, code: str, run: TestRun, file: str, line: int) -> dict[str, Any]:
    """`code` is the line without its bug. A reviewer may name the slip, or what it leads to."""
    messages = "\n".join(text for text in run.failed.values() if not text.startswith("Assert"))
    raised = " ".join(re.findall(r"^[\w.]+(?:Error|Exception)\b.*", messages, re.MULTILINE))
    fitting = {
        mutation.category: True,
        "logic_error": True,
        "off_by_one": mutation.category == "off_by_one" or bool(_BY_ONE.search(code)),
        "null_pointer": "NoneType" in raised or "None" in mutation.old,
        "type_error": "TypeError" in raised or "AttributeError" in raised,
        "unhandled_exception": bool(raised),
    }
    return {
        "file": file,
        "line": line,
        "categories": [category for category, fits in fitting.items() if fits],
        "severity": "medium",
        "explanation": f"{mutation.description}. It fails {next(iter(run.failed))}.",
    }


def review_task(
    generator: Generator, description: str, pulls: Sequence[Labelled], keys: Sequence[str]
) -> Candidate:
    """No reviewer is more suitable than another for a planted slip, so routing earns nothing."""
    project = generator.project.name
    first_id = generator.chance(pulls[0].cover).randint(100, 900)
    by_id = {f"PR-{number}": pull for number, pull in enumerate(pulls, first_id)}
    scenario = {
        "kind": "review",
        "name": f"Review changes to {project}",
        "description": description.format(project=project) + _UNROUTED,
        "max_steps": _STEPS_FOR_A_PULL * len(pulls),
        "pull_requests": [{"pr_id": pr_id, **pull.cover} for pr_id, pull in by_id.items()],
    }
    truths = {pr_id: {"roles": [], "findings": pull.findings} for pr_id, pull in by_id.items()}
    added = sum(len(_ADDED.findall(pull.diff)) for pull in pulls)
    return generator.candidate(
        scenario,
        difficulty=difficulty_of(added, easy=100, medium=135),
        functions=[],
        repo=Tree.from_files({f"{pr_id}.diff": p.diff.encode() for pr_id, p in by_id.items()}),
        truth={"labelled_by": "the project's tests", "pull_requests": truths},
        keys=keys,
    )
