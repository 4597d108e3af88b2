from contextlib import ExitStack

import pytest

from tests.audit.stage import save

collect_ignore = ["tasks"]


@pytest.fixture(scope="module")
def serve(start_env, tmp_path_factory):
    """Starts an env service with these tasks beside the bundled ones, for the whole module."""
    with ExitStack() as services:

        def start(*tasks, **settings):
            root = tmp_path_factory.mktemp("tasks")
            for task in tasks:
                save(task, root)
            return services.enter_context(start_env(tasks=root, **settings))

        yield start
