"""Measures the CPU time that each kind of step costs each part of a cluster."""

import asyncio
import time
from functools import partial

import psycopg

from task_builder.folders.finding import chosen_tasks
from task_builder.policies import reference_actions
from task_builder.terminal.tables import print_table
from tests.chaos import gauges
from tests.support.postgres import Postgres
from tests.support.services import Service
from whetstone import AsyncClient

_EPISODES, _AT_ONCE = 60, 4


def steps():
    """Each step's name and task, and how to take it. Numbers in edits defeat caches."""
    [debug] = chosen_tasks(["debug/medium_001"])
    fixed = reference_actions(debug)[0].submit_fix.fixed_code
    [lint] = chosen_tasks(["lint-cleanup"])
    clean = lint.solution.read("utils.py").decode()
    return [
        ("`view_file`", lint.id, lambda episode, n: episode.view_file("utils.py")),
        ("`run_shell`: `echo`", lint.id, lambda episode, n: episode.run_shell(f"echo {n}")),
        ("`run_shell`: `pytest`", lint.id, lambda episode, n: episode.run_shell("pytest -q")),
        (
            "`edit_file`, graded",
            lint.id,
            lambda episode, n: episode.edit_file("utils.py", new_content=f"{clean}\n# {n}\n"),
        ),
        ("`submit_fix`", debug.id, lambda episode, n: episode.submit_fix(f"{fixed}\n# {n}\n")),
        ("`flag_bug`", "review/billing", lambda episode, n: episode.flag_bug(n, "off_by_one")),
    ]


def stored_bytes(url):
    with psycopg.connect(url) as connection:
        return connection.execute("SELECT pg_database_size(current_database())").fetchone()[0]


async def measure(address, clocks, database_url):
    async def in_turns(take, episodes, first):
        for start in range(0, len(episodes), _AT_ONCE):
            group = enumerate(episodes[start : start + _AT_ONCE], first + start)
            await asyncio.gather(*(take(episode, number) for number, episode in group))

    def used():
        time.sleep(0.5)  # A sandbox tidies up after it has replied.
        return [clock() for clock in clocks]

    rows = []
    async with AsyncClient(address) as client:
        reset = ("`reset`", "lint-cleanup", lambda episode, n: client.reset("lint-cleanup"))
        for name, task_id, take in [reset, *steps()]:
            await in_turns(take, await client.reset_group(task_id, 3 * _AT_ONCE), 1)
            episodes = await client.reset_group(task_id, _EPISODES)
            size, before = stored_bytes(database_url), used()
            await in_turns(take, episodes, 1 + 3 * _AT_ONCE)
            costs = (
                1000 * (new - old) / _EPISODES for old, new in zip(before, used(), strict=True)
            )
            kept = (stored_bytes(database_url) - size) / 1024 / _EPISODES
            rows.append([name, *(f"{cost:.1f}" for cost in (*costs, kept))])
    return rows


def main():
    with (
        Postgres() as database,
        gauges.CpuAccount() as shell_cpu,
        gauges.CpuAccount() as tests_cpu,
        Service("sandbox", launcher=shell_cpu.launcher) as shell,
        Service("sandbox", launcher=tests_cpu.launcher) as tests,
        Service("grader", sandbox_address=tests.address) as grader,
        Service(
            "env",
            sandbox_address=shell.address,
            grader_address=grader.address,
            database_url=database.new_database(),
        ) as env,
    ):
        services = {"env": env, "sandbox": shell, "grader": grader, "grader's sandbox": tests}
        parts = {name: service.process.pid for name, service in services.items()}
        parts["PostgreSQL"] = database.pid
        clocks = {name: partial(gauges.cpu_seconds, pid) for name, pid in parts.items()}
        clocks |= {"sandbox": shell_cpu.seconds, "grader's sandbox": tests_cpu.seconds}
        rows = asyncio.run(measure(env.address, clocks.values(), env.env["WHETSTONE_DATABASE_URL"]))
        memory = [f"{gauges.holdings(pid)['memory MiB']:.0f}" for pid in parts.values()]
    print_table(["CPU ms a step", *parts, "KiB stored"], [*rows, ["MiB afterwards", *memory, ""]])


if __name__ == "__main__":
    main()
