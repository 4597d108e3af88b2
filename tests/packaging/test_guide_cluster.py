import re
from pathlib import Path

import pytest

from tests.support.guides import run_guide
from tests.support.postgres import Postgres
from tests.support.services import free_port

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
DATABASE = "postgresql://whetstone:PASSWORD@127.0.0.1:5432/whetstone"
PORTS = (50051, 50052, 50053, 50061, 8000, 9461, 9462, 9463, 9464, 9465)


def distinct_ports():
    """Replacements are made in turn, so no new port may hold an old one's digits."""
    while True:
        port = free_port()
        if not any(str(old) in str(port) for old in PORTS):
            yield port


def test_an_episode_outlives_the_replica_that_started_it(tmp_path):
    (tmp_path / "deploy").symlink_to(ROOT / "deploy")
    ports = dict(zip(map(str, PORTS), distinct_ports(), strict=False))
    with Postgres() as postgres:
        replace = {**ports, DATABASE: postgres.new_database()}
        printed = run_guide("running-a-cluster.md", tmp_path, replace=replace)

    assert printed.count("200 OK") == 6
    assert printed.count('{"status":"healthy"}') == 2
    assert "without a token: 401" in printed
    found = re.findall(r"(before|after|finished): step (\d+), score ([\d.]+)", printed)
    progress = {moment: (int(step), float(score)) for moment, step, score in found}
    score = progress["before"][1]
    assert score > 0
    assert progress == {"before": (1, score), "after": (1, score), "finished": (2, score)}
    assert " M utils.py" in printed
    assert not (tmp_path / ".whetstone").exists(), "the episodes went to SQLite"
