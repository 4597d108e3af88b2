"""/bughunt: OpenEnv's protocol, with analytics, a leaderboard, a curriculum and bug graphs."""

from __future__ import annotations

import asyncio
import time
from graphlib import TopologicalSorter

from fastapi import APIRouter
from pydantic import BaseModel

from gateway.callers import Calling
from gateway.compatible.common import tasks_of
from gateway.compatible.dialect import CompatibleDialect
from gateway.plain import Json, plain
from gateway.routes import openenv_routes
from gateway.upstream import Caller
from service_base.curriculum import LEVELS, PROMOTION_SCORE, WINDOW
from whetstone.requests import build
from whetstone.transport import new_request_id
from whetstone.v1 import env_pb2
from whetstone.v1.analytics_pb2 import Analytics, ScoreSummary
from whetstone.v1.functions_pb2 import BughuntObservation

KIND = "bughunt"
# These routes make a call for each task that they describe.
_MOST_TASKS = 100
_FEATURES = (
    "analytics_tracking",
    "bug_dependency_graph",
    "concurrent_sessions",
    "curriculum_learning",
    "deterministic_grading",
    "interdependent_bugs",
    "leaderboard",
    "reward_shaping",
    "sandboxed_execution",
)


class Bughunt(CompatibleDialect):
    prefix = "/bughunt"
    description = "Find and fix a module's bugs within a budget of operations."
    kinds = observations = (KIND,)
    folder = "bughunt/"
    default_task = "easy"


class ReportedScore(BaseModel):
    task_id: str = "easy"
    score: float
    run: str = KIND


def routes() -> APIRouter:
    dialect = Bughunt()
    router = openenv_routes(dialect)
    _add_score_routes(router, dialect)
    _add_task_routes(router, dialect)
    return router


def _add_score_routes(router: APIRouter, dialect: Bughunt) -> None:
    async def report(caller: Caller, reported: ReportedScore) -> None:
        fields = {**dict(reported), "task_id": dialect.full_id(reported.task_id)}
        request = build(env_pb2.ReportScoreRequest, request_id=new_request_id(), **fields)
        await caller.call("ReportScore", request)

    @router.get("/analytics")
    async def analytics(caller: Calling, run: str | None = None) -> Json:
        """Graded episodes by task, and apart from them the scores that clients reported."""
        found = await _analytics(caller, run)
        return {
            "total_episodes": found.overall.scored,
            "uptime_s": time.time() - caller.upstream.started,
            "per_task": {dialect.short_id(t.task_id): _summary(t.summary) for t in found.tasks},
            "reported": _summary(found.reported),
        }

    @router.post("/analytics/record")
    async def record(caller: Calling, reported: ReportedScore) -> Json:
        """Records a score that the client worked out. It counts only under `reported`."""
        await report(caller, reported)
        total = (await _analytics(caller, reported.run)).reported.scored
        return {"status": "recorded", "total_episodes": total}

    @router.get("/leaderboard")
    async def leaderboard(
        caller: Calling, run: str | None = None, task_id: str | None = None
    ) -> Json:
        """The ten best graded episodes of each task."""

        async def best(name: str) -> list[Json]:
            request = build(env_pb2.GetLeaderboardRequest, run=run, task_id=name)
            entries = (await caller.call("GetLeaderboard", request)).entries
            return [{**plain(entry), "task_id": dialect.short_id(name)} for entry in entries]

        if task_id:
            names = [dialect.full_id(task_id)]
        else:
            played = (await _analytics(caller, run)).tasks
            names = [task.task_id for task in played if task.summary.scored][:_MOST_TASKS]
        boards = await asyncio.gather(*map(best, names))
        return dict(zip(map(dialect.short_id, names), boards, strict=True))

    @router.get("/curriculum")
    async def curriculum(caller: Calling, run: str = KIND) -> Json:
        """The run's level, which graded episodes raise."""
        return await _curriculum(caller, run)

    @router.post("/curriculum/step")
    async def curriculum_step(caller: Calling, reported: ReportedScore) -> Json:
        """Records a reported score, and says whether graded ones have just raised the level."""
        await report(caller, reported)
        status = await _curriculum(caller, reported.run)
        level_left = LEVELS[status["level"] - 1] if status["level"] else None
        fresh = not status["recent_scores"][status["current_difficulty"]]
        return {**status, "promoted": fresh and dialect.short_id(reported.task_id) == level_left}


def _add_task_routes(router: APIRouter, dialect: Bughunt) -> None:
    @router.get("/tasks/info")
    async def tasks_info(caller: Calling) -> Json:
        """The tasks and their bugs. It names faulty functions, so keep it from the agent."""
        tasks = (await tasks_of(caller, KIND))[:_MOST_TASKS]
        graphs = await asyncio.gather(*(_graph(caller, task.id) for task in tasks))
        info: Json = {"tasks": {}, "bug_dependency_graph": {}}
        for task, graph in zip(tasks, graphs, strict=True):
            info["bug_dependency_graph"][dialect.short_id(task.id)] = graph
            info["tasks"][dialect.short_id(task.id)] = {
                "difficulty": task.difficulty,
                "bugs": len(graph["bugs"]),
                "max_operations": task.max_steps,
                "challenge": task.description,
            }
        return info

    @router.get("/tasks/dependency_graph/{task_id:path}")
    async def dependency_graph(caller: Calling, task_id: str) -> Json:
        """Which bugs mask which. Keep it from the agent."""
        return await _graph(caller, dialect.full_id(task_id))

    @router.get("/env/capabilities")
    async def capabilities(caller: Calling) -> Json:
        reply = await caller.call("GetCapabilities", env_pb2.GetCapabilitiesRequest())
        server = plain(reply.capabilities)
        return {
            "name": "whetstone" + dialect.prefix,
            "version": server["version"],
            "features": dict.fromkeys(_FEATURES, True),
            "action_space": next(k["actions"] for k in server["kinds"] if k["name"] == KIND),
            "observation_fields": list(BughuntObservation.DESCRIPTOR.fields_by_name),
            "reward_modes": server["reward_modes"],
            "difficulty_levels": list(LEVELS),
            "limits": server["limits"],
        }


async def _analytics(caller: Caller, run: str | None) -> Analytics:
    request = build(env_pb2.GetAnalyticsRequest, run=run, kind=KIND)
    reply: env_pb2.GetAnalyticsResponse = await caller.call("GetAnalytics", request)
    return reply.analytics


def _summary(summary: ScoreSummary) -> Json:
    return {
        "episodes": summary.scored,
        "avg_score": summary.mean_score if summary.scored else None,
        "pass_rate": summary.pass_rate if summary.scored else None,
        "perfect_solves": round(summary.pass_rate * summary.scored),
        "histogram": list(summary.histogram),
    }


async def _curriculum(caller: Caller, run: str) -> Json:
    request = build(env_pb2.GetCurriculumRequest, run=run, kind=KIND)
    standing = (await caller.call("GetCurriculum", request)).curriculum
    scores = list(standing.recent_scores)
    return {
        "current_difficulty": standing.level,
        "level": LEVELS.index(standing.level),
        "max_level": len(LEVELS) - 1,
        "recent_scores": {standing.level: scores},
        "window_avg": sum(scores) / max(len(scores), 1),
        "window_size": WINDOW,
        "promote_threshold": PROMOTION_SCORE,
    }


async def _graph(caller: Caller, task_id: str) -> Json:
    request = build(env_pb2.GetDependencyGraphRequest, task_id=task_id)
    graph = (await caller.call("GetDependencyGraph", request)).graph
    bugs = [
        {
            **plain(bug),
            "independent": bug.id in graph.independent,
            "masks": [pair.masked for pair in graph.masks if pair.masking == bug.id],
            "masked_by": [pair.masking for pair in graph.masks if pair.masked == bug.id],
        }
        for bug in graph.bugs
    ]
    order = TopologicalSorter({bug["id"]: bug["masked_by"] for bug in bugs}).static_order()
    return {
        "bugs": bugs,
        "dependencies": [{"from": p.masking, "to": p.masked, "type": "masks"} for p in graph.masks],
        "fix_order": list(order),
    }
