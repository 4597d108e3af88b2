"""What more than one prefix needs."""

from __future__ import annotations

from typing import Annotated, Any

from fastapi import Body

from gateway.dialect import Dialect
from gateway.upstream import Caller
from whetstone.actions import to_action
from whetstone.v1 import env_pb2
from whetstone.v1.actions_pb2 import Action
from whetstone.v1.episode_pb2 import TaskInfo

BareAction = Annotated[
    Any, Body(description="See /schema. `episode_id` may stand beside its fields, or in the query.")
]


def read_bare_action(
    dialect: Dialect, caller: Caller, body: Any, episode_id: str | None
) -> tuple[str, Action]:
    if isinstance(body, dict) and (named := body.pop("episode_id", None)):
        episode_id = str(named)
    return dialect.episode_id(caller, episode_id), to_action(body)


async def tasks_of(caller: Caller, kind: str) -> list[TaskInfo]:
    request = env_pb2.ListTasksRequest(filter=env_pb2.TaskFilter(kind=kind), page_size=1000)
    tasks: list[TaskInfo] = []
    while True:
        page = await caller.call("ListTasks", request)
        tasks += page.tasks
        if not page.next_page_token:
            return tasks
        request.page_token = page.next_page_token
