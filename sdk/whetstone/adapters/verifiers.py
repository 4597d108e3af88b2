"""A verifiers taskset, which prime-rl and `vf-eval` load by the id `whetstone-verifiers`."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from typing import Any
from weakref import WeakValueDictionary

import verifiers.v1 as vf
from mcp.types import CallToolResult, TextContent, Tool
from verifiers.v1.harnesses.null import NullHarness

from whetstone.adapters.dataset import task_rows
from whetstone.adapters.rollout import OVER, Options, Rollout, in_thread
from whetstone.errors import InfrastructureError, WhetstoneError
from whetstone.tools import action_from_call, tool_schemas


class State(vf.State):  # type: ignore[misc]
    """What the task and the tool server, which is another process, both know of a rollout."""

    episode_id: str = ""
    done: bool = False
    error: str = ""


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
        # The harness takes its prompt from the trace, and only a reset can supply it.
        trace.task.data = self.data.model_copy(update={"prompt": episode.last.text})

    @vf.stop  # type: ignore[untyped-decorator]
    async def episode_over(self, trace: vf.Trace) -> bool:
        return bool(trace.state.done or trace.state.error)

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
        turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

        async def list_tools() -> list[Tool]:
            kind, tool_set = self.config.kind, self.config.whetstone.tool_set
            return [Tool(**tool) for tool in tool_schemas(kind, "anthropic", tool_set=tool_set)]

        async def call_tool(name: str, arguments: Any, context: object = None) -> CallToolResult:
            async with turns.setdefault(self.state.episode_id, asyncio.Lock()):
                text = await in_thread(self._step, self.state, name, arguments)
            return CallToolResult(content=[TextContent(type="text", text=text)])

        mcp.list_tools, mcp.call_tool = list_tools, self._with_state(call_tool)

    def _step(self, state: State, name: str, arguments: Any) -> str:
        if state.done or state.error:
            return OVER
        try:
            episode = self.config.whetstone.client.resume(state.episode_id)
            text = OVER if episode.done else episode.step(action_from_call(name, arguments)).text
        except WhetstoneError as error:
            state.error = f"{type(error).__name__}: {error}"
            return OVER
        state.done = episode.done
        return text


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
