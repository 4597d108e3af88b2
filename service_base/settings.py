"""Settings that every service has. Each is read from a WHETSTONE_* environment variable."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, FilePath, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class ServiceSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="WHETSTONE_", frozen=True, env_ignore_empty=True, hide_input_in_errors=True
    )

    host: str = "127.0.0.1"
    port: int = Field(default=50051, ge=0, le=65535)
    plain_port: int | None = Field(default=None, ge=1, le=65535)
    """A second port, on loopback and without TLS, for callers on the same machine."""
    content_cache_mb: int = Field(default=256, ge=1)
    drain_seconds: float = Field(default=30, ge=0)
    connection_seconds: float = Field(default=15, gt=0, le=1e6)
    """When callers are asked to reconnect, which makes them look for new replicas."""

    token: SecretStr = SecretStr("")
    tokens_file: FilePath | None = None
    service_token: SecretStr = SecretStr("")
    service_token_file: FilePath | None = None
    allow_open_access: bool = False
    tls_cert: FilePath | None = None
    tls_key: FilePath | None = None
    tls_ca: Path | None = None
    """If set, connections to other services use TLS and trust this authority."""

    log_level: Annotated[
        Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"], BeforeValidator(str.upper)
    ] = "INFO"
    log_format: Annotated[Literal["text", "json"], BeforeValidator(str.lower)] = "text"
    metrics_port: int | None = Field(default=None, ge=1, le=65535)
    metrics_host: str = ""
    """Default: `host`."""

    @model_validator(mode="after")
    def _has_both_halves_of_a_certificate(self) -> Self:
        if bool(self.tls_cert) != bool(self.tls_key):
            raise ValueError("set WHETSTONE_TLS_CERT and WHETSTONE_TLS_KEY together")
        return self
