"""The gateway's replies, read by attribute."""

from __future__ import annotations

from typing import Any, NamedTuple

_ALIASES = {
    "codebase_context": "codebase",
    "execution_context": "execution",
    "git_status": "git",
    "grader_context": "grader",
}


class Fields(dict[str, Any]):
    """A JSON object whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[_ALIASES.get(name, name)]
        except KeyError:
            raise AttributeError(f"there is no {name!r}. There are: {', '.join(self)}.") from None


class Reward(float):
    """A number. In a refactoring episode it also has the observation's `reward_context`."""

    step_score: float | None = None
    cumulative_penalty: float = 0.0


class StepResult(NamedTuple):
    observation: Fields
    reward: Reward
    done: bool
    info: Fields
    """`episode_id`, `step`, `text`, `score` and `truncated`; at the end, `breakdown` too."""

    @classmethod
    def of(cls, reply: Fields) -> StepResult:
        reward = Reward(reply.reward)
        vars(reward).update(reply.observation.get("reward_context", {}))
        # OpenEnv's observations carry these two.
        reply.observation.update(reward=reply.reward, done=reply.done)
        return cls(reply.observation, reward, reply.done, reply.metadata)
