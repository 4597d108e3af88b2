"""Puts together the answer to GetAnalytics."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

from env_service.rpc import options
from env_service.rpc.messages import timestamp
from env_service.store.analytics import AnalyticsStore, Selection, Tally
from env_service.store.timeline import Period, TimelineStore
from service_base.calls import CALLER
from whetstone.v1 import analytics_pb2
from whetstone.v1.env_pb2 import GetAnalyticsRequest

_GROUPS = ("never", "mixed", "always")
_MOST = 2**31 - 1


async def summarise(
    call: GetAnalyticsRequest, kinds: Collection[str], store: AnalyticsStore, times: TimelineStore
) -> analytics_pb2.Analytics:
    selection = Selection(
        owner=CALLER.get().scope,
        run=options.name("run", call.run) if call.HasField("run") else None,
        kind=options.choice("kind", call.kind, kinds) or None,
    )
    group = options.choice("task_group", call.task_group, _GROUPS)
    offset = options.within("task_offset", call.task_offset, 0, _MOST)
    limit = options.within("task_limit", call.task_limit, 0, _MOST)
    tallies = await store.tallies(selection)
    seconds, periods = await times.periods(selection)

    by_task = tallies.by_task
    groups = {task_id: _group(tally) for task_id, tally in by_task.items()}
    ids = sorted(task_id for task_id in by_task if group in ("", groups[task_id]))
    if call.HasField("task_limit"):
        ids.sort(key=lambda task_id: (by_task[task_id].pass_rate, by_task[task_id].mean_score))
        del ids[offset + limit :]
    sizes = Counter(groups.values())
    return analytics_pb2.Analytics(
        overall=_summary(tallies.overall),
        tasks=[
            analytics_pb2.TaskSummary(task_id=task_id, summary=_summary(by_task[task_id]))
            for task_id in ids[offset:]
        ],
        flags=tallies.flags,
        flags_at_any_step=tallies.flags_at_any_step,
        reported=_summary(tallies.reported),
        timeline=[_period(start, periods[start]) for start in sorted(periods)],
        period_seconds=seconds,
        task_groups={"all": len(groups), **{name: sizes[name] for name in _GROUPS}},
    )


def _group(tally: Tally) -> str | None:
    if tally.scored < 2:
        return None
    return {0: "never", tally.scored: "always"}.get(tally.passed, "mixed")


def _summary(tally: Tally) -> analytics_pb2.ScoreSummary:
    return analytics_pb2.ScoreSummary(
        episodes=tally.episodes,
        scored=tally.scored,
        mean_score=tally.mean_score,
        pass_rate=tally.pass_rate,
        histogram=tally.histogram,
    )


def _period(start: int, period: Period) -> analytics_pb2.Period:
    return analytics_pb2.Period(
        start=timestamp(start),
        scored=period.scored,
        mean_score=period.mean_score,
        pass_rate=period.passed / (period.scored or 1),
        calls=period.calls,
        outages=period.outages,
    )
