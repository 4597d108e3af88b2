"""What only SkyRL's generator can do, and no environment: mask a rollout, or pay one it cut off."""

from __future__ import annotations

import time
from collections import defaultdict
from statistics import fmean
from typing import Any

from skyrl.train.generators.skyrl_gym_generator import SkyRLGymGenerator, TrajectoryOutput

from whetstone.adapters.rollout import NOT_THE_AGENTS_FAULT
from whetstone.adapters.skyrl import Generated
from whetstone.adapters.tokens import prompt_opens_thinking
from whetstone.errors import InfrastructureError, InvalidRequestError

_LOST = "whetstone_lost"


class _TellingEngine:
    """An inference client whose replies say how they began and ended."""

    def __init__(self, engine: Any, tokenizer: Any) -> None:
        self._engine, self._tokenizer = engine, tokenizer

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_engine"), name)

    async def generate(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        output = await self._engine.generate(request, *args, **kwargs)
        replies = [Generated(text) for text in output["responses"]]
        facts = zip(replies, request["prompt_token_ids"], output["stop_reasons"], strict=True)
        for reply, prompt, stop_reason in facts:
            reply.thinking = prompt_opens_thinking(self._tokenizer, prompt)
            reply.cut = stop_reason in ("length", "abort")
        return {**output, "responses": replies}


class WhetstoneGenerator(SkyRLGymGenerator):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        config = self.generator_cfg
        modes = vars(config) | vars(config.inference_engine)
        for mode in (
            "batched",
            "step_wise_trajectories",
            "enable_return_routed_experts",
            "enable_return_sample_support_set",
        ):
            if modes.get(mode):
                raise InvalidRequestError(f"{mode} needs SkyRL's own generator, which cannot mask")
        self.inference_engine_client: Any = _TellingEngine(
            self.inference_engine_client, self.tokenizer
        )
        self._latest_mean = 0.0
        self._outages = 0
        """Rollouts lost to an outage since one last had a score."""

    async def agent_loop(self, *args: Any, **kwargs: Any) -> TrajectoryOutput:
        began = time.monotonic()
        try:
            output = await super().agent_loop(*args, **kwargs)
        except NOT_THE_AGENTS_FAULT as error:
            self._outages += isinstance(error, InfrastructureError)
            end = self.tokenizer.eos_token_id
            return TrajectoryOutput(
                prompt_ids=[end],
                response_ids=[end],
                loss_mask=[0],
                rollout_logprobs=[0.0],
                reward=0.0 if self.custom_chat_template else [0.0],
                stop_reason=_LOST,
                env_metrics={},
                e2e_time=time.monotonic() - began,  # Groups cannot be joined if one lacks it.
            )
        self._outages = 0
        if output.env_metrics.get("cut_off"):
            output.reward = _paying(output.env_metrics["score"], output.reward)
        return output

    async def generate(self, input_batch: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        """SkyRL cannot drop a rollout, so a lost one takes its group's mean: the baseline."""
        known_outages = self._outages
        output: dict[str, Any] = await super().generate(input_batch, *args, **kwargs)
        groups = [trajectory.instance_id for trajectory in input_batch["trajectory_ids"]]
        rewards, scores, lost = output["rewards"], defaultdict(list), []
        for index, reward in enumerate(rewards):
            if output["stop_reasons"][index] == _LOST:
                lost.append(index)
            else:
                scores[groups[index]].append(sum(reward) if isinstance(reward, list) else reward)
        # The asynchronous trainer asks for one group at a time, and an exception ends its process.
        # So a lone group raises only if an outage was known before it began, and has gone on.
        if not scores and (len(set(groups)) > 1 or 0 < known_outages < self._outages):
            raise InfrastructureError("no rollout of the batch has a score: the warnings say why")
        means = {group: fmean(values) for group, values in scores.items()}
        if means:
            self._latest_mean = fmean(means.values())
        for index in lost:
            rewards[index] = _paying(means.get(groups[index], self._latest_mean), rewards[index])
        # Joining groups, SkyRL adds a metric up unless its name says that it is an average.
        for name in ("environment/lost", "environment/avg_lost"):
            output["rollout_metrics"][name] = len(lost) / len(rewards)
        return output


def _paying(score: float, reward: float | list[float]) -> float | list[float]:
    """A reward is one number, or one for each token."""
    return [*reward[:-1], score] if isinstance(reward, list) else score
