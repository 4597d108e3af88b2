"""Plays the same episodes on a calm cluster and a failing one, and compares every step."""

import argparse
import asyncio
import random
import sys
import time
from collections import Counter
from dataclasses import dataclass, field

from tests.chaos import faults
from tests.chaos.cluster import running_cluster
from tests.chaos.scripts import play, script
from tests.support.jobs import counted_runs
from whetstone import AsyncClient

_RUN = "chaos"
_AT_ONCE = 16


@dataclass
class Record:
    replies: list
    """What the client was told."""
    log: list
    """What the store holds once all the faults are over."""


@dataclass
class Outcome:
    records: list = field(default_factory=list)
    stored_episodes: int = 0
    disturbed_jobs: int = 0
    faults: Counter = field(default_factory=Counter)
    longest_stall: float = 0.0
    """The most seconds from the end of a fault to the next acknowledged step."""


class Players:
    def __init__(self, client):
        self._client = client
        self._room = asyncio.Semaphore(_AT_ONCE)
        self._acknowledged = asyncio.Event()
        self.games = []

    def start(self, count):
        numbers = range(len(self.games), len(self.games) + count)
        self.games += [asyncio.create_task(self._play(number)) for number in numbers]

    async def _play(self, number):
        async with self._room:
            try:
                return await play(self._client, script(number), _RUN, self._acknowledged.set)
            finally:
                self._acknowledged.set()
                if number % 100 == 99:
                    print(f"{number + 1:6}  played", flush=True)

    async def after_steps(self, count):
        for _ in range(count):
            self._acknowledged.clear()
            if not all(game.done() for game in self.games):
                await self._acknowledged.wait()


async def run(episodes, fault_count=0, lost_share=0.0, seed=0, pause_seconds=1, with_standby=False):
    outcome, chance = Outcome(), random.Random(seed)
    replicas = 2 if fault_count else 1
    with running_cluster(replicas, pause_seconds, with_standby, log_level="ERROR") as cluster:
        async with AsyncClient(cluster.address("env"), connect_timeout=60) as client:
            players = Players(client)
            if lost_share:
                faults.lose_replies(cluster, random.Random(seed), lost_share, outcome.faults)
            # Each fault has a wave of episodes to itself, so that it meets work in flight.
            for _, (name, fault) in zip(range(fault_count), faults.schedule(chance), strict=False):
                wave = episodes // fault_count
                players.start(wave)
                await players.after_steps(chance.randint(1, wave))
                outcome.disturbed_jobs += await asyncio.to_thread(_inflict, fault, cluster, chance)
                outcome.faults[name] += 1
                over = time.monotonic()
                await players.after_steps(1)
                stall = time.monotonic() - over
                outcome.longest_stall = max(outcome.longest_stall, stall)
                print(f"{stall:5.1f}s  until the next step, after: {name}", flush=True)
                await asyncio.gather(*players.games[:-wave])
            players.start(episodes - len(players.games))
            played = await asyncio.gather(*players.games)
            for link in (link for links in cluster.links.values() for link in links):
                link.loses = lambda reply: False
            outcome.records = [Record(replies, await each.steps()) for each, replies in played]
            outcome.stored_episodes = len(await client.list_episodes(run=_RUN, limit=3 * episodes))
    return outcome


def _inflict(fault, cluster, chance):
    """Returns how many jobs it disturbed. A sandbox that is restarted counts from nothing again."""
    sandboxes = cluster.replicas["sandbox"]
    before = [counted_runs(sandbox, "disturbed") for sandbox in sandboxes]
    fault(cluster, chance)
    time.sleep(0.2)
    after = [counted_runs(sandbox, "disturbed") for sandbox in sandboxes]
    return sum(max(0, now - then) for then, now in zip(before, after, strict=True))


def _essence(step):
    result = step.result
    numbers = result.step, result.reward, result.done, result.breakdown
    return step.action, step.files, result.text, *numbers


def problems(calm, disturbed):
    for number, (expected, got) in enumerate(zip(calm.records, disturbed.records, strict=True)):
        name = f"episode {number} ({script(number).task_id})"
        if [step.result for step in got.log] != got.replies:
            yield f"{name}: the stored log is not what the client was told"
        if got.replies[-1].score != expected.replies[-1].score:
            yield f"{name}: it scored {got.replies[-1].score}, not {expected.replies[-1].score}"
        elif [*map(_essence, got.log)] != [*map(_essence, expected.log)]:
            yield f"{name}: its steps differ from the calm run's"
    if disturbed.stored_episodes != calm.stored_episodes:
        yield f"{disturbed.stored_episodes} episodes are stored, not {calm.stored_episodes}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1000)
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--pause-seconds", type=float, default=20)
    options = parser.parse_args()
    print(f"Playing {options.episodes} episodes undisturbed...", flush=True)
    calm = asyncio.run(run(options.episodes))
    print("Playing them again while things fail...", flush=True)
    disturbed = asyncio.run(
        run(options.episodes, options.faults, 0.02, options.seed, options.pause_seconds, True)
    )
    for name, count in sorted(disturbed.faults.items()):
        print(f"{count:6}  {name}")
    print(f"{disturbed.disturbed_jobs:6}  jobs were disturbed and run afresh")
    print(f"{disturbed.longest_stall:6.1f}  seconds at most from a fault's end to the next step")
    found = list(problems(calm, disturbed))
    replies = sum(len(record.replies) for record in disturbed.records)
    scores = {record.replies[-1].score for record in disturbed.records}
    print(
        f"{replies} replies, {len(scores)} different scores, {len(found)} problems",
        *found,
        sep="\n",
    )
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
