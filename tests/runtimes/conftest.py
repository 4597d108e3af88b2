import pytest

from runtimes.store import Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "runtimes")
