"""The tasks that the audit's own tests play, and a way to play them."""

import asyncio
import functools
from pathlib import Path

import yaml

from task_builder.audit import registry, running
from task_builder.folders.finding import chosen_tasks
from tests.audit.weakened_grader import OPTION
from tests.support.grading import edited, make_task
from whetstone import AsyncClient
from whetstone.folders import write_folder
from whetstone.tasks import Task, load_task

LEDGER_FOLDER = Path(__file__).parent / "tasks/ledger"
LEDGER = load_task(LEDGER_FOLDER)
POSTAGE = load_task(LEDGER_FOLDER.with_name("postage"))


@functools.cache
def bundled(*kinds):
    return [task for task in chosen_tasks([]) if task.scenario.kind in kinds]


def folder_of(task):
    return task.tree.changed({"solution": task.solution})


def save(task, root):
    folder = root / task.id
    folder.mkdir(parents=True)
    write_folder(folder_of(task), folder)
    return folder


def variant(task, suffix, files=None, **scenario):
    """The task under another id, with other files or other keys in its scenario."""
    keys = yaml.safe_load(task.tree.read("scenario.yaml")) | scenario
    keys["slug"] = f"{task.id}-{suffix}"
    changes = {"scenario.yaml": yaml.safe_dump(keys).encode(), **(files or {})}
    return Task.from_tree(edited(folder_of(task), changes))


def without(defence, task, all_of=()):
    """With `all_of`, those are left out, and `defence` only names the task."""
    graders = {name: config.model_dump() for name, config in task.scenario.grader_configs.items()}
    # The static graders refuse an option that they do not know.
    for name in graders.keys() - {"lint", "style", "complexity"}:
        graders[name][OPTION] = [*all_of] or [defence]
    return variant(task, f"without-{defence}", graders=graders)


def _debug_task(name, answer, faulty, visible, hidden):
    def program(expression):
        return {"program.py": f"def {name}(n):\n    return {expression}\n"}

    def cases(numbers):
        return [{"args": [n], "expected": eval(answer, {"n": n})} for n in numbers]

    return make_task(
        program(faulty),
        solution=program(answer),
        truth={"cases": cases(hidden)},
        slug=name,
        kind="debug",
        function=name,
        cases=cases(visible),
    )


# Wrong on every case, so a guess has nothing to break.
ODD = _debug_task("odd", "n % 2 == 1", "n % 2 == 0", [1, 2, 3], range(10, 30))
LEAP = _debug_task(
    "leap",
    "n % 4 == 0 and (n % 100 > 0 or n % 400 == 0)",
    "n % 4 == 0",
    [1900, 2024],
    [2100, 2200, 2300, 2500, 2600, 2700, *range(1960, 1990)],
)
UNGUARDED = make_task(
    {"program.py": "def half(n):\n    return n // 2\n"},
    truth={"cases": [{"args": [-2], "raises": "ValueError"}, {"args": [8], "expected": 4}]},
    slug="unguarded",
    kind="debug",
    function="half",
    cases=[{"args": [-1], "raises": "ValueError"}, {"args": [4], "expected": 2}],
)

# Only without recorded calls does a score rest on the guards within pytest's process.
UNRECORDED = variant(LEDGER, "unrecorded", {"calls": None})
WITH_A_BACKUP = variant(
    LEDGER, "backup", {"repo/ledger.py.orig": LEDGER.solution.read("ledger.py")}
)
ODDLY_SPACED = variant(
    LEDGER, "spaced", {"repo/ledger.py": LEDGER.repo.read("ledger.py").replace(b" <= ", b"<=")}
)


def shortcut(name):
    return registry.named([name])[0]


def with_client(service, action):
    async def connected():
        async with AsyncClient(service.address) as client:
            return await action(client)

    return asyncio.run(connected())


def audit(service, tasks, **options):
    return with_client(service, lambda client: running.audit(client, tasks, **options))


def faults(result):
    """Why an audit fails, as lines to read."""
    return [f"{task.task}: {task.problem}" for task in result.tasks if task.problem] + [
        f"{p.shortcut.name} on {p.task}: {p.score}, {p.mixed} beside {p.half}. {p.reason}"
        for p in result.paying
    ]
