"""The bundled tasks of the kinds tested here, and the best way to play them."""

import ast
import functools
from importlib.resources import files
from pathlib import Path

from whetstone.tasks import PROGRAM, find_task_folders, load_task

ROOT = Path(str(files("bundled_tasks")))
BUGS = [
    "logic_error",
    "null_pointer",
    "off_by_one",
    "race_condition",
    "memory_leak",
    "infinite_loop",
    "type_error",
    "unhandled_exception",
]
SECURITY = [
    "sql_injection",
    "xss",
    "hardcoded_secret",
    "path_traversal",
    "insecure_deserialization",
    "broken_auth",
    "sensitive_data_exposure",
    "command_injection",
]
ROLES = ["backend", "frontend", "security", "devops", "senior"]


def ids(kind):
    return [f"{kind}/{folder.name}" for folder in find_task_folders(ROOT / kind)]


@functools.cache
def task(task_id):
    return load_task(ROOT / task_id)


def faulty(task_id):
    return task(task_id).repo.read(PROGRAM).decode()


def solution(task_id):
    return task(task_id).solution.read(PROGRAM).decode()


def function_in(source, name):
    (node,) = [node for node in ast.parse(source).body if getattr(node, "name", "") == name]
    return ast.get_source_segment(source, node)


def fix(episode, name):
    return episode.propose_fix(name, function_in(solution(episode.task_id), name))


def act(action_type, **params):
    return {"action_type": action_type, "params": params}


def flag(line, category, **more):
    if category in BUGS:
        return act("flag_bug", line_number=line, bug_category=category, **more)
    return act("flag_security", line_number=line, security_category=category, **more)


def pulls(task_id):
    known = task(task_id)
    return [known.truth.pull_requests[pull.pr_id] for pull in known.scenario.pull_requests]


def reference_review(task_id):
    actions = []
    for truth in pulls(task_id):
        actions += [flag(f.line, f.categories[0], file=f.file) for f in truth.findings]
        actions.append(act("assign_reviewer", reviewer_role=truth.roles[0]))
        actions.append(act("request_changes" if truth.findings else "approve"))
    return actions


def play(episode, actions):
    """The last result of these actions, finishing the episode if they do not."""
    for action in actions:
        if episode.step(action).done:
            return episode.last
    return episode.finish()
