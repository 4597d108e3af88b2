"""Tasks and stores as plain data, taken once when they are written and again in each test."""

import hashlib

from google.protobuf.json_format import MessageToDict

RUN = "played"
EVAL = ("eval", "review/bug_detection", "--model=mock", "--temperature=0", "--run=evaluated")


def of_task(task):
    return {
        "info": plain(task.info),
        "scenario": task.scenario.model_dump(mode="json", exclude_unset=True),
        "truth": task.truth.model_dump(mode="json", exclude_unset=True),
        "files": task.tree.digest.hex(),
        "solution": task.solution and task.solution.digest.hex(),
    }


def of_episode(episode):
    return {
        "state": plain(episode.state()),
        "steps": [
            {
                "action": step.action and plain(step.action),
                "text": _digest(step.result.text.encode()),
                "reward": step.result.reward,
                "score": plain(step.result.breakdown),
                "done": step.result.done,
            }
            for step in episode.steps()
        ],
        "files": {file.path: _digest(episode.read_file(file.path)) for file in episode.files()},
        "patch": _digest(episode.patch()),
    }


def of_run(client):
    analytics = client.analytics(RUN)
    analytics.ClearField("timeline")  # It depends on when it is asked for.
    return {
        "analytics": plain(analytics),
        "curriculum": plain(client.curriculum(RUN)),
        "leaderboard": [plain(entry) for entry in client.leaderboard(run=RUN)],
    }


def plain(message):
    return MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def cut_to(now, then):
    """`now` without the keys that `then` lacks, since a later release may add some."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: cut_to(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(cut_to, now, then))
    return now


def _digest(data):
    return hashlib.sha256(data).hexdigest()[:16]
