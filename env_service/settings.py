"""The env service's settings."""

from __future__ import annotations

import os
from pathlib import Path

from pydantic import Field, SecretStr

from service_base.settings import ServiceSettings


class EnvSettings(ServiceSettings):
    sandbox_address: str = "127.0.0.1:50052"
    grader_address: str = "127.0.0.1:50053"
    data: Path = Path(".whetstone")
    database_url: SecretStr = SecretStr("")
    """postgresql://USER:PASSWORD@HOST/NAME, in place of SQLite in `data`."""
    retention_days: float | None = Field(default=None, gt=0, le=1e5)
    """How long an episode is kept after it ends. Default: for ever."""
    episode_storage_mb: int = Field(default=256, ge=1)
    """What the steps of one episode may add to the store."""
    tasks: str = ""
    """Folders and packs of tasks to add to the bundled ones, joined as in PATH."""
    episode_idle_seconds: float = Field(default=3600, gt=0, le=1e9)
    grade_cache_seconds: float = Field(default=60, gt=0, le=1800)
    """The longest that a grade, or a reset that shows one, is reused without asking a grader."""

    @property
    def task_folders(self) -> list[Path]:
        return [Path(folder).expanduser() for folder in self.tasks.split(os.pathsep) if folder]
