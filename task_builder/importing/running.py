"""Plays each imported task on private services, and keeps those that are sound."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from pathlib import Path

from task_builder.checking.playing import check_task
from task_builder.importing.drafting import draft_task
from task_builder.importing.rows import Row, read_rows
from task_builder.importing.target import Target
from whetstone import AsyncClient, CallerError
from whetstone.errors import BrokenTaskError, InvalidRequestError
from whetstone.tasks import Task
from whetstone.tasks.packs import Pack
from whetstone.trees import printable

_TASKS_AT_ONCE = 4


class Import:
    def __init__(self, file: Path, out: Path, name: str | None = None) -> None:
        self._file = file
        self._target = Target(file, out, name)
        self._kept = 0
        self._refused = 0

    async def run(self) -> bool:
        """Whether every line became a task."""
        if not sum(1 for _ in read_rows(self._file)):
            raise InvalidRequestError(f"{self._file} holds no tasks")
        with self._target.filling() as pack:
            await self._fill(pack)
        place = f" into {self._target.path}" if self._kept else ""
        print(f"Imported {self._kept} of {self._kept + self._refused} tasks{place}.")
        return not self._refused

    async def _fill(self, pack: Pack) -> None:
        rows = self._usable_rows()

        async def work() -> None:
            for number, task_id, row in rows:
                try:
                    task = await _verified(client, task_id, row)
                except CallerError as error:
                    self._refuse(number, str(error))
                else:
                    pack.add([task])
                    self._kept += 1

        async with AsyncClient.local() as client:
            await asyncio.gather(*(work() for _ in range(_TASKS_AT_ONCE)))

    def _usable_rows(self) -> Iterator[tuple[int, str, Row]]:
        first_use: dict[str, int] = {}
        # Blank lines have a number, but must not change the ids of the tasks after them.
        for place, (number, row) in enumerate(read_rows(self._file), 1):
            if isinstance(row, str):
                self._refuse(number, row)
                continue
            task_id = f"{self._target.name}/{row.id or place}"
            if first_use.setdefault(task_id, number) == number:
                yield number, task_id, row
            else:
                self._refuse(number, f"id: line {first_use[task_id]} has the same one")

    def _refuse(self, number: int, reason: str) -> None:
        self._refused += 1
        print(printable(f"line {number}: {reason}"), flush=True)


async def _verified(client: AsyncClient, task_id: str, row: Row) -> Task:
    task = await draft_task(client, task_id, row)
    if " ".join(row.fix.split()) in " ".join(row.description.split()):
        raise BrokenTaskError("`description` holds the fix")
    await client.add_tasks([task])
    if problems := (await check_task(client, task)).problems:
        raise BrokenTaskError("; ".join(problems))
    return task
