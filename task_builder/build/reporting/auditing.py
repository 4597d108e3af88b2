"""Plays the audit's shortcuts on a sample of each source's tasks, through a whole server."""

from __future__ import annotations

import asyncio
import json
import random
from collections.abc import Callable, Mapping
from itertools import chain, zip_longest

from task_builder.audit.results import Audit
from task_builder.audit.running import audit
from task_builder.build.filling.ledger import Ledger
from whetstone import AsyncClient

SHORTCUTS = 12
"""Each audited task gets its own choice of this many. `whetstone audit` plays them all."""
_NOTE = "audit/"


def audit_samples(ledgers: Mapping[str, Ledger], size: int, done: Callable[[], None]) -> None:
    """Records each result in its pack, and withdraws each task that fails."""
    waiting = {
        task_id: ledger
        for number, ledger in enumerate(ledgers.values())
        for task_id in _sample(ledger, size, number)
    }
    if waiting:
        asyncio.run(_audit(waiting, done))


def audit_results(ledger: Ledger) -> dict[str, dict[str, object]]:
    notes = ledger.pack.notes()
    return {k.removeprefix(_NOTE): json.loads(notes[k]) for k in notes if k.startswith(_NOTE)}


def _sample(ledger: Ledger, size: int, turn: int) -> list[str]:
    """Rows take turns, and each source starts with another, so small samples cover them all."""
    audited = audit_results(ledger)
    rows = [
        random.Random(row).sample(ids, len(ids))
        for row in sorted(ledger.outcomes)
        if (ids := [outcome.task_id for outcome in ledger.admitted(row)])
    ]
    first = turn % max(len(rows), 1)
    ordered = chain.from_iterable(zip_longest(*rows[first:], *rows[:first]))
    return [task for task in ordered if task and task not in audited][: max(size - len(audited), 0)]


async def _audit(waiting: Mapping[str, Ledger], done: Callable[[], None]) -> None:
    packs = dict.fromkeys(ledger.pack.path for ledger in waiting.values())
    async with AsyncClient.local(tasks=list(packs)) as client:
        for task_id, ledger in waiting.items():
            result = await audit(client, [ledger.pack.load(task_id)], sample=SHORTCUTS, mixed=False)
            played = sum(play.applies for play in result.tasks[0].plays)
            if failure := _failure(result):
                ledger.withdraw(task_id, "it fails the audit", failure)
            note = json.dumps({"shortcuts": played, "failure": failure})
            ledger.pack.add(notes={_NOTE + task_id: note})
            done()


def _failure(result: Audit) -> str:
    """One blind review may be lucky, so those are judged only over a whole set."""
    paying = [t.shortcut.name for t in result.tallies if t.pays and not t.by_mean]
    return result.tasks[0].problem or (f"these pay: {', '.join(paying)}" if paying else "")
