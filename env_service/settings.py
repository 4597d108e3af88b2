"""The env service's settings."""

from __future__ import annotations

import os
from pathlib import Path

from pydantic import Field

from service_base.settings import ServiceSettings


class EnvSettings(ServiceSettings):
    sandbox_address: str = "127.0.0.1:50052"
    grader_address: str = "127.0.0.1:50053"
    data: Path = Path(".whetstone")
    tasks: str = ""
    """Folders of tasks to add to the bundled ones, joined as in PATH."""
    episode_idle_seconds: float = Field(default=3600, gt=0, le=1e9)
    grade_cache_seconds: float = Field(default=60, gt=0)
    """The longest that a grade, or a reset that shows one, is reused without asking a grader."""

    @property
    def task_folders(self) -> list[Path]:
        return [Path(folder).expanduser() for folder in self.tasks.split(os.pathsep) if folder]
