import os
import subprocess
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]

# Read on import. They keep the packages from the user's own settings, and from the network.
_SETTINGS = tempfile.TemporaryDirectory()
os.environ |= {
    "MSWEA_GLOBAL_CONFIG_DIR": _SETTINGS.name,
    "MSWEA_CONFIGURED": "true",
    "MSWEA_COST_TRACKING": "ignore_errors",
    "LITELLM_LOCAL_MODEL_COST_MAP": "True",
}


@pytest.fixture(scope="session")
def serve_options(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mined")
    script = [ROOT / ".venv/bin/python", "-m", "tests.trainers.mini.mine_one_task", folder]
    subprocess.run(script, cwd=ROOT, check=True)
    return ["--tasks", folder / "packs"]
