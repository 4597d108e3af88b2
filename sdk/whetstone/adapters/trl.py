"""TRL's `GRPOTrainer(environment_factory=...)`. It makes a tool of each public method."""

from __future__ import annotations

import asyncio
import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeVar

from whetstone.adapters.rollout import OVER, Options, Rollout, in_thread
from whetstone.errors import InfrastructureError, InvalidRequestError, WhetstoneError
from whetstone.tool_sets import tool_set_of
from whetstone.tools import action_from_call, tool_schemas

_Value = TypeVar("_Value")
_TYPES = {"string": str, "integer": int, "boolean": bool, "object": dict}


def environment_factories(**options: Any) -> dict[str, Callable[[], Environment]]:
    """A factory for each kind, which a row's `environment` picks. It takes the `Options`."""
    settings = Options(**options)
    # A wrong address fails here. Later it would only mask every rollout.
    kinds = [kind.name for kind in settings.client.capabilities().kinds]
    types = {kind: _environment_type(kind, tool_set_of(kind, settings.tool_set)) for kind in kinds}
    outage = _Outage()
    return {kind: functools.partial(made, settings, outage) for kind, made in types.items()}


async def finish_together(environments: Sequence[Environment], **batch: object) -> list[None]:
    """A reward function that pays nothing, but grades a batch at once: TRL awaits each in turn."""
    await asyncio.gather(*(environment.get_reward() for environment in environments))
    return [None] * len(environments)


@dataclass
class _Outage:
    """What a batch has learned. TRL waits for its rollouts in turn, so each must not wait anew."""

    error: InfrastructureError | None = None


class Environment:
    _kind: ClassVar[str]

    def __init__(self, options: Options, outage: _Outage | None = None) -> None:
        self._options = options
        self._outage = outage or _Outage()
        self._rollout: Rollout | None = None
        self._turn = asyncio.Lock()  # TRL starts all of a reply's calls together.

    def reset(self, task_id: str = "", **row: object) -> str:
        # TRL takes the system prompt from the row, and the tools from the factory.
        tool_set = tool_set_of(self._kind, self._options.tool_set)
        if row.get("tool_set", tool_set) != tool_set:
            raise InvalidRequestError("give task_rows and environment_factories the same tool_set")
        if self._rollout and not self._outage.error:
            self._rollout.abandon()
        self._rollout = rollout = Rollout(self._options, task_id)
        # A vLLM server continues only a group's first prompt, so one lost reset would spoil all.
        # A broken task fails the whole group alike, and is masked.
        if isinstance(rollout.error, InfrastructureError):
            raise rollout.error
        self._outage.error = None
        if rollout.error:
            return OVER
        if (kind := rollout.episode.kind) != self._kind:
            rollout.abandon()
            raise InvalidRequestError(f"{task_id} needs the {kind} factory, not {self._kind}")
        return rollout.episode.last.text

    async def get_reward(self) -> float | None:
        """TRL leaves a None out of its group's baseline, and gives it no advantage."""
        assert self._rollout, "reset comes first"
        return await self._play(self._rollout, self._rollout.finish)

    async def _call(self, name: str, arguments: dict[str, object]) -> str:
        assert self._rollout, "reset comes first"
        step = functools.partial(self._rollout.step, action_from_call(name, arguments))
        try:
            return await self._play(self._rollout, step)
        except WhetstoneError as error:  # TRL would show it to the model, and score the rest.
            self._rollout.error = error
            return OVER

    async def _play(self, rollout: Rollout, call: Callable[[], _Value]) -> _Value:
        async with self._turn:
            if rollout.done:
                return call()
            rollout.error = self._outage.error
            value = await in_thread(call)
            if isinstance(rollout.error, InfrastructureError):
                self._outage.error = rollout.error
            return value


@functools.cache
def _environment_type(kind: str, tool_set: str) -> type[Environment]:
    schemas = tool_schemas(kind, "anthropic", tool_set=tool_set)
    tools = {tool["name"]: _method(tool) for tool in schemas}
    return type(f"Whetstone{kind.title()}", (Environment,), {"_kind": kind, **tools})


def _method(tool: dict[str, Any]) -> Callable[..., Any]:
    """It takes any arguments, but declares the schema's: TRL reads the signature and docstring."""

    async def method(self: Environment, /, **arguments: object) -> str:
        return await self._call(tool["name"], arguments)

    schema = tool["input_schema"]
    fields, parameter = schema["properties"], inspect.Parameter
    parameters = [parameter("self", parameter.POSITIONAL_ONLY)]
    for name, field in fields.items():
        default = parameter.empty if name in schema["required"] else None
        parameters.append(
            parameter(name, parameter.KEYWORD_ONLY, default=default, annotation=_hint(field))
        )
    lines = [f"    {name}: {_description(field)}" for name, field in fields.items()]
    method.__name__ = tool["name"]
    method.__doc__ = "\n".join([tool["description"], "", "Args:", *lines])
    method.__annotations__ = {name: _hint(field) for name, field in fields.items()}
    method.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return method


def _hint(field: dict[str, Any]) -> object:
    if "enum" in field:
        return Literal.__getitem__(tuple(field["enum"]))
    return (
        list.__class_getitem__(_hint(field["items"])) if "items" in field else _TYPES[field["type"]]
    )


def _description(field: dict[str, Any]) -> str:
    """A type hint cannot describe an object's keys, so the text does."""
    keys = field.get("items", field).get("properties", {})
    described = (f"Key `{name}`: {key['description']}" for name, key in keys.items())
    return " ".join([field["description"], *described])
