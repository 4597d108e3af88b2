import shutil

import pytest

from tests.released.releases import RELEASES

collect_ignore = [release.name for release in RELEASES]


@pytest.fixture(scope="module", params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture
def tasks(release, tmp_path):
    """A copy of its packs and task folders, since a later release may upgrade them in place."""
    return shutil.copytree(release / "tasks", tmp_path / "tasks")
