import shutil
from pathlib import Path

import pytest

from tests.support.services import Service

ENTRY_POINTS = """
[whetstone.graders]
todo = users_graders:TodoGrader
first = users_graders:ScriptedGrader
second = users_graders:ScriptedGrader
listing = users_graders:ListingGrader
moody = users_graders:MoodyGrader
unloadable = users_graders:Missing
impostor = builtins:dict
"""


@pytest.fixture(scope="session")
def start_grader(sandbox_service, tmp_path_factory):
    """Makes a grader service that has a user's package installed beside it."""
    site = tmp_path_factory.mktemp("site")
    shutil.copy(Path(__file__).with_name("users_graders.py"), site)
    info = site / "users_graders-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: users-graders\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)

    def make(**settings):
        defaults = {"sandbox_address": sandbox_service.address, "log_level": "ERROR"}
        return Service("grader", env={"PYTHONPATH": str(site)}, **{**defaults, **settings})

    return make


@pytest.fixture(scope="session")
def extended(start_grader):
    with start_grader() as service:
        yield service
