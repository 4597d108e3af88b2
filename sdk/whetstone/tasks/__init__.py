"""Task folders and the files in them. Needs the `tasks` extra."""

from whetstone.tasks.scenario import (
    Case,
    GraderConfig,
    Invariant,
    Penalties,
    PullRequestInfo,
    Scenario,
)
from whetstone.tasks.task import (
    PROGRAM,
    Task,
    bundled_task_folders,
    find_task_folders,
    load_task,
    parse_scenario,
)
from whetstone.tasks.truth import Bug, Finding, PullRequestTruth, Truth
from whetstone.tasks.writing import task_documents

__all__ = [
    "PROGRAM",
    "Bug",
    "Case",
    "Finding",
    "GraderConfig",
    "Invariant",
    "Penalties",
    "PullRequestInfo",
    "PullRequestTruth",
    "Scenario",
    "Task",
    "Truth",
    "bundled_task_folders",
    "find_task_folders",
    "load_task",
    "parse_scenario",
    "task_documents",
]
