import pytest

from tests.support.commands import whetstone, write_files
from tests.support.services import Service
from whetstone import Client

GRADER = """\
import os
from whetstone.grading import BaseGrader, GradeResult

class Grader(BaseGrader):
    version = os.environ["WORTH"]

    def grade(self, context):
        edited = context.files is not context.start.files
        return GradeResult("worth", 1.0, progress=float(os.environ["WORTH"]) * edited)
"""


@pytest.fixture(scope="module")
def graded_episode(tmp_path_factory, sandbox_service, start_env):
    """A data folder with an episode that a user's grader scored 0.5, and that grader's home."""
    folder = write_files(
        tmp_path_factory.mktemp("replay"),
        {
            "worth.py": GRADER,
            "worth-1.dist-info/METADATA": "Name: worth\nVersion: 1\n",
            "worth-1.dist-info/entry_points.txt": "[whetstone.graders]\nworth = worth:Grader\n",
            "task/scenario.yaml": "{slug: mine, description: Edit it., graders: {worth: {}}}",
            "task/repo/m.py": "x = 1\n",
        },
    )
    env = {"PYTHONPATH": str(folder), "WORTH": "0.5"}
    with (
        Service("grader", env, sandbox_address=sandbox_service.address) as grader,
        start_env(grader_address=grader.address, tasks=folder, data=folder / "data") as service,
        Client(service.address) as client,
    ):
        episode = client.reset("mine")
        episode.edit_file("m.py", new_content="x = 2\n")
        assert episode.finish().score == 0.5
    return folder, episode.id


def test_replay_shows_each_step_and_confirms_its_reward(client):
    episode = client.reset("review/bug_detection")
    flagged = episode.flag_bug(22, "off_by_one", comment="\x1b[2J")
    episode.step("nonsense")
    episode.finish()
    run = whetstone("replay", episode.id, "--address", client.address)
    heading, _, reset, flag, invalid, finish, reason, graders, verdict = run.stdout.splitlines()
    assert episode.state().task_digest in heading
    assert reason.startswith('Reason: "') and graders.startswith("Graders: review ")
    assert "(reset)" in reset and "invalid" in invalid and "(finish)" in finish
    assert "flag_bug" in flag and f"{flagged.reward:+.4f}" in flag and "\x1b" not in flag
    assert (run.returncode, verdict) == (0, "Every reward is confirmed.")


@pytest.mark.parametrize("regrade", [False, True])
def test_a_changed_grader_is_a_mismatch(graded_episode, regrade):
    folder, episode_id = graded_episode
    env = {"PYTHONPATH": str(folder), "WORTH": "0.25"}
    which = "--regrade" if regrade else episode_id
    run = whetstone("replay", which, "--data", folder / "data", env=env)
    assert run.returncode == 1
    assert (f"{episode_id}  mine  0.5000 -> 0.2500" if regrade else "now +0.2500") in run.stdout
    assert ", worth 0.5 -> 0.25\n" in run.stdout


def test_regrading_with_the_same_graders_changes_nothing(client):
    client.reset("debug/easy_001", run="regraded").finish()
    run = whetstone("replay", "--regrade", "--run", "regraded", "--address", client.address)
    assert (run.returncode, run.stdout) == (0, "0 of 1 scores changed.\n")


def test_an_unknown_episode_gets_one_line(client):
    run = whetstone("replay", "nothing", "--address", client.address)
    assert run.returncode == 1
    assert run.stderr.startswith("whetstone: ") and run.stderr.count("\n") == 1
