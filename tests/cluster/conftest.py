import pytest

from tests.cluster.secured import Secured


@pytest.fixture(scope="package")
def secured(tmp_path_factory):
    with Secured(tmp_path_factory.mktemp("secured")) as services:
        yield services.start()
