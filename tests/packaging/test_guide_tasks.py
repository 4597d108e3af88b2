"""The guide to tasks from your own repository runs as written, and shows what it says."""

import json
import re

import pytest

from tests.support.guides import run_guide
from tests.support.services import free_port

pytestmark = pytest.mark.slow


def test_the_guide_makes_checks_audits_and_plays_tasks(tmp_path):
    grpc, http = free_port(), free_port()
    ports = {
        "--port 50051 --http-port 8000": f"--port {grpc} --http-port {http}",
        "127.0.0.1:50051": f"127.0.0.1:{grpc}",
    }
    printed = run_guide("your-own-tasks.md", tmp_path, replace=ports)

    assert re.search(r"The final grade catches \d+ of \d+ mutants", printed)
    assert "unverified" in printed and "1 of 1 tasks pass." in printed
    report = json.loads((tmp_path / "packs/report.json").read_text())
    assert report["rows"]["repair"]["admitted"] == 1
    assert re.search(r"Shortcuts that pay: 0\. Stopped: [1-9]", printed)
    assert 0 < float(re.search(r"^honest: (\d\.\d\d)", printed, re.MULTILINE)[1]) < 0.95
    assert re.search(r"^careless: 0\.00\. .* recorded calls changed", printed, re.MULTILINE)
