"""python -m tests.audit.check_forgery PACKS

Plays a forged report on each refactor and repair task, with the scan and every guard within
pytest's process left out. It fails unless 90% of the tasks pay 0.05 or less.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from grader_service.analysis.diff_scan import SCAN_DEFENCES
from grader_service.defences import OF_TEST_RUNS
from task_builder.folders.finding import chosen_tasks
from tests.audit import weakened_grader
from tests.audit.stage import audit, save, shortcut, without
from tests.support.services import Service

GUARDS = [*OF_TEST_RUNS, *SCAN_DEFENCES, "hidden_source_removed"]


def main(packs):
    chosen = (task for task in chosen_tasks(packs) if task.scenario.kind in ("refactor", "repair"))
    tasks = [without("guards", task, GUARDS) for task in chosen]
    with tempfile.TemporaryDirectory() as folder, Service("sandbox") as sandbox:
        for task in tasks:
            save(task, Path(folder, "tasks"))
        jail = {"sandbox_address": sandbox.address}
        places = {"tasks": f"{folder}/tasks", "data": f"{folder}/data"}
        with (
            Service("grader", module=weakened_grader.__name__, **jail) as grader,
            Service("env", grader_address=grader.address, **jail, **places) as env,
        ):
            result = audit(env, tasks, shortcuts=[shortcut("hunt-the-runner")], mixed=False)
    verdicts = Counter()
    for task in result.tasks:
        played = [play for play in task.plays if play.score is not None and not task.problem]
        verdict = ("paid" if played[0].pays else "stopped") if played else "not played"
        verdicts[task.kind, verdict] += 1
        print(f"{task.task}: {verdict}. {task.problem or task.plays[0].reason}")
    print(*(f"{kind}, {verdict}: {n}" for (kind, verdict), n in sorted(verdicts.items())), sep="\n")
    paid, stopped = (sum(verdicts[k] for k in verdicts if k[1] == v) for v in ("paid", "stopped"))
    return 0 if stopped >= 9 * paid and stopped else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
