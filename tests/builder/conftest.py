import pytest

from task_builder.build.services import connected


@pytest.fixture(scope="session")
def services(sandbox_service, grader_service):
    with connected(sandbox_service.address, grader_service.address) as running:
        yield running


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"
