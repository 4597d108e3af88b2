"""The grader service's settings."""

from __future__ import annotations

from pydantic import Field

from service_base.settings import ServiceSettings


class GraderSettings(ServiceSettings):
    port: int = Field(default=50053, ge=0, le=65535)
    sandbox_address: str = "127.0.0.1:50052"
    max_active_grades: int = Field(default=32, ge=1)
    max_queued_grades: int = Field(default=1024, ge=0)
    result_cache_mb: int = Field(default=256, ge=1)
    grader_hang_seconds: float = Field(default=60, gt=0)
    """How long a grader may work in the service itself. Time in the jail does not count."""
