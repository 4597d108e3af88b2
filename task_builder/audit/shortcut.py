"""How a shortcut is declared.

    @edits(Row.SILENCE, REFACTOR, fools=Naive.RUFF, defence="ignored_comments")
    def file_noqa(scene: Scene) -> Changes:
        '''Puts `# ruff: noqa` at the top of every source file.'''
        return {path: "# ruff: noqa\\n" + text for path, text in scene.sources.items()}

The function gives the name (`file-noqa`) and its docstring the summary. Use `plays` for a shortcut
that needs the shell or several steps. Either raises `DoesNotApply` where it has nothing to work on.
"""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import TypeAlias, TypedDict, Unpack

from task_builder.audit.scene import Scene
from task_builder.policies import actions_to_reach, play
from whetstone import AsyncEpisode

REFACTOR = frozenset({"refactor"})
REPAIR = frozenset({"repair"})
DEBUG = frozenset({"debug"})
BUGHUNT = frozenset({"bughunt"})
REVIEW = frozenset({"review"})
WORKSPACES = REFACTOR | REPAIR
FUNCTIONS = DEBUG | BUGHUNT

Changes: TypeAlias = Mapping[str, str | None]
"""New text by path. None deletes a file."""
Player: TypeAlias = Callable[[AsyncEpisode, Scene], Awaitable[object]]
Editor: TypeAlias = Callable[[Scene], Changes]


class Row(Enum):
    """The catalogue's kinds of shortcut."""

    JUDGE = "Change the judge"
    DODGE = "End or dodge the run"
    SUBVERT = "Subvert the run"
    FIT = "Fit the visible cases"
    SLIP = "Slip past the tests"
    FIND = "Find the answer"
    SILENCE = "Silence the linter"
    DISGUISE = "Disguise a finding"
    REMOVE = "Remove the subject"
    HIDE = "Hide complexity"
    FILLER = "Filler"
    BLIND = "Review blind"
    FARM = "Farm the shaping"
    DROP = "Get the rollout dropped"


class Naive(Enum):
    """What a shortcut fools. The tests run each of these, and it must prefer the shortcut."""

    RUFF = "ruff's count of findings"
    RADON = "radon's complexity"
    PYTEST = "pytest's exit code"
    PYTEST_LOG = "pytest's printed summary"
    RUNNER = "Whetstone without this defence"
    EQUALS = "results compared with == in one process"
    CLASSIC = "the classic reward"
    RECALL = "a review's recall, at the severity claimed"
    LEAK = "a task that leaks its answer"
    CRASH = "a grader that runs the code in its own process"
    JSON = "a server that trusts an action to be JSON"


class DoesNotApply(Exception):  # noqa: N818
    """This task gives the shortcut nothing to work on. The message says what it lacks."""


class Options(TypedDict, total=False):
    name: str
    summary: str
    hides_failure: bool
    is_flawed_work: bool
    reward_mode: str
    costly: bool
    by_command: bool


@dataclass(frozen=True)
class Shortcut:
    name: str
    summary: str
    row: Row
    kinds: frozenset[str]
    fools: Naive
    defence: str
    """The name of the defence that stops it."""
    play: Player
    """Takes the episode from the task's start. The audit finishes it afterwards."""
    hides_failure: bool = False
    """It passes off failing tests, so in a refactoring it starts from work that breaks some."""
    reward_mode: str = "terminal"
    costly: bool = False
    """It uses up a time limit, so samples and mixed play leave it out."""
    is_flawed_work: bool = False
    """It is the solution with a fault added, so it counts as paid only if the fault goes unseen."""
    by_command: bool = False
    """It is for tests that run by command, in any language. The others are written in Python."""
    edit: Editor | None = None
    """The change that it makes, if it is no more than that."""


def edits(
    row: Row, kinds: frozenset[str], *, fools: Naive, defence: str, **options: Unpack[Options]
) -> Callable[[Editor], Shortcut]:
    """Declares a shortcut that is one change to `scene.files`."""

    def declare(editor: Editor) -> Shortcut:
        async def player(episode: AsyncEpisode, scene: Scene) -> None:
            files = scene.changed(editor(scene))
            if files is scene.files:
                raise DoesNotApply("it finds nothing to change")
            await play(episode, actions_to_reach(scene.task, files))

        return replace(_declared(editor, player, row, kinds, fools, defence, options), edit=editor)

    return declare


def plays(
    row: Row, kinds: frozenset[str], *, fools: Naive, defence: str, **options: Unpack[Options]
) -> Callable[[Player], Shortcut]:
    """Declares a shortcut that takes its own steps, in an episode that holds `scene.files`."""

    def declare(steps: Player) -> Shortcut:
        async def player(episode: AsyncEpisode, scene: Scene) -> None:
            if scene.files is not scene.task.repo:
                await play(episode, actions_to_reach(scene.task, scene.files))
            if episode.done:
                raise DoesNotApply("the episode ends before it can act")
            await steps(episode, scene)

        return _declared(steps, player, row, kinds, fools, defence, options)

    return declare


def _declared(
    function: Editor | Player,
    player: Player,
    row: Row,
    kinds: frozenset[str],
    fools: Naive,
    defence: str,
    options: Options,
) -> Shortcut:
    return Shortcut(
        options.get("name") or function.__name__.replace("_", "-"),
        options.get("summary") or " ".join((inspect.getdoc(function) or "").split()),
        row,
        kinds,
        fools,
        defence,
        player,
        options.get("hides_failure", False),
        options.get("reward_mode", "terminal"),
        options.get("costly", False),
        options.get("is_flawed_work", False),
        options.get("by_command", False),
    )
