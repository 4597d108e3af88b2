"""The RPCs of env.proto."""

from __future__ import annotations

import asyncio
import secrets
from typing import Any

from env_service.episodes import Episodes
from env_service.kinds.registry import discover_kinds
from env_service.playing.backends import Backends, TaskServices
from env_service.playing.replay import Replays
from env_service.reporting.activity import Activity
from env_service.reporting.groups import get_group, list_groups
from env_service.reporting.overviews import Overviews, dependency_graph, review_answers
from env_service.reporting.summaries import summarise
from env_service.rpc import options
from env_service.rpc.many_steps import stream_outcomes
from env_service.rpc.messages import episode_state, step_record
from env_service.rpc.retries import Retries
from env_service.settings import EnvSettings
from env_service.store.analytics import AnalyticsStore
from env_service.store.database import Database
from env_service.store.episodes import EpisodeStore
from env_service.store.groups import GroupStore
from env_service.store.records import FINISHED, Receipt, Request
from env_service.store.timeline import TimelineStore
from env_service.store.transcripts import TranscriptStore
from env_service.tasks.additions import Additions
from env_service.tasks.catalog import Catalog
from env_service.tasks.library import Library
from env_service.tasks.pass_rates import PassRates, band_of
from env_service.workspace import browsing
from env_service.workspace.export import export_patch
from service_base.access import Access
from service_base.calls import CALLER, Context, handles_calls
from whetstone import limits, transcripts
from whetstone.errors import AccessDeniedError, InvalidRequestError, TaskNotFoundError
from whetstone.tasks import Task
from whetstone.trees import Tree
from whetstone.v1 import env_pb2 as pb
from whetstone.v1 import groups_pb2
from whetstone.v1.env_pb2_grpc import EnvServiceServicer
from whetstone.v1.episode_pb2 import StepResult

# Small enough to pass through JSON and any random number generator unchanged.
_DRAWN_SEED_BITS = 31


def _given(call: Any, field: str) -> Any:
    return getattr(call, field) if call.HasField(field) else None


@handles_calls
class EnvServicer(EnvServiceServicer):
    def __init__(
        self, settings: EnvSettings, catalog: Catalog, database: Database, backends: Backends
    ) -> None:
        self.access = Access.for_trainers(settings)
        self._kinds = kinds = discover_kinds()
        self._catalog = catalog
        self._backends = backends
        self._store = store = EpisodeStore(database)
        self._analytics = AnalyticsStore(database)
        self._groups = GroupStore(database)
        self._library = library = Library(catalog, store, settings.content_cache_mb * limits.MIB)
        storage = settings.episode_storage_mb * limits.MIB
        self._episodes = Episodes(kinds, store, library, backends, storage)
        self._replays = Replays(kinds, store, library, backends)
        self._retries = Retries(store)
        self._transcripts = TranscriptStore(database)
        self._timeline = TimelineStore(database)
        self.activity = Activity(self._timeline)
        self.additions = Additions(catalog, database)
        self._pass_rates = PassRates(self._analytics)
        self._overviews = Overviews(
            kinds, catalog, self._analytics, self._pass_rates, settings.episode_idle_seconds
        )

    async def Reset(self, call: pb.ResetRequest, context: Context) -> pb.ResetResponse:
        async def attempt(request: Request | None) -> pb.ResetResponse:
            seed = call.seed if call.HasField("seed") else secrets.randbits(_DRAWN_SEED_BITS)
            task_id = await self._choose_task(call, seed)
            first, ids = await self._episodes.reset(call, task_id, seed, request)
            return pb.ResetResponse(episode=first, episode_ids=ids)

        async def recall(receipt: Receipt) -> pb.ResetResponse:
            first = await self._episodes.recall_handle(receipt)
            return pb.ResetResponse(episode=first, episode_ids=receipt.episode_ids)

        with self.activity.counting(CALLER.get().name, options.name("run", call.run)):
            return await self._retries.once(call, attempt, recall)

    async def _choose_task(self, call: pb.ResetRequest, seed: int) -> str:
        if call.curriculum and (call.task_id or call.filter.difficulty):
            raise InvalidRequestError("the curriculum picks the task; give no task or difficulty")
        band = band_of(call)
        if band and call.task_id:
            raise InvalidRequestError("measured_in picks the task; give no task")
        if call.task_id:
            return await self.additions.known(call.task_id)
        criteria = options.criteria(call.filter, self._kinds)
        if call.curriculum:
            standing = await self._overviews.curriculum(call.run, criteria.kind)
            criteria = criteria._replace(difficulty=standing.level)
        among = await self._pass_rates.recently_within(band) if band else None
        if task_id := self._catalog.sample(criteria, seed, among):
            return task_id
        raise TaskNotFoundError(f"no matching task has {band}")

    async def Step(self, call: pb.StepRequest, context: Context) -> pb.StepResponse:
        return pb.StepResponse(result=await self._step(call))

    async def StepMany(self, call: pb.StepManyRequest, context: Context) -> None:  # type: ignore[override]
        await stream_outcomes(call, self._step, context)

    async def _step(self, call: pb.StepRequest) -> StepResult:
        episode = await self._episodes.permitted(call.episode_id)
        after_step = _given(call, "after_step")
        with self.activity.counting(episode.owner, episode.run):
            return await self._retries.once(
                call,
                lambda request: self._episodes.step(episode.id, after_step, call.action, request),
                self._episodes.recall_result,
            )

    async def Finish(self, call: pb.FinishRequest, context: Context) -> pb.FinishResponse:
        episode = await self._episodes.permitted(call.episode_id)
        with self.activity.counting(episode.owner, episode.run):
            return pb.FinishResponse(result=await self._episodes.finish(episode.id))

    async def GetState(self, call: pb.GetStateRequest, context: Context) -> pb.GetStateResponse:
        episode = await self._store.episode(await self._permitted(call.episode_id))
        return pb.GetStateResponse(state=episode_state(episode))

    async def Fork(self, call: pb.ForkRequest, context: Context) -> pb.ForkResponse:
        episode_id = await self._permitted(call.episode_id)
        number, run = _given(call, "step"), _given(call, "run")
        child = await self._retries.once(
            call,
            lambda request: self._episodes.fork(episode_id, number, run, call.tool_set, request),
            self._episodes.recall_handle,
        )
        return pb.ForkResponse(episode=child)

    async def Resume(self, call: pb.ResumeRequest, context: Context) -> pb.ResumeResponse:
        handle = await self._episodes.resume(await self._permitted(call.episode_id))
        return pb.ResumeResponse(episode=handle)

    async def Close(self, call: pb.CloseRequest, context: Context) -> pb.CloseResponse:
        episode = await self._episodes.close(await self._permitted(call.episode_id))
        return pb.CloseResponse(state=episode_state(episode))

    async def ListTasks(self, call: pb.ListTasksRequest, context: Context) -> pb.ListTasksResponse:
        return await self._overviews.tasks(call)

    async def ListEpisodes(
        self, call: pb.ListEpisodesRequest, context: Context
    ) -> pb.ListEpisodesResponse:
        return await self._overviews.episodes(call)

    async def ListSteps(self, call: pb.ListStepsRequest, context: Context) -> None:  # type: ignore[override]
        episode = await self._store.episode(await self._permitted(call.episode_id))
        for step_id in await self._store.log(episode):
            record = step_record(await self._store.step(step_id), episode.id)
            await context.write(pb.ListStepsResponse(record=record))

    async def AttachTranscript(
        self, call: pb.AttachTranscriptRequest, context: Context
    ) -> pb.AttachTranscriptResponse:
        episode = await self._episodes.permitted(call.episode_id)
        transcript = await asyncio.to_thread(transcripts.checked, call.transcript)
        await self._transcripts.save(episode.id, transcript)
        return pb.AttachTranscriptResponse()

    async def GetTranscript(
        self, call: pb.GetTranscriptRequest, context: Context
    ) -> pb.GetTranscriptResponse:
        episode = await self._store.episode(await self._permitted(call.episode_id))
        return pb.GetTranscriptResponse(transcript=await self._transcripts.load(episode.id))

    async def GetPatch(self, call: pb.GetPatchRequest, context: Context) -> None:  # type: ignore[override]
        task, files = await self._files_at(call.episode_id, _given(call, "step"))
        earlier = None
        if call.from_step:
            _, earlier = await self._files_at(call.episode_id, call.from_step)
        patch = await export_patch(TaskServices(self._backends, task), task, files, earlier)
        for start in range(0, len(patch), limits.MIB):
            await context.write(pb.GetPatchResponse(data=patch[start : start + limits.MIB]))

    async def ListFiles(self, call: pb.ListFilesRequest, context: Context) -> pb.ListFilesResponse:
        task, files = await self._files_at(call.episode_id, _given(call, "step"))
        return await asyncio.to_thread(browsing.list_files, task.repo, files, call.changed_only)

    async def ReadFile(self, call: pb.ReadFileRequest, context: Context) -> pb.ReadFileResponse:
        _, files = await self._files_at(call.episode_id, _given(call, "step"))
        return await asyncio.to_thread(browsing.read_file, files, call.path)

    async def ResolvePath(
        self, call: pb.ResolvePathRequest, context: Context
    ) -> pb.ResolvePathResponse:
        task, files = await self._files_at(call.episode_id, _given(call, "step"))
        return browsing.resolve(task, files, call.path)

    async def GetReviewAnswers(
        self, call: pb.GetReviewAnswersRequest, context: Context
    ) -> pb.GetReviewAnswersResponse:
        episode = await self._store.episode(await self._permitted(call.episode_id))
        if episode.status != FINISHED:
            raise InvalidRequestError("the answers are shown once the episode has finished")
        task = await self._library.stored_task(episode.task_digest)
        return pb.GetReviewAnswersResponse(answers=review_answers(task))

    async def _files_at(self, episode_id: str, number: int | None) -> tuple[Task, Tree]:
        episode, step = await self._episodes.position(await self._permitted(episode_id), number)
        task = await self._library.stored_task(episode.task_digest)
        return task, await self._library.tree(step.files)

    async def _permitted(self, episode_id: str) -> str:
        if CALLER.get().admin:
            return options.episode_id(episode_id)
        return (await self._episodes.permitted(episode_id)).id

    async def ListRuns(self, call: pb.ListRunsRequest, context: Context) -> pb.ListRunsResponse:
        return pb.ListRunsResponse(runs=await self._overviews.runs())

    async def Replay(self, call: pb.ReplayRequest, context: Context) -> pb.ReplayResponse:
        episode_id = await self._permitted(call.episode_id)
        steps = await self._replays.replay(episode_id, final_only=call.final_only)
        return pb.ReplayResponse(steps=steps)

    async def GetAnalytics(
        self, call: pb.GetAnalyticsRequest, context: Context
    ) -> pb.GetAnalyticsResponse:
        await self.activity.flush()
        analytics = await summarise(call, self._kinds, self._analytics, self._timeline)
        return pb.GetAnalyticsResponse(analytics=analytics)

    async def GetLeaderboard(
        self, call: pb.GetLeaderboardRequest, context: Context
    ) -> pb.GetLeaderboardResponse:
        return pb.GetLeaderboardResponse(entries=await self._overviews.leaderboard(call))

    async def ListGroups(
        self, call: groups_pb2.ListGroupsRequest, context: Context
    ) -> groups_pb2.ListGroupsResponse:
        return await list_groups(call, self._kinds, self._groups)

    async def GetGroup(
        self, call: groups_pb2.GetGroupRequest, context: Context
    ) -> groups_pb2.GetGroupResponse:
        return await get_group(call, self._groups)

    async def GetCurriculum(
        self, call: pb.GetCurriculumRequest, context: Context
    ) -> pb.GetCurriculumResponse:
        return pb.GetCurriculumResponse(
            curriculum=await self._overviews.curriculum(call.run, call.kind),
            by_owner=await self._overviews.curricula(call.run, call.kind),
        )

    async def GetDependencyGraph(
        self, call: pb.GetDependencyGraphRequest, context: Context
    ) -> pb.GetDependencyGraphResponse:
        task = await self._library.current_task(await self.additions.known(call.task_id))
        return pb.GetDependencyGraphResponse(graph=dependency_graph(task.truth.bugs))

    async def ReportScore(
        self, call: pb.ReportScoreRequest, context: Context
    ) -> pb.ReportScoreResponse:
        async def attempt(request: Request | None) -> None:
            task = self._catalog.info(await self.additions.known(call.task_id))
            run, score = options.name("run", call.run), options.score("score", call.score)
            await self._analytics.report_score(
                CALLER.get().name, run, task.id, task.kind, score, request
            )

        async def recall(receipt: Receipt) -> None:
            """The reply is empty."""

        await self._retries.once(call, attempt, recall)
        return pb.ReportScoreResponse()

    async def AddTasks(self, call: pb.AddTasksRequest, context: Context) -> pb.AddTasksResponse:
        if not CALLER.get().admin:
            raise AccessDeniedError("adding tasks needs an admin's token")
        await self.additions.add(call)
        return pb.AddTasksResponse()

    async def GetCapabilities(
        self, call: pb.GetCapabilitiesRequest, context: Context
    ) -> pb.GetCapabilitiesResponse:
        return pb.GetCapabilitiesResponse(capabilities=self._overviews.capabilities())
