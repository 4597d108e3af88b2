"""The files of a Harbor task and of a SWE-bench instance, apart from their images."""

from __future__ import annotations

import hashlib
import json
import re
import shlex
from typing import Any

from task_builder.exchange.inward.rows import FOLDER_FILES, FOLDER_MARK
from task_builder.exchange.labels import LOG_PARSER, label_of
from task_builder.exchange.outward.files import archive_of, patch_between
from task_builder.exchange.outward.verifier import TEST_SECONDS, Verifier
from whetstone.errors import InvalidRequestError
from whetstone.predictions import instance_id_of
from whetstone.tasks import Task
from whetstone.tasks.truth import Origin
from whetstone.tasks.writing import dump_document
from whetstone.trees import EXECUTABLE, Entry, Tree

FORMAT = 1
DATASET = "whetstone"
_AGENT_SECONDS = 3600
_LISTS = ("FAIL_TO_PASS", "PASS_TO_PASS")


def harbor_files(task: Task, workdir: str, verifier: Verifier) -> Tree:
    scenario, enter = task.scenario, f"#!/bin/bash\ncd {shlex.quote(workdir)} || exit\n"
    # Ids and these words hold nothing that JSON and TOML would quote differently.
    config = f"""\
schema_version = "1.4"

[metadata]
whetstone_format = {FORMAT}
whetstone_task = {json.dumps(task.id, ensure_ascii=False)}
difficulty = "{scenario.difficulty}"
language = "{scenario.language}"
split = {json.dumps(scenario.split, ensure_ascii=False)}

[agent]
timeout_sec = {_AGENT_SECONDS}

[verifier]
timeout_sec = {TEST_SECONDS}
"""
    test = (
        "mkdir -p /logs/verifier\n"
        "bash /tests/verify.sh && reward=1 || reward=0\n"
        "rm -f /logs/verifier/reward.json\n"
        'echo "$reward" > /logs/verifier/reward.txt\n'
    )
    solve = "tar --extract --no-same-owner --touch --file /solution/solution.tar\n"
    return Tree.from_files(
        {
            "task.toml": config.encode(),
            "instruction.md": f"{scenario.description.rstrip()}\n".encode(),
            "tests": verifier.files.changed({"test.sh": _script(enter + test)}),
            "solution/solve.sh": _script(enter + solve),
            "solution/solution.tar": archive_of(task.solution or Tree.of({})),
        }
    )


def swebench_row(task: Task, workdir: str, verifier: Verifier) -> dict[str, Any]:
    name, origin = instance_id_of(task.id), task.truth.origin or Origin(repo=task.id.split("/")[0])
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower())[:100].strip("-")
    # The harness reads what lies between the marks, so the runner's own output comes after them.
    script = (
        f"#!/bin/bash\nset -uxo pipefail\nset +x\ncd {shlex.quote(workdir)}\n{verifier.unpacking}"
        "echo '>>>>> Start Test Output'\n"
        'bash "$verifier/verify.sh" < /dev/null 2> "$verifier/log"\n'
        "echo '>>>>> End Test Output'\n"
        'cat "$verifier/log"\n'
    )
    return {
        "instance_id": name,
        "repo": origin.repo,
        "base_commit": origin.base_commit,
        "environment_setup_commit": origin.base_commit,
        "created_at": origin.created_at,
        "version": "0",
        "split": "test" if task.scenario.split == "eval" else task.scenario.split,
        "problem_statement": task.scenario.description,
        "hints_text": "",
        "patch": _patch(task.repo, task.solution or Tree.of({})),
        "test_patch": _patch(task.repo, task.hidden),
        "FAIL_TO_PASS": list(dict.fromkeys(map(label_of, verifier.mended))),
        "PASS_TO_PASS": list(dict.fromkeys(map(label_of, verifier.kept))),
        "image": f"whetstone/{plain}-{hashlib.sha256(task.tree.digest).hexdigest()[:8]}:latest",
        "eval_script": script,
        "log_parser": LOG_PARSER,
        "eval_type": "pass_and_fail",
        "whetstone_format": FORMAT,
    }


def swebench_files(row: dict[str, Any]) -> Tree:
    """The row as a folder of a task repository, from which SWE-bench builds its image."""
    texts = FOLDER_FILES | {"eval_script": "eval.sh"}
    rest = {key: value for key, value in row.items() if key not in (*texts, *_LISTS, "hints_text")}
    return Tree.from_files(
        {
            FOLDER_MARK: dump_document(rest | {"datasets": [DATASET]}),
            "tests.json": json.dumps({key: row[key] for key in _LISTS}, indent=2).encode(),
            **{name: row[key].encode() for key, name in texts.items()},
        }
    )


def _patch(start: Tree, top: Tree) -> str:
    try:
        return patch_between(start, start.overlaid(top)).decode()
    except UnicodeDecodeError:
        raise InvalidRequestError("it changes text that is not UTF-8, as a row must be") from None


def _script(text: str) -> Entry:
    return Entry.file(text.encode(), EXECUTABLE)
