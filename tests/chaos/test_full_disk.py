import shutil
import sqlite3
from contextlib import closing

import pytest

from env_service.store.engines import FILE_NAME
from tests.support.disk import small_disk
from whetstone import Client
from whetstone.errors import InfrastructureError


@pytest.fixture
def disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    with small_disk(folder, megabytes=16) as mounted:
        yield mounted


@pytest.mark.slow
@pytest.mark.parametrize("killed_while_full", [False, True])
def test_a_full_disk_is_an_outage_and_damages_nothing(start_env, disk, tmp_path, killed_while_full):
    append = "echo once >> notes.txt"
    with (
        start_env(data=disk.folder, launcher=disk.launcher) as env,
        Client(env.address) as patient,
        Client(env.address, timeout=10) as hasty,
    ):
        started = patient.reset("lint-cleanup")
        acknowledged = [started.last, started.run_shell("ruff check --fix-only utils.py")]
        patient.reset("lint-cleanup").run_shell(append)
        episode = hasty.resume(started.id)

        disk.fill()
        with pytest.raises(InfrastructureError, match="full"):
            episode.run_shell(append)
        assert [step.result for step in episode.steps()] == acknowledged
        if killed_while_full:
            env.kill()
        disk.free()
        if killed_while_full:
            env.start().wait_until_serving()

        assert episode.run_shell(append).step == 2
        assert episode.run_shell("cat notes.txt").observation.execution.stdout == "once\n"
        assert [step.result for step in episode.steps()][:2] == acknowledged
        assert patient.resume(episode.id).finish().score == acknowledged[1].score > 0

    copy = shutil.copytree(disk.view, tmp_path / "copy")
    with closing(sqlite3.connect(copy / FILE_NAME)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
