"""Checks what callers ask for, and fills in defaults."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NamedTuple

from env_service.playing.results import PROGRESS
from env_service.rpc.messages import REWARD_MODES
from env_service.tasks.catalog import Criteria
from service_base.calls import EPISODE_ID
from service_base.curriculum import LEVELS
from whetstone import limits
from whetstone.errors import EpisodeNotFoundError, InvalidRequestError
from whetstone.v1.env_pb2 import ResetRequest, TaskFilter

DEFAULT_TEXT_CHARS = 16_000
MIN_TEXT_CHARS = 200
MAX_TEXT_CHARS = 1_000_000
MAX_GROUP_SIZE = 1024
MAX_NAME_CHARS = 200
DEFAULT_PAGE_SIZE = 100
MAX_PAGE_SIZE = 1000


class PlayOptions(NamedTuple):
    """All that a reset depends on, apart from its task."""

    mode: str
    max_steps: int
    max_text_chars: int


def play_options(request: ResetRequest, task_max_steps: int) -> PlayOptions:
    steps = request.max_steps if request.HasField("max_steps") else task_max_steps
    chars = request.max_text_chars if request.HasField("max_text_chars") else DEFAULT_TEXT_CHARS
    return PlayOptions(
        enum_name("reward_mode", request.reward_mode, REWARD_MODES) or PROGRESS,
        within("max_steps", steps, 1, limits.MAX_STEPS),
        within("max_text_chars", chars, MIN_TEXT_CHARS, MAX_TEXT_CHARS),
    )


def within(option: str, value: int, lowest: int, highest: int) -> int:
    if not lowest <= value <= highest:
        raise InvalidRequestError(f"{option} must be from {lowest:,} to {highest:,}, not {value:,}")
    return value


def score(option: str, value: float) -> float:
    if not 0 <= value <= 1:
        raise InvalidRequestError(f"{option} must be from 0 to 1, not {value}")
    return value


def name(option: str, value: str) -> str:
    if len(value) > MAX_NAME_CHARS or "\0" in value:
        raise InvalidRequestError(
            f"{option} may have up to {MAX_NAME_CHARS} characters, and no NUL"
        )
    return value


def choice(option: str, value: str, choices: Collection[str]) -> str:
    """One of `choices` in any letter case, or nothing."""
    word = value.strip().lower()
    if word and word not in choices:
        raise InvalidRequestError(
            f"{option} must be one of {', '.join(choices)}, not {value[:MAX_NAME_CHARS]!r}"
        )
    return word


def enum_name(option: str, number: int, numbers: Mapping[str, int]) -> str | None:
    """None for the unspecified value."""
    found = next((key for key, known in numbers.items() if known == number), None)
    if number and not found:
        raise InvalidRequestError(f"{option} must be one of {', '.join(numbers)}, not {number}")
    return found


def criteria(wanted: TaskFilter, kinds: Collection[str]) -> Criteria:
    return Criteria(
        choice("kind", wanted.kind, kinds),
        choice("difficulty", wanted.difficulty, LEVELS),
        name("split", wanted.split).strip().lower(),
    )


def page_size(asked: int) -> int:
    if asked < 0:
        raise InvalidRequestError(f"page_size must not be negative, but is {asked}")
    return min(asked or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)


def episode_id(value: str) -> str:
    if not EPISODE_ID.fullmatch(value):
        raise EpisodeNotFoundError(f"there is no episode {value[:80]!r}")
    return value
