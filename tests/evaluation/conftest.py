import json

import pytest
import typer
from typer.testing import CliRunner

from tests.evaluation.model_server import FINDING, TASK
from whetstone import eval_command
from whetstone.tools import action_from_call


@pytest.fixture(scope="session")
def one_bug(client):
    episode = client.reset(TASK)
    episode.step(action_from_call(*FINDING))
    assert episode.finish().score > 0
    return episode.last.score


@pytest.fixture
def evaluate(client, tmp_path, monkeypatch):
    """Runs the command in this process, which spares each test the import of openai."""
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    eval_command.register(app)

    def run(server, *options):
        player = ["--model", "mock", "--base-url", server.url] if server else []
        arguments = [*player, "--address", client.address, "--json", *map(str, options)]
        result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        summary = json.loads(result.stdout)
        assert result.exit_code == (summary["scored"] < summary["rollouts"])
        return summary

    return run
