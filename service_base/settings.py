"""Settings that every service has. Each is read from a WHETSTONE_* environment variable."""

from __future__ import annotations

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class ServiceSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WHETSTONE_", frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(default=50051, ge=0, le=65535)
    content_cache_mb: int = Field(default=256, ge=1)
    drain_seconds: float = Field(default=30, ge=0)
    log_level: str = "INFO"
