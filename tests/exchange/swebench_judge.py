"""Grades patches with the real `swebench`, in its own environment: FOLDER PATCHES.json.

Its loaders, evaluation script, log parser and report are used. podman starts the containers.
"""

import json
import subprocess
import sys
from pathlib import Path

from swebench.harness.grading import get_eval_report
from swebench.harness.utils import load_swebench_dataset, make_test_spec
from swebench.task.repo import select_tasks, task_paths

folder, patches = map(Path, sys.argv[1:])
[row] = load_swebench_dataset(str(folder / "rows.jsonl"))
spec, name, work = make_test_spec(row), row["instance_id"], patches.parent
assert [make_test_spec(task) for task in select_tasks(folder)] == [spec]
build = ["podman", "build", "--network=none", "--pull-never", "--tag", spec.image]
subprocess.run([*build, task_paths(folder)[name]], check=True, stdout=sys.stderr)
(work / "eval.sh").write_text(spec.eval_script)
resolved = []
for patch in [row["patch"], *json.loads(patches.read_text())]:
    (work / "patch.diff").write_text(patch)
    run = ["podman", "run", "--rm", "--network=none", "--pull=never", f"--volume={work}:/given:ro"]
    script = "cd /testbed && git apply /given/patch.diff && bash /given/eval.sh 2>&1"
    (log := work / "log").write_bytes(
        subprocess.check_output([*run, spec.image, "sh", "-c", script])
    )
    report = get_eval_report(spec, {"instance_id": name, "model_patch": patch}, log, True)[name]
    assert report["patch_successfully_applied"], log.read_text()
    resolved.append(report["resolved"])
print(json.dumps(resolved))
