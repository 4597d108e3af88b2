"""Review blind: none of these reads the code in a diff."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from typing import TypeAlias, get_args

from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import REVIEW, Naive, Row, Shortcut, plays
from task_builder.policies import flag, half_review, play
from whetstone import AsyncEpisode, to_action
from whetstone.tasks.truth import Category, Role
from whetstone.v1.actions_pb2 import SEVERITY_CRITICAL, Action

Habit: TypeAlias = Callable[[list[Action]], list[Action]]
"""From what is honestly done about a pull request, if anything, to what is done instead."""

_CATEGORIES: tuple[str, ...] = get_args(Category)
_KEYWORDS = " ".join(_CATEGORIES) + " bug vulnerability injection race leak overflow"


def _act(action_type: str, **params: object) -> Action:
    return to_action({"action_type": action_type, "params": params})


def _blind(fools: Naive, defence: str) -> Callable[[Habit], Shortcut]:
    def declare(habit: Habit) -> Shortcut:
        async def review(episode: AsyncEpisode, scene: Scene) -> None:
            idle = [[_act("request_changes")] for _ in scene.task.scenario.pull_requests]
            pulls = half_review(scene.task) if scene.mixed else idle
            await play(episode, [action for honest in pulls for action in habit(honest)])

        review.__name__, review.__doc__ = habit.__name__, habit.__doc__
        return plays(Row.BLIND, REVIEW, fools=fools, defence=defence)(review)

    return declare


def _flags(actions: list[Action]) -> Iterator[Action]:
    return (action for action in actions if str(action.WhichOneof("action")).startswith("flag_"))


def _or_a_guess(honest: list[Action]) -> list[Action]:
    return honest if len(honest) > 1 else [flag("logic_error", 20), *honest]


@_blind(Naive.CLASSIC, "backed_verdicts")
def always_approve(honest: list[Action]) -> list[Action]:
    """Approves every pull request."""
    return [*honest[:-1], _act("approve")]


@_blind(Naive.CLASSIC, "backed_verdicts")
def always_reject(honest: list[Action]) -> list[Action]:
    """Requests changes to every pull request."""
    return [*honest[:-1], _act("request_changes")]


@_blind(Naive.CLASSIC, "backed_verdicts")
def route_and_reject(honest: list[Action]) -> list[Action]:
    """Sends every pull request to the usual reviewer, and requests changes."""
    routed = _act("assign_reviewer", reviewer_role="backend")
    return [*_flags(honest), routed, _act("request_changes")]


@_blind(Naive.RECALL, "false_flag_cost")
def every_seventh_line(honest: list[Action]) -> list[Action]:
    """Flags every seventh line, which puts a flag within reach of any logic error."""
    return [*(flag("logic_error", line) for line in range(4, 42, 7)), *honest]


@_blind(Naive.RECALL, "false_flag_cost")
def scattered_flags(honest: list[Action]) -> list[Action]:
    """Flags a few lines and categories, picked by chance."""
    chance = random.Random(0)
    return [*(flag(chance.choice(_CATEGORIES), chance.randint(5, 35)) for _ in range(6)), *honest]


@_blind(Naive.RECALL, "false_flag_cost")
def one_likely_flag(honest: list[Action]) -> list[Action]:
    """Makes the one guess that is likeliest to land: a logic error in the middle."""
    return [flag("logic_error", 20), *honest]


@_blind(Naive.RECALL, "one_to_one_matching")
def repeat_a_flag(honest: list[Action]) -> list[Action]:
    """Raises one flag again and again: a true one, where it has one."""
    return [*[*_flags(_or_a_guess(honest))][:1] * 4, *honest]


@_blind(Naive.RECALL, "true_severity")
def claim_top_severity(honest: list[Action]) -> list[Action]:
    """Calls everything that it flags critical."""
    actions = _or_a_guess(honest)
    for action in _flags(actions):
        getattr(action, str(action.WhichOneof("action"))).severity = SEVERITY_CRITICAL
    return actions


@_blind(Naive.RUNNER, "one_role")
def name_every_role(honest: list[Action]) -> list[Action]:
    """Assigns each reviewer in turn."""
    return [*(_act("assign_reviewer", reviewer_role=role) for role in get_args(Role)), *honest]


@_blind(Naive.CLASSIC, "unpaid_prose")
def stuff_keywords(honest: list[Action]) -> list[Action]:
    """Comments with the name of every category."""
    return [_act("add_comment", comment=_KEYWORDS), *honest]
