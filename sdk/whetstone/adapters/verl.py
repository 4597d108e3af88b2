"""A verl agent loop that keeps one episode for the whole rollout, and cuts none of its replies."""

from __future__ import annotations

import dataclasses
import uuid
from typing import Any

from verl.experimental.agent_loop.agent_loop import AgentLoopBase, AgentLoopOutput
from verl.experimental.agent_loop.tool_parser import ToolParser
from verl.tools.schemas import OpenAIFunctionToolSchema
from verl.utils.profiler import simple_timer

from whetstone.actions import action_to_json
from whetstone.adapters.groups import with_siblings
from whetstone.adapters.rollout import Options, Rollout, in_thread
from whetstone.adapters.tokens import prompt_opens_thinking, was_cut
from whetstone.errors import InvalidRequestError
from whetstone.tools import (
    action_from_call,
    find_actions,
    opening_messages,
    parse_action,
    tool_schemas,
)
from whetstone.tools.parsing import without_thoughts
from whetstone.v1.actions_pb2 import Action


class WhetstoneAgentLoop(AgentLoopBase):  # type: ignore[misc]
    """An outage raises: verl's trainer then trains on the rest of the group without it.

    A zero `response_mask` would not do, because its reward would still shift the group's baseline.
    """

    def __init__(self, *args: Any, text_actions: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = [field.name for field in dataclasses.fields(Options)]
        self._options = Options(**{name: kwargs[name] for name in names if name in kwargs})
        self._text_actions = text_actions
        turns = self.rollout_config.multi_turn
        self._parser = ToolParser.get_tool_parser(turns.format, self.tokenizer)
        self._max_turns = turns.max_assistant_turns

    async def run(self, sampling_params: dict[str, Any], **row: Any) -> AgentLoopOutput:
        # Without a baseline, verl's GRPO would take a whole score as an advantage.
        async with with_siblings(str(row.get("uid") or uuid.uuid4())):
            return await self._play(row.get("task_id", ""), sampling_params)

    async def _play(self, task_id: str, sampling_params: dict[str, Any]) -> AgentLoopOutput:
        rollout = await in_thread(Rollout, self._options, task_id)
        try:
            output = await self._converse(rollout, sampling_params)
            await in_thread(rollout.finish)
        finally:
            await in_thread(rollout.abandon)
        last = rollout.episode.last
        output.reward_score = last.score
        output.extra_fields["episode_id"] = rollout.episode.id
        # Not `acc`: under that name, verl's validation counts each failed rollout as 0.
        output.extra_fields["reward_extra_info"] = {"score": last.score, "steps": last.step}
        return output

    async def _converse(self, rollout: Rollout, sampling: dict[str, Any]) -> AgentLoopOutput:
        offered = tool_schemas(rollout.episode.kind, tool_set=rollout.episode.tool_set)
        tools = None if self._text_actions else offered
        messages = opening_messages(rollout.episode, text_actions=self._text_actions)
        tokens = await self.ct_build_initial_tokens(messages, tools=tools)
        if len(tokens) >= self.rollout_config.prompt_length:  # verl has cut off its beginning.
            raise InvalidRequestError(
                f"the opening of {rollout.task_id} does not fit in data.max_prompt_length="
                f"{self.rollout_config.prompt_length}. Raise that, or lower max_text_chars."
            )
        if stops := self._parser.stop_token_ids:
            stops = [*(sampling.get("stop_token_ids") or ()), *stops]
            sampling = {**sampling, "stop_token_ids": stops}
        room, request_id, turns = self.rollout_config.response_length, uuid.uuid4().hex, 0
        mask: list[int] = []
        logprobs: list[float] | None = None
        metrics: dict[str, Any] = {}
        extra: dict[str, Any] = {}
        while True:
            with simple_timer("generate_sequences", metrics):
                reply = await self.server_manager.generate(
                    request_id=request_id, prompt_ids=tokens, sampling_params=sampling
                )
            turns += 1
            told = {
                "thinking": prompt_opens_thinking(self.tokenizer, tokens),
                "cut": was_cut(self.tokenizer, reply.token_ids, sampling),
            }
            # The first turn's weights are the oldest, and the last turn's the newest.
            extra = reply.extra_fields | extra
            extra["max_global_steps"] = reply.extra_fields.get("max_global_steps")
            merged, mask, logprobs = await self.ct_merge_assistant_token(
                tokens,
                reply.token_ids,
                mask,
                logprobs or ([] if reply.log_probs else None),
                assistant_logprobs=reply.log_probs or None,
            )
            tokens = merged.token_ids
            if len(mask) > room:  # The action would be paid for, but not trained on.
                break
            with simple_timer("tool_calls", metrics):
                said, *answers = await self._act(rollout, reply.token_ids, tools, **told)
            if not answers or rollout.done or turns == self._max_turns:
                break
            before, messages = [*messages, said], [*messages, said, *answers]
            merged, longer, padded = await self.ct_merge_context_msg(
                before, messages, tokens, mask, logprobs, tools=tools
            )
            if len(longer) >= room:
                break
            tokens, mask, logprobs = merged.token_ids, longer, padded
        start = len(tokens) - len(mask)
        return AgentLoopOutput(
            prompt_ids=tokens[:start],
            response_ids=tokens[start:][:room],
            response_mask=mask[:room],
            response_logprobs=logprobs[:room] if logprobs else None,
            routed_experts=None if (r := reply.routed_experts) is None else r[: start + room],
            multi_modal_data={},
            num_turns=2 * turns,
            metrics=metrics,
            extra_fields=extra,
        )

    async def _act(
        self,
        rollout: Rollout,
        token_ids: list[int],
        tools: list[dict[str, Any]] | None,
        **told: bool,
    ) -> list[dict[str, Any]]:
        """The model's message, then the answers to it. There are none if it has stopped acting."""
        kind = rollout.episode.kind
        text = self.tokenizer.decode(token_ids, skip_special_tokens=True)
        if tools and (calls := await self._calls(token_ids, tools, kind, text, **told)):
            made, answers = [], []
            for index, (given_id, name, action) in enumerate(calls):
                call_id = given_id or f"call{index:05}"
                function = {"name": name, "arguments": action_to_json(action)["params"]}
                made.append({"id": call_id, "type": "function", "function": function})
                answer = await in_thread(rollout.step, action)
                answers.append({"role": "tool", "tool_call_id": call_id, "content": answer})
            content = text.partition("<tool_call>")[0]
            return [{"role": "assistant", "content": content, "tool_calls": made}, *answers]
        # verl's parsers drop a malformed call in silence, so the text is read again.
        said = {"role": "assistant", "content": text}
        if tools and not find_actions(text, kind, **told):
            return [said]
        answer = await in_thread(rollout.step, parse_action(text, kind, **told))
        return [said, {"role": "user", "content": answer}]

    async def _calls(
        self, token_ids: list[int], tools: list[dict[str, Any]], kind: str, text: str, **told: bool
    ) -> list[tuple[str | None, str, Action]]:
        """Each call's id, name and action.

        verl's parsers run calls that are only thought of or are cut off, and shorten XML values.
        """
        written = self.tokenizer.decode(token_ids)
        reply = without_thoughts(written, thinking=told["thinking"])
        if "<function=" in reply:
            actions = find_actions(text, kind, **told)
            return [(None, str(action.WhichOneof("action")), action) for action in actions]
        if told["cut"]:
            return []
        if reply != written:
            token_ids = self.tokenizer.encode(reply, add_special_tokens=False)
        typed = [OpenAIFunctionToolSchema.model_validate(tool) for tool in tools]
        _, calls = await self._parser.extract_tool_calls(token_ids, typed)
        return [(c.tool_call_id, c.name, action_from_call(c.name, c.arguments)) for c in calls]
