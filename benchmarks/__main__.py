"""Prints the table in docs/performance.md. Name benchmarks to run only those."""

from __future__ import annotations

import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks import built_tasks, catalog, episodes, large_projects, latency, load
from benchmarks.measuring import HEADING
from benchmarks.processes import stack
from benchmarks.workloads import make_library_tasks
from whetstone import Client

_ONE_CLIENT = (
    latency.resets,
    latency.edits,
    latency.library_edits,
    latency.views,
    latency.jobs,
    latency.agents_pytest,
    latency.larger_repository,
)
_OWN_SERVICES = (
    episodes.whole_episodes,
    built_tasks.built_tasks,
    load.open_episodes,
    load.many_views,
    load.many_clients,
    load.more_graders,
    catalog.large_catalog,
    large_projects.large_projects,
)


def main() -> None:
    names = [benchmark.__name__ for benchmark in (*_ONE_CLIENT, *_OWN_SERVICES)]
    chosen = set(sys.argv[1:] or names)
    if not chosen.issubset(names):
        sys.exit(f"Choose from: {' '.join(names)}")
    cores, python = len(os.sched_getaffinity(0)), platform.python_version()
    print(f"{cores} cores, Python {python}, load average {os.getloadavg()[0]:.1f}\n\n{HEADING}")
    with tempfile.TemporaryDirectory() as scratch:
        tasks = Path(scratch)
        make_library_tasks(tasks)
        with stack(tasks) as running, Client(running.address) as client:
            for benchmark in _ONE_CLIENT:
                for row in benchmark(client, tasks) if benchmark.__name__ in chosen else ():
                    print(row, flush=True)
        for measure in _OWN_SERVICES:
            for row in measure(tasks) if measure.__name__ in chosen else ():
                print(row, flush=True)


if __name__ == "__main__":
    main()
