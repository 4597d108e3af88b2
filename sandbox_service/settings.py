from __future__ import annotations

import os
from pathlib import Path

from pydantic import Field

from runtimes.store import cache_home, default_folder
from service_base.settings import ServiceSettings


def _usual_slots() -> int:
    # More than there are cores, since agents' commands often wait rather than compute.
    return max(8, 2 * len(os.sched_getaffinity(0)))


class SandboxSettings(ServiceSettings):
    port: int = Field(default=50052, ge=0, le=65535)
    slots: int = Field(default_factory=_usual_slots, ge=1)
    queue_length: int = Field(default=2048, ge=0)
    job_memory_mb: int = Field(default=1024, ge=64)
    workspace_memory_mb: int = Field(default=5120, ge=1)
    """For the files that jobs start with, and for idle workspaces."""
    job_processes: int = Field(default=256, ge=16)
    use_cgroups: bool = True
    runtimes: Path = Field(default_factory=default_folder)
    runtime_registry: str = Field(default="", repr=False)
    """It may hold a password."""
    runtime_cache: Path = Field(default_factory=lambda: cache_home() / "unpacked")
    runtime_cache_mb: int = Field(default=20_480, ge=1)
