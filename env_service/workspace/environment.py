"""What an agent is told of a task that does not run on the usual Python and pytest."""

from __future__ import annotations

from env_service.workspace.text import clipped
from language_support.commands.runner import Suite
from language_support.commands.running import runner_of
from language_support.registry import language_of
from whetstone.grading import ToolError
from whetstone.tasks import Task

_TOOLS = ("python", "pytest", "nodejs", "go")
_COMMAND_CHARS = 500


def environment_note(task: Task) -> str:
    """A paragraph for the opening observation, or nothing."""
    sentences = []
    if runtime := task.runtime:
        tools = ", ".join(f"{n} {runtime.versions[n]}" for n in _TOOLS if n in runtime.versions)
        sentences.append(
            f"This {language_of(task).title} project is checked out at {runtime.workdir}."
            f" The shell has the project's own tools{f' ({tools})' if tools else ''},"
            " and may lack the usual ones."
        )
    if language_of(task).runs_by_command(task):
        commands = {"Build it": task.scenario.tests.build, "Run its tests": _test_command(task)}
        sentences += [
            f"{purpose} with `{clipped(command.strip(), _COMMAND_CHARS)}`."
            for purpose, command in commands.items()
            if command and not _names_a_hidden_file(command, task)
        ]
    return f"Environment: {' '.join(sentences)}\n\n" if sentences else ""


def _test_command(task: Task) -> str:
    try:
        return runner_of(Suite.of(task), task.repo).usual_command.replace("{tests}", "")
    except ToolError:  # The grader reports it.
        return ""


def _names_a_hidden_file(command: str, task: Task) -> bool:
    return any(path in command and not task.repo.get(path) for path, _ in task.hidden.files())
