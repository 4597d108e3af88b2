"""A verifiers taskset, which prime-rl and `vf-eval` load by the id `whetstone-verifiers`."""

from __future__ import annotations

import asyncio
import functools
import hashlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import verifiers.v1 as vf
from mcp.types import CallToolResult, TextContent, Tool
from verifiers.v1.harnesses.null import NullHarness

from whetstone.adapters.dataset import task_rows
from whetstone.adapters.rollout import OVER, Options, Rollout, in_thread
from whetstone.errors import InfrastructureError, WhetstoneError
from whetstone.tools import action_from_call, tool_schemas
from whetstone.v1.actions_pb2 import Action

_REMEMBERED_TURNS = 10_000


class State(vf.State):  # type: ignore[misc]
    """What the task and the tool server, which is another process, both know of a rollout."""

    episode_id: str = ""
    done: bool = False
    error: str = ""
    calls_left: int = 0
    """It counts the bad calls too, which the harness answers without using a step."""
    turn: int = 0
    calls: list[str] = []  # noqa: RUF012
    """The fingerprints of the calls in the model's latest reply."""


class TaskConfig(vf.TaskConfig):  # type: ignore[misc]
    whetstone: Options = Options()


class TasksetConfig(vf.TasksetConfig):  # type: ignore[misc]
    kind: str = "refactor"
    """A taskset has one kind, because its rollouts share a tool server."""
    split: str = "train"
    difficulty: str | None = None
    task: TaskConfig = TaskConfig()


class ToolsetConfig(vf.SharedToolsetConfig):  # type: ignore[misc]
    kind: str
    whetstone: Options


class WhetstoneTask(vf.Task[vf.TaskData, State, TaskConfig]):  # type: ignore[misc]
    @property
    def key(self) -> str:
        return str(self.data.id)

    async def setup(self, trace: vf.Trace) -> None:
        episode = (await in_thread(Rollout, self.config.whetstone, self.data.id)).episode
        trace.state.episode_id = episode.id
        trace.state.calls_left = episode.max_steps
        # The harness takes its prompt from the trace, and only a reset can supply it.
        trace.task.data = self.data.model_copy(update={"prompt": episode.last.text})

    @vf.stop  # type: ignore[untyped-decorator]
    async def episode_over(self, trace: vf.Trace) -> bool:
        return bool(trace.state.done or trace.state.error or trace.state.calls_left <= 0)

    @vf.stop  # type: ignore[untyped-decorator]
    async def note_calls(self, response: vf.Response, trace: vf.Trace) -> bool:
        """It never stops. It is the hook that sees a reply before the harness does."""
        calls = response.message.tool_calls or ()
        trace.state.calls = [_fingerprint(action_from_call(c.name, c.arguments)) for c in calls]
        trace.state.calls_left -= len(calls)
        trace.state.turn += 1
        return False

    @vf.reward  # type: ignore[untyped-decorator]
    async def score_of_episode(self, trace: vf.Trace) -> float:
        """An exception marks the trace as failed, which is how verifiers masks one."""
        if trace.state.error:
            raise InfrastructureError(trace.state.error)
        options: Options = self.config.whetstone
        episode = await in_thread(options.client.resume, trace.state.episode_id)
        return (await in_thread(episode.finish)).score


class WhetstoneToolset(vf.Toolset[ToolsetConfig, State]):  # type: ignore[misc]
    TOOL_PREFIX = None

    def register(self, mcp: Any) -> None:
        """It replaces MCP's own checks of a call, so that a malformed one uses a step."""
        turn_of = functools.lru_cache(_REMEMBERED_TURNS)(lambda episode_id, number: _Turn())

        async def list_tools() -> list[Tool]:
            kind, tool_set = self.config.kind, self.config.whetstone.tool_set
            return [Tool(**tool) for tool in tool_schemas(kind, "anthropic", tool_set=tool_set)]

        async def call_tool(name: str, arguments: Any, context: object = None) -> CallToolResult:
            state, action = self.state, action_from_call(name, arguments)
            text = OVER
            if not (state.done or state.error):
                step = functools.partial(self._step, state.episode_id, action)
                turn, call = turn_of(state.episode_id, state.turn), _fingerprint(action)
                text, state.done, state.error = await turn.answer(call, state.calls, step)
            return CallToolResult(content=[TextContent(type="text", text=text)])

        mcp.list_tools, mcp.call_tool = list_tools, self._with_state(call_tool)

    def _step(self, episode_id: str, action: Action) -> _Answer:
        try:
            episode = self.config.whetstone.client.resume(episode_id)
            text = OVER if episode.done else episode.step(action).text
        except WhetstoneError as error:
            return _Answer(OVER, error=f"{type(error).__name__}: {error}")
        return _Answer(text, episode.done)


class _Answer(NamedTuple):
    text: str
    done: bool = False
    error: str = ""


class _Turn:
    """The calls of one reply. The harness sends a slow one again, with nothing to say so."""

    def __init__(self) -> None:
        self._order = asyncio.Lock()
        self._begun: dict[str, list[asyncio.Task[_Answer]]] = {}

    async def answer(self, call: str, made: list[str], step: Callable[[], _Answer]) -> _Answer:
        """A call is run no more often than the model made it, even if its caller hangs up."""
        begun = self._begun.setdefault(call, [])
        if len(begun) < max(made.count(call), 1):
            begun.append(asyncio.create_task(self._in_order(step)))
        return await asyncio.shield(begun[-1])

    async def _in_order(self, step: Callable[[], _Answer]) -> _Answer:
        async with self._order:
            return await in_thread(step)


def _fingerprint(action: Action) -> str:
    return hashlib.sha256(action.SerializeToString(deterministic=True)).hexdigest()[:16]


class WhetstoneTaskset(vf.Taskset[WhetstoneTask, TasksetConfig]):  # type: ignore[misc]
    def load(self) -> Iterator[WhetstoneTask]:
        config = self.config
        options: Options = config.task.whetstone
        rows = task_rows(
            options.client,
            config.split,
            kind=config.kind,
            difficulty=config.difficulty,
            tool_set=options.tool_set,
        )
        for row in rows:
            task_id, system = row["task_id"], row["prompt"][0]["content"]
            data = vf.TaskData(id=task_id, name=task_id, prompt=task_id, system_prompt=system)
            yield WhetstoneTask(data, config.task)

    @classmethod
    def toolsets(cls, config: TasksetConfig) -> list[vf.Toolset]:
        return [WhetstoneToolset(ToolsetConfig(kind=config.kind, whetstone=config.task.whetstone))]


class WhetstoneHarness(NullHarness):  # type: ignore[misc]
    """Only Whetstone's tools. verifiers' default would add a shell outside the jail."""


if __name__ == "__main__":
    WhetstoneToolset.run()
