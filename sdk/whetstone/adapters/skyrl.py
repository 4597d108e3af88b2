"""A skyrl-gym environment that reads its actions from the model's text."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from typing import Any

import skyrl_gym
from skyrl_gym.envs.base_text_env import BaseTextEnv

from whetstone.adapters.rollout import Options, Rollout
from whetstone.tools import opening_messages, parse_action


class Generated(str):
    """A reply, with what its text cannot show. SkyRL hands an environment nothing else."""

    thinking = False
    cut = False


def register(max_chars: int | None = None, **options: Any) -> None:
    """Makes `whetstone` an `env_class`. It takes the `Options`, and the env's `max_chars`."""
    skyrl_gym.register(
        id="whetstone",
        entry_point=f"{__name__}:WhetstoneEnv",
        kwargs={"options": Options(**options), "max_chars": max_chars},
    )


class WhetstoneEnv(BaseTextEnv):  # type: ignore[misc]
    """An outage raises rather than pass for a reward, and `WhetstoneGenerator` masks the rollout.

    Only the last turn pays. SkyRL ends a conversation that outgrows its input length without
    another step, and progress paid before then would never face the hidden tests.
    `WhetstoneGenerator` pays such a rollout. Without it, `max_chars` ends the conversation first.
    """

    def __init__(
        self,
        env_config: object,
        extras: Mapping[str, Any],
        options: Options,
        max_chars: int | None = None,
    ) -> None:
        super().__init__()
        self.max_turns = extras.get("max_turns")
        self._task_id = extras.get("task_id", "")
        self._options, self._max_chars = options, max_chars
        self._rollout: Rollout | None = None
        self._chars, self._paid = 0, False
        self._metrics: dict[str, Any] = {}

    def init(self, prompt: object) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        self._rollout = Rollout(self._options, self._task_id)
        messages = opening_messages(self._rollout.episode, text_actions=True)
        self._chars = sum(len(message["content"]) for message in messages)
        return messages, {"episode_id": self._rollout.episode.id}

    def step(self, action: str) -> dict[str, Any]:
        assert self._rollout, "init comes first"
        reply = action if isinstance(action, Generated) else Generated(action)
        kind = self._rollout.episode.kind
        text = self._rollout.step(
            parse_action(action, kind, thinking=reply.thinking, cut=reply.cut)
        )
        self.turns += 1
        self._chars += len(action) + len(text)
        full = self._max_chars is not None and self._chars >= self._max_chars
        done = self._paid = self._rollout.done or full or self.turns == self.max_turns
        return {
            "observations": [] if done else [{"role": "user", "content": text}],
            "reward": self._score() if done else 0.0,
            "done": done,
            "metadata": {"episode_id": self._rollout.episode.id},
        }

    def get_metrics(self) -> dict[str, Any]:
        """SkyRL asks on its event loop once the rollout is over, and then calls `close` off it.

        A grade would hold up every rollout on that loop, so there `close` adds the score.
        """
        self._metrics = {"turns": self.turns, "cut_off": not self._paid}
        if self._paid or not _on_event_loop():
            self._metrics["score"] = self._score()
        return self._metrics

    def close(self) -> None:
        if self._metrics:
            self._metrics["score"] = self._score()
        elif self._rollout:
            self._rollout.finish()

    def _score(self) -> float:
        assert self._rollout, "init comes first"
        self._rollout.finish()
        return self._rollout.episode.last.score


def _on_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
