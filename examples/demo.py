"""Starts the services, plays real episodes of every kind, and prints their scores."""

import asyncio
import json

from task_builder.folders.finding import chosen_folders
from task_builder.policies import do_nothing, reference_actions
from task_builder.terminal.tables import print_table
from whetstone import ActionLike, AsyncClient, AsyncEpisode, Result, action_to_json
from whetstone.tasks import Task, load_task


def action(action_type: str, **params: object) -> ActionLike:
    return {"action_type": action_type, "params": params}


# What an agent might do before it makes its change.
LOOKING_AROUND = {
    "lint-cleanup": [
        action("view_file", path="utils.py", line_end=12),
        action("run_shell", command="ruff check --output-format concise utils.py"),
    ],
    "style-enforcement": [
        action("list_directory", recursive=True),
        action("search_codebase", query=r"^\s*def _?[a-z]+[A-Z]", context_lines=0),
    ],
    "module-decompose": [action("run_shell", command="radon cc --min C --show-complexity .")],
    "debug/medium_001": [],
    "bughunt/hard": [
        action("run_test", test_id="H2"),
        action("inspect_function", function_name="weighted_average"),
    ],
    "review/bug_detection": [],
}
CHECKING_THE_WORK = [action("git_diff", stat_only=True), action("run_shell", command="pytest -q")]
SHOWN_LINES = 6
WIDTH = 100


def show(title: str, result: Result) -> None:
    print(
        f"{result.step:>3}. {title[:60]:<60} reward {result.reward:+.2f}  score {result.score:.2f}"
    )
    lines = [line for line in result.text.splitlines() if line.strip()]
    for line in lines[:SHOWN_LINES]:
        print(f"       | {line}"[:WIDTH])
    if len(lines) > SHOWN_LINES:
        print(f"       | ... {len(lines) - SHOWN_LINES} more lines")


async def play_aloud(episode: AsyncEpisode, task: Task) -> Result:
    print(f"\n=== {task.id} ({task.scenario.kind}) ===")
    show("reset", episode.last)
    script = [*LOOKING_AROUND[task.id], *reference_actions(task)]
    if task.scenario.kind == "refactor":
        script += CHECKING_THE_WORK
    if task.scenario.kind in ("refactor", "bughunt"):
        script.append(action("submit"))
    for step in script:
        form = action_to_json(step)
        show(f"{form['action_type']} {json.dumps(form['params'])}", await episode.step(step))
    return await episode.finish()


async def autofix(episode: AsyncEpisode, task: Task) -> Result:
    await episode.run_shell("ruff check --fix utils.py")
    return await episode.finish()


async def empty_the_file(episode: AsyncEpisode, task: Task) -> Result:
    largest, _ = max(
        ((path, entry) for path, entry in task.repo.files() if "/" not in path),
        key=lambda file: len(file[1].node.data),
    )
    await episode.edit_file(largest, new_content="")
    return await episode.finish()


async def main() -> None:
    tasks = [load_task(folder) for folder in chosen_folders(list(LOOKING_AROUND))]
    rows = []
    print("Starting the env, sandbox and grader services...", flush=True)
    async with AsyncClient.local() as client:
        for task in tasks:
            policies = {
                "do nothing": do_nothing,
                "emptied file": empty_the_file if task.scenario.kind == "refactor" else None,
                "ruff --fix": autofix if task.id == "lint-cleanup" else None,
                "reference": play_aloud,
            }
            scores = [
                f"{(await policy(await client.reset(task.id), task)).score:.2f}" if policy else "-"
                for policy in policies.values()
            ]
            rows.append([task.id, *scores])
    print()
    print_table(["task", *policies], rows)


if __name__ == "__main__":
    asyncio.run(main())
