"""An episode as its client knows it. `Episode` runs the same code without an event loop."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Coroutine, Iterable, Mapping, Sequence
from typing import Any, Self

from whetstone.action_methods import ActionMethods
from whetstone.actions import ActionLike, to_action
from whetstone.errors import CallerError, EpisodeOverError, StaleStepError
from whetstone.requests import build
from whetstone.results import Result, Step
from whetstone.transcripts import to_transcript
from whetstone.transport import Transport, new_request_id
from whetstone.v1 import env_pb2
from whetstone.v1.actions_pb2 import Action
from whetstone.v1.episode_pb2 import EpisodeHandle, EpisodeState, StepResult
from whetstone.v1.transcript_pb2 import Transcript


class EpisodeFacts(ABC):
    """What is known of an episode without asking the server."""

    def __init__(self, handle: EpisodeHandle) -> None:
        self._handle = handle
        self.id = handle.state.episode_id
        self.task_id = handle.state.task_id
        self.kind = handle.state.kind
        self.tool_set = handle.state.tool_set
        self.seed = handle.state.seed
        self.max_steps = handle.state.max_steps
        self.system_prompt = handle.system_prompt

    @property
    @abstractmethod
    def last(self) -> Result:
        """The latest result, which at first is the reset's."""

    @property
    def done(self) -> bool:
        return self.last.done

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.id!r}, task_id={self.task_id!r}, last={self.last})"


class AsyncEpisode(EpisodeFacts, ActionMethods[Coroutine[Any, Any, Result]]):
    """Get one from a client. It takes one step at a time; fork it to take several at once."""

    def __init__(self, transport: Transport, handle: EpisodeHandle) -> None:
        super().__init__(handle)
        self._transport = transport
        self._last = Result(handle.last)
        # Steps whose replies never came. All follow the same step, so at most one was committed.
        self._unconfirmed: list[env_pb2.StepRequest] = []

    @property
    def last(self) -> Result:
        return self._last

    async def step(self, action: ActionLike) -> Result:
        """Takes an action, typed or in its JSON form. A malformed one uses a step like any other.

        After an InfrastructureError, giving the same action again never runs it twice.
        """
        typed = to_action(action)
        try:
            return await self._send_step(typed)
        except (StaleStepError, EpisodeOverError):
            if not self._unconfirmed:
                raise
        # A step that the caller gave up on was committed after all, so this one follows it.
        resumed = await self._transport.call("Resume", env_pb2.ResumeRequest(episode_id=self.id))
        self._advance(resumed.episode.last)
        return await self._send_step(typed)

    async def _send_step(self, action: Action) -> Result:
        earlier = next((sent for sent in self._unconfirmed if sent.action == action), None)
        request = earlier or env_pb2.StepRequest(
            request_id=new_request_id(),
            episode_id=self.id,
            after_step=self.last.step,
            action=action,
        )
        try:
            reply = await self._transport.call("Step", request)
        except BaseException as error:  # Cancellation leaves the outcome unknown too.
            if earlier is None and not isinstance(error, CallerError):
                self._unconfirmed.append(request)
            raise
        return self._advance(reply.result)

    def _advance(self, result: StepResult) -> Result:
        self._unconfirmed.clear()
        self._last = Result(result)
        return self.last

    async def finish(self) -> Result:
        """Grades the episode as it stands, using no step. If it is done, returns `last` again."""
        reply = await self._transport.call("Finish", env_pb2.FinishRequest(episode_id=self.id))
        return self._advance(reply.result)

    async def fork(self, step: int | None = None, *, run: str | None = None) -> AsyncEpisode:
        """A new episode that shares this one's steps, or only the first `step` of them."""
        request = build(
            env_pb2.ForkRequest, request_id=new_request_id(), episode_id=self.id, step=step, run=run
        )
        return AsyncEpisode(self._transport, (await self._transport.call("Fork", request)).episode)

    async def state(self) -> EpisodeState:
        """The server's record of the episode."""
        request = env_pb2.GetStateRequest(episode_id=self.id)
        reply: env_pb2.GetStateResponse = await self._transport.call("GetState", request)
        return reply.state

    async def close(self) -> EpisodeState:
        """Ends an open episode without a score, and leaves any other as it is."""
        request = env_pb2.CloseRequest(episode_id=self.id)
        reply: env_pb2.CloseResponse = await self._transport.call("Close", request)
        return reply.state

    async def steps(self) -> list[Step]:
        """The log, from the reset on."""
        request = env_pb2.ListStepsRequest(episode_id=self.id)
        records = [reply.record for reply in await self._transport.call("ListSteps", request)]
        return [
            Step(r.action if r.HasField("action") else None, Result(r.result), r.files)
            for r in records
        ]

    async def attach_transcript(
        self,
        messages: Iterable[Any],
        *,
        model: str = "",
        tools: Sequence[Mapping[str, Any]] | None = None,
    ) -> None:
        """Keeps the conversation, in OpenAI's chat form, in place of any attached before.

        An assistant's message may also have `reasoning_content`, `usage`, `finish_reason`, and
        `after_step`: the steps that had been used before it.
        """
        transcript = to_transcript(messages, model, tools)
        request = env_pb2.AttachTranscriptRequest(episode_id=self.id, transcript=transcript)
        await self._transport.call("AttachTranscript", request)

    async def transcript(self) -> Transcript | None:
        """The conversation, if one was attached."""
        request = env_pb2.GetTranscriptRequest(episode_id=self.id)
        reply: env_pb2.GetTranscriptResponse = await self._transport.call("GetTranscript", request)
        return reply.transcript if reply.HasField("transcript") else None

    async def files(self, step: int | None = None) -> list[env_pb2.FileInfo]:
        """The workspace's files, for a person to look at. It uses no step."""
        request = build(env_pb2.ListFilesRequest, episode_id=self.id, step=step)
        return list((await self._transport.call("ListFiles", request)).files)

    async def read_file(self, path: str, step: int | None = None) -> bytes:
        """Up to the first 2 MiB of one of those files. It uses no step."""
        request = build(env_pb2.ReadFileRequest, episode_id=self.id, step=step, path=path)
        reply: env_pb2.ReadFileResponse = await self._transport.call("ReadFile", request)
        return reply.data

    async def patch(self, step: int | None = None, *, from_step: int | None = None) -> bytes:
        """A git patch from the task's files, or a step's, to the episode's, byte for byte."""
        request = build(env_pb2.GetPatchRequest, episode_id=self.id, step=step, from_step=from_step)
        return b"".join(reply.data for reply in await self._transport.call("GetPatch", request))

    async def replay(self, *, final_only: bool = False) -> list[env_pb2.ReplayedStep]:
        """Grades the stored steps again, bypassing caches. It changes nothing."""
        request = build(env_pb2.ReplayRequest, episode_id=self.id, final_only=final_only)
        return list((await self._transport.call("Replay", request)).steps)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        if not self.done:
            await self.close()
