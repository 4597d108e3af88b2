"""Plays episodes at a steady pace, and checks that nothing the services hold keeps growing."""

import argparse
import asyncio
import itertools
import statistics
import sys
import time
from collections import defaultdict

from task_builder.terminal.tables import print_table
from tests.chaos import gauges
from tests.chaos.cluster import SERVICES, running_cluster
from tests.chaos.scripts import play, script
from whetstone import AsyncClient

# Small enough to be reached in the first quarter of the run.
_LIMITS = {"content_cache_mb": 8, "result_cache_mb": 1, "slots": 2}
_PADDING = 256 * 1024
_BATCH, _BATCH_SECONDS = 5, 3.0
_GROWTH, _SLACK = 1.05, 2


async def soak(cluster, seconds):
    """Returns the number of episodes, and each gauge's readings in each quarter of the time."""
    readings = defaultdict(lambda: ([], [], [], []))
    began = time.monotonic()
    async with AsyncClient(cluster.address("env")) as client:
        for first in itertools.count(0, _BATCH):
            quarter = int(4 * (time.monotonic() - began) / seconds)
            if quarter >= 4:
                break
            games = (play(client, script(first + n, _PADDING), "soak") for n in range(_BATCH))
            await asyncio.gather(asyncio.sleep(_BATCH_SECONDS), *games)
            for name in SERVICES:
                [service] = cluster.replicas[name]
                held = gauges.holdings(service.process.pid) | gauges.caches(service)
                for gauge, value in held.items():
                    readings[name, gauge][quarter].append(value)
    return first, readings


def is_flat(medians):
    """The first quarter is for caches to fill."""
    return medians[3] <= medians[1] * _GROWTH + _SLACK


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    minutes = parser.parse_args().minutes
    with running_cluster(replicas=1, **_LIMITS) as cluster:
        episodes, readings = asyncio.run(soak(cluster, 60 * minutes))
    medians = {key: [*map(statistics.median, quarters)] for key, quarters in readings.items()}
    print(f"{episodes} episodes in {minutes:g} minutes. Medians by quarter:")
    rows = [
        [*key, *(f"{value:.1f}" for value in values), "flat" if is_flat(values) else "GROWING"]
        for key, values in medians.items()
    ]
    print_table(["service", "gauge", "1", "2", "3", "4", ""], rows)
    sys.exit(not all(map(is_flat, medians.values())))


if __name__ == "__main__":
    main()
