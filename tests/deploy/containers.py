"""What the image and compose checks share."""

import shutil
import subprocess

from task_builder.folders.finding import chosen_tasks
from task_builder.policies import reference_actions
from tests.deploy.manifests import ROOT


def podman(*arguments):
    return subprocess.run(
        ["podman", *arguments], check=True, stdout=subprocess.PIPE, text=True
    ).stdout.strip()


def own_tasks(folder):
    """A folder that holds one task, "mine"."""
    own = shutil.copytree(ROOT / "bundled_tasks/debug/easy_001", folder / "my tasks/one")
    scenario = own / "scenario.yaml"
    scenario.write_text(scenario.read_text().replace("debug/easy_001", "mine"))
    return own.parent


def play_in_the_jail(client):
    """Plays a task's solution, with a look at where its shell runs."""
    [task] = chosen_tasks(["lint-cleanup"])
    episode = client.reset(task.id)
    look = "hostname; whoami; ls -d /opt/whetstone /run/secrets /data; env | grep WHETSTONE"
    assert episode.run_shell(look).observation.execution.stdout == "jail\nagent\n"
    assert episode.run_shell("pytest -q").observation.execution.return_code == 0
    for action in reference_actions(task):
        episode.step(action)
    assert episode.finish().score > 0.95
    return episode
