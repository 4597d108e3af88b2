"""mini-swe-agent's `environment_class` and `agent_class` for one refactor or repair episode."""

from __future__ import annotations

import logging
import shlex
from collections.abc import Iterable
from typing import Annotated, Any

from minisweagent.agents.default import DefaultAgent
from minisweagent.exceptions import LimitsExceeded, Submitted
from minisweagent.models.utils.actions_toolcall import BASH_TOOL
from pydantic import BaseModel, ConfigDict, Field

from whetstone.adapters.rollout import Options
from whetstone.async_client import DEFAULT_ADDRESS, DEFAULT_TIMEOUT
from whetstone.errors import InfrastructureError, InvalidRequestError
from whetstone.evaluation.providers import says_context_is_full
from whetstone.tool_sets import SHELL

_SUBMIT = "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"
# Its prompts describe the machine that runs the commands, which is the jail and not this one.
_SYSTEM = {"system": "Linux", "release": "", "version": "", "machine": ""}

_log = logging.getLogger(__name__)


class WhetstoneEnvironmentConfig(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    task_id: str = Field(min_length=1)
    address: str = DEFAULT_ADDRESS
    retry_seconds: float = DEFAULT_TIMEOUT
    run: str | None = None
    max_steps: int | None = None
    max_text_chars: int | None = None
    # As in mini-swe-agent's own environments.
    cwd: str = ""
    env: dict[Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")], str] = {}
    timeout: int = Field(default=30, ge=1, le=120)


class WhetstoneEnvironment:
    """Each command is a step. An outage raises, so it is never shown as a command's output."""

    def __init__(self, **settings: Any) -> None:
        self.config = config = WhetstoneEnvironmentConfig(**settings)
        self.episode = Options(config.address, config.retry_seconds).client.reset(
            config.task_id,
            reward_mode="terminal",
            run=config.run,
            max_steps=config.max_steps,
            max_text_chars=config.max_text_chars,
            tool_set=SHELL,
        )
        if self.episode.tool_set != SHELL:
            self.episode.close()
            raise InvalidRequestError(
                f"{config.task_id} is a {self.episode.kind} task, which has no shell"
            )
        self.task = self.episode.last.text

    def execute(
        self, action: dict[str, Any], cwd: str = "", *, timeout: int | None = None
    ) -> dict[str, Any]:
        if not self.episode.done:
            script, folder = self._script(action.get("command", "")), cwd or self.config.cwd
            result = self.episode.run_shell(script, timeout or self.config.timeout, folder)
            ran = result.message.observation.workspace.execution
            output = ran.stdout + ran.stderr
            if ran.return_code == 0 and output.lstrip().partition("\n")[0].strip() == _SUBMIT:
                self.episode.finish()
                raise Submitted(self._exit("Submitted"))
            if not result.done:
                stopped = ran.timed_out or ran.out_of_memory
                code = -1 if stopped else ran.return_code
                return {"output": output, "returncode": code, "exception_info": ran.run_error}
        raise LimitsExceeded(self._exit("LimitsExceeded"))

    def finish(self, messages: Iterable[dict[str, Any]] = (), model: str = "") -> float:
        """Grades the episode as it stands, and keeps the agent's messages as its transcript."""
        score = self.episode.finish().score
        if said := [_with_facts(message) for message in messages if message.get("role") != "exit"]:
            tools = [BASH_TOOL] if any(message.get("tool_calls") for message in said) else None
            try:
                self.episode.attach_transcript(said, model=model, tools=tools)
            except (InvalidRequestError, InfrastructureError) as error:
                _log.warning("Episode %s has no transcript: %s", self.episode.id, error)
        return score

    def get_template_vars(self, **more: Any) -> dict[str, Any]:
        return self.config.model_dump() | _SYSTEM | {"whetstone_task": self.task} | more

    def serialize(self) -> dict[str, Any]:
        name = f"{type(self).__module__}.{type(self).__name__}"
        config = {"environment": self.config.model_dump(mode="json"), "environment_type": name}
        score = self.episode.last.score if self.episode.done else None
        facts = {"episode_id": self.episode.id, "score": score}
        return {"info": {"config": config, "whetstone": facts}}

    def _script(self, command: Any) -> Any:
        """What is not text goes as it is, to be answered as a malformed action."""
        exports = "".join(f"; export {k}={shlex.quote(v)}" for k, v in self.config.env.items())
        return f"exec 2>&1{exports}\n{command}" if isinstance(command, str) else command

    def _exit(self, status: str) -> dict[str, Any]:
        patch = self.episode.patch().decode(errors="replace")
        extra = {"exit_status": status, "submission": patch}
        return {"role": "exit", "content": patch, "extra": extra}


class WhetstoneAgent(DefaultAgent):  # type: ignore[misc]
    """The default agent, given the episode's task. It is graded however its own limits stop it."""

    env: WhetstoneEnvironment

    def run(self, task: str = "", **more: Any) -> dict[str, Any]:
        try:
            super().run(f"{self.env.task}\n\n{task}".strip(), **more)
        except Exception as error:
            if not (self.env.episode.last.step and says_context_is_full(str(error))):
                raise
        score = self.env.finish(self.messages, self.model.config.model_name)
        self.save(self.config.output_path)
        return {**self.messages[-1].get("extra", {}), "score": score}

    def query(self) -> dict[str, Any]:
        message: dict[str, Any] = super().query()
        message.setdefault("extra", {})["after_step"] = self.env.episode.last.step
        return message


def _with_facts(message: dict[str, Any]) -> dict[str, Any]:
    if message.get("role") != "assistant":
        return message
    extra = message.get("extra", {})
    usage = (extra.get("response") or {}).get("usage")
    return message | {"usage": usage, "after_step": extra.get("after_step")}
