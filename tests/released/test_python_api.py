"""A release's Python names and arguments are all still there."""

import zipfile

import pytest

from tests.released import python_api
from tests.released.releases import RELEASES, ROOT


def unpacked(release, folder):
    with zipfile.ZipFile(release / "sdk.zip") as archive:
        archive.extractall(folder)
    return folder


def test_nothing_that_was_released_is_gone(release, tmp_path):
    released = python_api.load(unpacked(release, tmp_path))
    assert python_api.breaks(released, python_api.load(ROOT / "sdk", ROOT)) == []


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    [release] = [release for release in RELEASES if release.name == "9b794db"]
    return release, python_api.load(unpacked(release, tmp_path_factory.mktemp("sdk")))


@pytest.fixture
def breaks_after(first, tmp_path):
    """The complaints after some edits to the first release. Each is a file, a text and another."""

    def compare(*edits):
        release, released = first
        unpacked(release, tmp_path)
        for name, old, new in edits:
            file = tmp_path / name
            if new is None:
                file.unlink()
                continue
            text = file.read_text() if file.exists() else ""
            assert old in text
            file.write_text(text.replace(old, new, 1))
        return "\n".join(python_api.breaks(released, python_api.load(tmp_path)))

    return compare


def test_additions_and_moves_behind_the_old_name_pass(breaks_after):
    found = breaks_after(
        (
            "whetstone/async_client.py",
            "resume(self, episode_id: str",
            "resume(self, episode_id, x=1",
        ),
        ("whetstone/async_client.py", "    seed: int | None\n", "    seed: int\n    salt: int\n"),
        ("whetstone/client.py", "finish = _blocking(AsyncEpisode.finish)", "def finish(self): ..."),
        ("task_builder/moved.py", "", "def half_review(task) -> list: ..."),
        (
            "task_builder/policies.py",
            "def half_review(",
            "from task_builder.moved import half_review\ndef _gone(",
        ),
    )
    assert found == ""


def test_removals_renames_new_demands_and_reorderings_are_caught(breaks_after):
    found = breaks_after(
        ("whetstone/exporting.py", "", None),
        ("whetstone/__init__.py", "import Result, Step", "import Result"),
        ("whetstone/async_client.py", "    seed: int | None\n", ""),
        ("whetstone/async_client.py", "task_id: str, score: float", "score: float, task_id: str"),
        ("whetstone/async_episode.py", "fork(self, step:", "fork(self, at:"),
        ("whetstone/client.py", "(AsyncClient.resume,", "(AsyncClient.list_runs,"),
        ("whetstone/client.py", "def with_token(", "async def with_token("),
        ("task_builder/policies.py", "has_reference(task: Task", "has_reference(task, strict"),
    )
    for complaint in (
        "whetstone.exporting: Public object was removed",
        "whetstone.Step: Public object was removed",
        "ResetOptions.seed: Public object was removed",
        "AsyncClient.report_score: Positional parameter was moved",
        "AsyncEpisode.fork: Parameter was removed step",
        ".Episode.fork: Parameter was removed step",
        ".Client.resume: Parameter was removed episode_id",
        ".Client.with_token: Changed between def and async def",
        "policies.has_reference: Parameter was added as required strict",
    ):
        assert complaint in found
