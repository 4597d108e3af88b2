"""The agent's `pytest` gives the same output, status and files warm as it does cold."""

import pytest

from tests.support.warm_shell import CASES, NEW, REPO, SOURCE, assert_alike
from tests.workspace.conftest import write_task
from whetstone import Client

COMPILED = """\
import sys
seen = []
sys.addaudithook(lambda event, given: event == "compile" and seen.append(given[1]))
import shop
def test_it():
    print("compiled:", [path for path in seen if "shop" in str(path)])
"""


@pytest.fixture(scope="module")
def client(start_env, tmp_path_factory):
    root = tmp_path_factory.mktemp("tasks")
    write_task(root, "shop", REPO, kind="repair", python_path=["src"])
    with start_env(tasks=root) as service, Client(service.address) as client:
        yield client


@pytest.fixture
def episode(client):
    return client.reset("shop", reward_mode="terminal", max_text_chars=60_000)


@pytest.mark.parametrize("case", CASES)
def test_warm_and_cold_agree(episode, case):
    assert_alike(episode, *CASES[case])


def test_only_the_starts_files_are_compiled_in_advance(client, episode):
    def compiled(episode):
        episode.edit_file(NEW, new_content=COMPILED)
        return episode.run_shell(f"pytest -s {NEW}").text

    assert "compiled: []" in compiled(episode)
    for other in (episode, client.reset("shop", reward_mode="terminal")):
        other.edit_file(SOURCE, new_content="total = sum\n")
        assert f"compiled: ['/workspace/{SOURCE}']" in compiled(other)


def test_nothing_survives_from_one_run_to_the_next(episode):
    test = "import pytest\ndef test_it():\n    assert not hasattr(pytest, 'mark2')\n"
    episode.edit_file(NEW, new_content=test + "    pytest.mark2 = 1\n")
    for _ in range(2):
        assert episode.run_shell(f"pytest {NEW}").observation.execution.return_code == 0


def test_a_timeout_ends_a_warm_run(episode):
    episode.edit_file(NEW, new_content="def test_it():\n    while True:\n        pass\n")
    assert episode.run_shell(f"pytest {NEW} | tail", timeout_sec=1).observation.execution.timed_out
