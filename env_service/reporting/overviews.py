"""Answers about many tasks or episodes: lists, leaderboards and capabilities."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from itertools import islice

from env_service.kinds.registry import Kinds
from env_service.playing.results import MODES
from env_service.rpc import options
from env_service.rpc.messages import STATUSES, episode_state, timestamp
from env_service.store.analytics import AnalyticsStore, Narrowing, Selection
from env_service.tasks.catalog import Catalog, Criteria
from env_service.tasks.pass_rates import PassRates, band_of
from service_base.calls import CALLER, EPISODE_ID
from service_base.curriculum import Standing
from whetstone import limits
from whetstone.errors import InvalidRequestError
from whetstone.tasks import Bug, Task
from whetstone.tool_sets import action_names
from whetstone.v1 import analytics_pb2, env_pb2
from whetstone.v1.review_pb2 import ReviewAnswer

LEADERBOARD_SIZE = 10
_LISTED_RUNS = 1000
_MOST_TASKS_FOUND = 10_000

# Descriptions may be long, and a page must fit in the 4 MiB that a plain gRPC client accepts.
_PAGE_BYTES = 3 * limits.MIB
_BAD_TOKEN = "page_token must be the next_page_token of an earlier reply"


@dataclass(frozen=True)
class Overviews:
    kinds: Kinds
    catalog: Catalog
    store: AnalyticsStore
    pass_rates: PassRates
    idle_seconds: float

    async def tasks(self, call: env_pb2.ListTasksRequest) -> env_pb2.ListTasksResponse:
        criteria, size = (
            options.criteria(call.filter, self.kinds),
            options.page_size(call.page_size),
        )
        if call.page_token and call.page_token not in self.catalog:
            raise InvalidRequestError(_BAD_TOKEN)
        band = band_of(call)
        passes = await self.pass_rates.within(band) if band else None
        response, room = env_pb2.ListTasksResponse(), _PAGE_BYTES
        query, search = options.name("query", call.query), options.name("search", call.search)
        found = self.catalog.find(
            criteria, call.page_token, among=passes, in_id=query, anywhere=search
        )
        for task in await asyncio.to_thread(list, islice(found, size + 1)):
            if len(response.tasks) == size or room <= 0:
                response.next_page_token = response.tasks[-1].id
                break
            response.tasks.append(task)
            if passes:
                listed, its = response.tasks[-1], passes[task.id]
                listed.scored, listed.pass_rate = its.scored, its.rate
            room -= task.ByteSize()
        return response

    async def episodes(self, call: env_pb2.ListEpisodesRequest) -> env_pb2.ListEpisodesResponse:
        if call.page_token and not EPISODE_ID.fullmatch(call.page_token):
            raise InvalidRequestError(_BAD_TOKEN)
        size = options.page_size(call.page_size)
        lowest = options.score("min_score", call.min_score)
        highest = options.score("max_score", call.max_score)
        search = options.name("search", call.search).strip()
        found = await self.store.newest(
            Selection(
                owner=CALLER.get().scope,
                run=options.name("run", call.run) if call.HasField("run") else None,
                task_id=options.name("task_id", call.task_id) or None,
                kind=options.choice("kind", call.kind, self.kinds) or None,
            ),
            Narrowing(
                status=options.enum_name("status", call.status, STATUSES),
                min_score=lowest if call.HasField("min_score") else None,
                max_score=highest if call.HasField("max_score") else None,
                flag=options.name("flag", call.flag),
                any_step=call.any_step,
                counted_only=call.counted_only,
                search=search,
                tasks_found=await self._described_by(search) if search else (),
            ),
            before_id=call.page_token,
            limit=size + 1,
        )
        return env_pb2.ListEpisodesResponse(
            episodes=map(episode_state, found[:size]),
            next_page_token=found[size - 1].id if len(found) > size else "",
        )

    async def _described_by(self, search: str) -> list[str]:
        """The ids of the tasks that have this in their name or description alone."""
        found = self.catalog.find(Criteria(), anywhere=search)
        others = (task.id for task in found if search.lower() not in task.id.lower())
        ids = await asyncio.to_thread(list, islice(others, _MOST_TASKS_FOUND + 1))
        if len(ids) > _MOST_TASKS_FOUND:
            raise InvalidRequestError(
                f"over {_MOST_TASKS_FOUND:,} tasks mention {search!r}; search for something rarer"
            )
        return ids

    async def runs(self) -> list[analytics_pb2.RunInfo]:
        return [
            analytics_pb2.RunInfo(**{**run._asdict(), "latest": timestamp(run.latest)})
            for run in await self.store.runs(CALLER.get().scope, _LISTED_RUNS)
        ]

    async def leaderboard(
        self, call: env_pb2.GetLeaderboardRequest
    ) -> list[analytics_pb2.LeaderboardEntry]:
        criteria = options.criteria(call.filter, self.kinds)
        selection = Selection(
            owner=CALLER.get().scope,
            run=options.name("run", call.run) if call.HasField("run") else None,
            task_id=options.name("task_id", call.task_id) or None,
            kind=criteria.kind or None,
            difficulty=criteria.difficulty or None,
            split=criteria.split or None,
        )
        return [
            analytics_pb2.LeaderboardEntry(
                episode_id=episode.id,
                task_id=episode.task_id,
                run=episode.run,
                score=episode.final_score or 0.0,
                steps=episode.step_count,
                finished=timestamp(episode.updated),
            )
            for episode in await self.store.best(selection, LEADERBOARD_SIZE)
        ]

    async def curriculum(self, run: str, kind: str) -> analytics_pb2.Curriculum:
        standing = await self.store.standing(
            CALLER.get().name, options.name("run", run), options.choice("kind", kind, self.kinds)
        )
        return _curriculum(standing)

    async def curricula(self, run: str, kind: str) -> dict[str, analytics_pb2.Curriculum]:
        """Of each owner whose episodes the caller sees."""
        standings = await self.store.standings(
            CALLER.get().scope, options.name("run", run), options.choice("kind", kind, self.kinds)
        )
        return {owner: _curriculum(standing) for owner, standing in standings.items()}

    def capabilities(self) -> analytics_pb2.Capabilities:
        return analytics_pb2.Capabilities(
            version=version("whetstone-rl"),
            kinds=[
                analytics_pb2.KindInfo(
                    name=name,
                    actions=action_names(name),
                    system_prompt=kind.system_prompt,
                    system_prompt_version=kind.prompt_version,
                    system_prompts=kind.system_prompts,
                    tasks=self.catalog.count(Criteria(kind=name)),
                )
                for name, kind in sorted(self.kinds.items())
            ],
            reward_modes=MODES,
            limits={
                "action_bytes": limits.ACTION_BYTES,
                "episode_idle_seconds": int(self.idle_seconds),
                "group_size": options.MAX_GROUP_SIZE,
                "max_steps": limits.MAX_STEPS,
                "max_text_chars": options.MAX_TEXT_CHARS,
                "page_size": options.MAX_PAGE_SIZE,
                "workspace_bytes": limits.WORKSPACE_BYTES,
                "workspace_entries": limits.WORKSPACE_ENTRIES,
            },
        )


def _curriculum(standing: Standing) -> analytics_pb2.Curriculum:
    return analytics_pb2.Curriculum(level=standing.level, recent_scores=standing.recent_scores)


def review_answers(task: Task) -> list[ReviewAnswer]:
    return [
        ReviewAnswer(pr_id=pr_id, verdict=truth.verdict, roles=truth.roles)
        for pr_id, truth in task.truth.pull_requests.items()
    ]


def dependency_graph(bugs: Sequence[Bug]) -> analytics_pb2.DependencyGraph:
    masks = [(masking, bug.id) for bug in bugs for masking in bug.masked_by]
    entangled = {bug_id for pair in masks for bug_id in pair}
    return analytics_pb2.DependencyGraph(
        bugs=[analytics_pb2.BugNode(id=bug.id, function=bug.function) for bug in bugs],
        masks=[analytics_pb2.Masking(masking=masking, masked=masked) for masking, masked in masks],
        independent=[bug.id for bug in bugs if bug.id not in entangled],
    )
