"""The guide without its trainer. `make test-trl` runs the rest."""

import re

import pytest

from tests.support.guides import GUIDES, run_guide
from tests.support.services import free_port

pytestmark = pytest.mark.slow

GUIDE = "first-training-step.md"


def test_the_episode_and_the_group_score_as_the_guide_shows(tmp_path):
    text = (GUIDES / GUIDE).read_text()
    training = text[text.index("## Take a training step") : text.index("Stop the services")]
    ports = {"--http-port 8000": "--http-port 0", "50051": free_port()}
    printed = run_guide(GUIDE, tmp_path, replace={training: "", **ports})

    episode, group = re.findall(r"```text\n(.*?)```", text.replace(training, ""), re.DOTALL)
    assert episode in printed
    assert group in printed
