"""The gateway's settings."""

from __future__ import annotations

from pydantic import AliasChoices, Field

from service_base.settings import ServiceSettings


class GatewaySettings(ServiceSettings):
    port: int = Field(default=8000, ge=0, le=65535)
    env_address: str = "127.0.0.1:50051"
    enable_web_interface: bool = Field(
        default=True,
        validation_alias=AliasChoices("WHETSTONE_ENABLE_WEB_INTERFACE", "ENABLE_WEB_INTERFACE"),
    )
    retry_seconds: float = Field(default=20, ge=0)
    """How long an outage is retried before the caller hears of it. OpenEnv's client waits 60 s."""
    public_hosts: str = ""
    """Names, joined by commas, under which a proxy serves this gateway."""
    code_debug_seconds: float = Field(default=300, gt=0)
    """The time that an episode has at /code-debug/step."""

    @property
    def public_names(self) -> frozenset[str]:
        return frozenset(self.public_hosts.lower().replace(",", " ").split())
