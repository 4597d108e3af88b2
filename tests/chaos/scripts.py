"""Episodes of every kind, each decided by its number. Their edits differ, to defeat caches."""

import functools
import random
from typing import NamedTuple

from task_builder.policies import reference_actions
from whetstone import to_action
from whetstone.tasks import PROGRAM, bundled_task_folders, load_task

# Weighted toward the cheap kinds, with each in any run of five.
_KINDS = ("refactor", "review", "debug", "bughunt", "review")
_MODES = ("progress", "terminal", "classic")


class Script(NamedTuple):
    task_id: str
    reward_mode: str
    actions: list
    fork_after: int | None
    """The rest is played on a fork made after this many steps."""


@functools.cache
def tasks_of(kind):
    tasks = (load_task(folder) for folder in bundled_task_folders() if folder.parent.name == kind)
    return sorted(tasks, key=lambda task: task.id)


def script(number, padding=0):
    """`padding` is the size of a file that a workspace episode leaves behind, to fill caches."""
    chance = random.Random(number)
    kind = _KINDS[number % len(_KINDS)]
    if kind == "refactor":
        task_id, actions = "lint-cleanup", _workspace_actions(number, padding)
    else:
        task = chance.choice(tasks_of(kind))
        write = {"review": _review_actions, "debug": _debug_actions, "bughunt": _bughunt_actions}
        task_id, actions = task.id, write[kind](task, number, chance)
    fork_after = 1 if len(actions) > 1 and chance.random() < 0.1 else None
    return Script(task_id, chance.choice(_MODES), actions, fork_after)


def _action(action_type, **params):
    return to_action({"action_type": action_type, "params": params})


def _workspace_actions(number, padding):
    # Appending shows in the files if it is done twice.
    append = f"echo '# {number}' >> utils.py; yes {number} | head -c {padding} > padding.txt"
    fix = "; ruff check --quiet --fix-only utils.py" if number % 2 else ""
    return [
        _action("view_file", path="utils.py", line_end=20),
        _action("run_shell", command=append + fix),
        _action("run_shell", command="tail -n 3 utils.py"),
    ]


def _debug_actions(task, number, chance):
    start = task.repo.read(PROGRAM).decode()
    [fix] = reference_actions(task)
    fix.submit_fix.fixed_code += f"\n# {number}\n"
    attempts = [_action("submit_fix", fixed_code=f"{start}\n# {number}\n"), fix]
    return chance.choice([attempts, attempts[:1], attempts[1:]])


def _bughunt_actions(task, number, chance):
    fix = chance.choice(reference_actions(task))
    fix.propose_fix.new_code = fix.propose_fix.new_code.replace("\n", f"\n    # {number}\n", 1)
    return [_action("inspect_function", function_name=fix.propose_fix.function_name), fix]


def _review_actions(task, number, chance):
    actions = reference_actions(task)
    comment = _action("add_comment", comment=f"Note {number}.")
    return [comment, *actions[: chance.randint(1, 4)]]


async def play(client, script, run, acknowledge=lambda: None):
    """Returns the episode, and each reply that the client was given."""
    episode = await client.reset(script.task_id, reward_mode=script.reward_mode, run=run, seed=0)
    replies = [episode.last]
    for taken, action in enumerate(script.actions):
        if episode.done:
            break
        if taken == script.fork_after:
            parent, episode = episode, await episode.fork()
            await parent.close()
            _readdress(replies, episode.id)
        replies.append(await episode.step(action))
        acknowledge()
    if not episode.done:
        replies.append(await episode.finish())
    return episode, replies


def _readdress(replies, episode_id):
    """A fork's log shows the steps that it inherits under its own id."""
    for reply in replies:
        if hasattr(reply.observation, "episode_id"):
            reply.observation.episode_id = episode_id
