"""The env service's calls. `Client` runs the same code without an event loop."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, Self, TypedDict, Unpack

from whetstone.async_episode import AsyncEpisode
from whetstone.credentials import Tls
from whetstone.docker_server import DockerServer
from whetstone.local_server import Folder, LocalServer
from whetstone.requests import build
from whetstone.tool_sets import system_prompt_of
from whetstone.transport import AsyncTransport, Transport, new_request_id
from whetstone.uploads import upload_requests
from whetstone.v1 import analytics_pb2, env_pb2
from whetstone.v1.episode_pb2 import EpisodeHandle, EpisodeState, TaskInfo

if TYPE_CHECKING:
    from whetstone.tasks import Task

DEFAULT_ADDRESS = "127.0.0.1:50051"
# Above the longest step: a 120 s command, then tests that may take 600 s.
DEFAULT_TIMEOUT = 900.0
DEFAULT_CONNECT_TIMEOUT = 5.0


class ResetOptions(TypedDict, total=False):
    kind: str | None
    difficulty: str | None
    split: str | None
    curriculum: bool
    seed: int | None
    reward_mode: str | None
    run: str | None
    max_steps: int | None
    max_text_chars: int | None
    measured_in: str | None
    min_pass_rate: float | None
    max_pass_rate: float | None
    tool_set: str | None


def _filter(kind: object, difficulty: object, split: object) -> env_pb2.TaskFilter:
    return build(env_pb2.TaskFilter, kind=kind, difficulty=difficulty, split=split)


class AsyncClient:
    """A connection to a Whetstone server, for use within one event loop.

    A call is retried for `timeout` seconds before it raises InfrastructureError, but for only
    `connect_timeout` seconds while the server has never answered.

    `token` defaults to WHETSTONE_TOKEN. `tls` is True to trust the usual authorities, or the path
    of one's certificate; it defaults to WHETSTONE_TLS_CA, and to plain text without that.
    """

    _transport_type: ClassVar[type[Transport]] = AsyncTransport

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        connect_timeout: float = DEFAULT_CONNECT_TIMEOUT,
        token: str | None = None,
        tls: Tls | None = None,
    ) -> None:
        self.address = address
        token = os.environ.get("WHETSTONE_TOKEN", "") if token is None else token
        tls = os.environ.get("WHETSTONE_TLS_CA", "") if tls is None else tls
        self._transport = self._transport_type(address, timeout, connect_timeout, token, tls)

    def with_token(self, token: str | None) -> Self:
        """The same connection under another token, or none. Closing either closes both."""
        view = copy.copy(self)
        view._transport = self._transport.with_token(token or "")
        return view

    @classmethod
    def local(
        cls,
        tasks: Folder | Iterable[Folder] = (),
        data: Folder | None = None,
        *,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Self:
        """Starts private services that end with this client. Without `data`, nothing is kept."""
        server = LocalServer(tasks, data)
        client = cls(server.address, timeout=timeout, token="", tls=False)
        client._transport.server = server
        return client

    @classmethod
    def from_docker_image(
        cls,
        image: str,
        tasks: Folder | Iterable[Folder] = (),
        *,
        engine: str | None = None,
        run_options: Sequence[str] = (),
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Self:
        """Starts a private server in a container that ends with this client. Nothing is kept.

        `engine` is the docker or podman command, and `run_options` are added to its `run`.
        """
        server = DockerServer(image, tasks, engine=engine, run_options=run_options)
        client = cls(server.address, timeout=timeout, token=server.token, tls=False)
        client._transport.server = server
        return client

    async def reset(
        self, task_id: str | None = None, **options: Unpack[ResetOptions]
    ) -> AsyncEpisode:
        """Starts an episode of the named task, or of the one `seed` picks among those matching."""
        return (await self.reset_group(task_id, count=1, **options))[0]

    async def reset_group(
        self, task_id: str | None = None, count: int = 8, **options: Unpack[ResetOptions]
    ) -> list[AsyncEpisode]:
        """Starts `count` episodes that differ only in their ids."""
        if unknown := options.keys() - ResetOptions.__annotations__.keys():
            raise TypeError(f"reset has no option {min(unknown)!r}")
        matching = _filter(*(options.pop(key, None) for key in ("kind", "difficulty", "split")))  # type: ignore[misc]
        request = build(
            env_pb2.ResetRequest,
            request_id=new_request_id(),
            task_id=task_id,
            filter=matching,
            count=count,
            **options,
        )
        reply: env_pb2.ResetResponse = await self._transport.call("Reset", request)
        return [self._sibling(reply.episode, episode_id) for episode_id in reply.episode_ids]

    def _sibling(self, first: EpisodeHandle, episode_id: str) -> AsyncEpisode:
        handle = EpisodeHandle()
        handle.CopyFrom(first)
        handle.state.episode_id = episode_id
        if handle.last.observation.HasField("workspace"):
            handle.last.observation.workspace.episode_id = episode_id
        return AsyncEpisode(self._transport, handle)

    async def resume(self, episode_id: str) -> AsyncEpisode:
        """An episode as it now stands, whichever client started it."""
        request = build(env_pb2.ResumeRequest, episode_id=episode_id)
        reply = await self._transport.call("Resume", request)
        return AsyncEpisode(self._transport, reply.episode)

    async def get_episode(self, episode_id: str) -> AsyncEpisode:
        """Any stored episode, even a closed or expired one, to read, replay or fork."""
        handle = EpisodeHandle(state=build(EpisodeState, episode_id=episode_id))
        stored = AsyncEpisode(self._transport, handle)
        state, log = await stored.state(), await stored.steps()
        prompts = {
            (kind.name, kind.system_prompt_version): system_prompt_of(kind, state.tool_set)
            for kind in (await self.capabilities()).kinds
        }
        prompt = prompts.get((state.kind, state.system_prompt_version), "")
        handle = EpisodeHandle(state=state, last=log[-1].result.message, system_prompt=prompt)
        return AsyncEpisode(self._transport, handle)

    async def list_tasks(
        self,
        kind: str | None = None,
        difficulty: str | None = None,
        split: str | None = None,
        *,
        measured_in: str | None = None,
        min_pass_rate: float | None = None,
        max_pass_rate: float | None = None,
    ) -> list[TaskInfo]:
        """Every matching task, by id. `measured_in` names the run whose pass rates count."""
        request = build(
            env_pb2.ListTasksRequest,
            filter=_filter(kind, difficulty, split),
            measured_in=measured_in,
            min_pass_rate=min_pass_rate,
            max_pass_rate=max_pass_rate,
        )
        tasks: list[TaskInfo] = []
        while True:
            page = await self._transport.call("ListTasks", request)
            tasks += page.tasks
            if not page.next_page_token:
                return tasks
            request.page_token = page.next_page_token

    async def list_episodes(
        self,
        *,
        run: str | None = None,
        task_id: str | None = None,
        status: str | None = None,
        min_score: float | None = None,
        max_score: float | None = None,
        flag: str | None = None,
        limit: int | None = None,
        kind: str | None = None,
        search: str | None = None,
        any_step: bool = False,
    ) -> list[EpisodeState]:
        """Matching episodes, newest first. With `any_step`, a flag that was undone counts too."""
        request = build(
            env_pb2.ListEpisodesRequest,
            run=run,
            task_id=task_id,
            status=status,
            min_score=min_score,
            max_score=max_score,
            flag=flag,
            kind=kind,
            search=search,
            any_step=any_step,
        )
        episodes: list[EpisodeState] = []
        while True:
            page = await self._transport.call("ListEpisodes", request)
            episodes += page.episodes
            if not page.next_page_token or (limit is not None and len(episodes) >= limit):
                return episodes[:limit]
            request.page_token = page.next_page_token

    async def list_runs(self) -> list[analytics_pb2.RunInfo]:
        """The 1,000 runs that began an episode most recently, newest first."""
        return list((await self._transport.call("ListRuns", env_pb2.ListRunsRequest())).runs)

    async def analytics(
        self, run: str | None = None, *, kind: str | None = None
    ) -> analytics_pb2.Analytics:
        """Score distributions and pass rates for a run, or for every run."""
        request = build(env_pb2.GetAnalyticsRequest, run=run, kind=kind)
        reply: env_pb2.GetAnalyticsResponse = await self._transport.call("GetAnalytics", request)
        return reply.analytics

    async def leaderboard(
        self,
        task_id: str | None = None,
        *,
        run: str | None = None,
        kind: str | None = None,
        difficulty: str | None = None,
        split: str | None = None,
    ) -> list[analytics_pb2.LeaderboardEntry]:
        """The ten best episodes: by score, then by fewest steps."""
        matching = _filter(kind, difficulty, split)
        request = build(env_pb2.GetLeaderboardRequest, run=run, task_id=task_id, filter=matching)
        return list((await self._transport.call("GetLeaderboard", request)).entries)

    async def curriculum(
        self, run: str = "", *, kind: str | None = None
    ) -> analytics_pb2.Curriculum:
        """A run's level, for one kind or across them."""
        request = build(env_pb2.GetCurriculumRequest, run=run, kind=kind)
        reply: env_pb2.GetCurriculumResponse = await self._transport.call("GetCurriculum", request)
        return reply.curriculum

    async def dependency_graph(self, task_id: str) -> analytics_pb2.DependencyGraph:
        """Which of a task's bugs mask which. Do not show it to an agent."""
        request = build(env_pb2.GetDependencyGraphRequest, task_id=task_id)
        reply = await self._transport.call("GetDependencyGraph", request)
        graph: analytics_pb2.DependencyGraph = reply.graph
        return graph

    async def report_score(self, task_id: str, score: float, *, run: str = "") -> None:
        """Records a score that the client worked out. It is kept apart from graded ones."""
        request = build(
            env_pb2.ReportScoreRequest,
            request_id=new_request_id(),
            run=run,
            task_id=task_id,
            score=score,
        )
        await self._transport.call("ReportScore", request)

    async def add_tasks(self, tasks: Iterable[Task]) -> int:
        """Stores tasks for every replica, without their solutions, and returns how many.

        They replace any with the same ids. On a server with tokens it needs an admin's.
        """
        count = 0
        for request in upload_requests(tasks):
            await self._transport.call("AddTasks", request)
            count += len(request.tasks)
        return count

    async def capabilities(self) -> analytics_pb2.Capabilities:
        """The server's version, kinds, reward modes and limits."""
        reply = await self._transport.call("GetCapabilities", env_pb2.GetCapabilitiesRequest())
        capabilities: analytics_pb2.Capabilities = reply.capabilities
        return capabilities

    async def close(self) -> None:
        """Disconnects, and stops private services. Episodes stay on the server."""
        await self._transport.close()

    async def __aenter__(self) -> Self:
        await self._transport.wait_for_server()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()
