import re
from pathlib import Path

from env_service.settings import EnvSettings
from gateway.settings import GatewaySettings
from grader_service.settings import GraderSettings
from sandbox_service.settings import SandboxSettings


def test_the_manual_lists_every_setting_and_no_other():
    manual = (Path(__file__).parents[2] / "docs/settings.md").read_text()
    listed = re.findall(r"\w+", " ".join(re.findall(r"^\| (`[^|]+)", manual, re.MULTILINE)))
    classes = (EnvSettings, GatewaySettings, GraderSettings, SandboxSettings)
    assert set(listed) == {name.upper() for settings in classes for name in settings.model_fields}
