"""Log lines, as text or JSON, each with the episode and trace that it belongs to."""

from __future__ import annotations

import logging
from contextvars import ContextVar

from pythonjsonlogger.json import JsonFormatter

from service_base.settings import ServiceSettings
from service_base.telemetry.traces import trace_id

EPISODE: ContextVar[str] = ContextVar("episode", default="")


def configure(service: str, settings: ServiceSettings) -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_add_context)
    if settings.log_format == "json":
        formatter: logging.Formatter = JsonFormatter(
            ["levelname", "name", "message"],
            rename_fields={"levelname": "level", "name": "logger"},
            static_fields={"service": service},
            timestamp="time",
        )
    else:
        formatter = logging.Formatter(
            f"%(asctime)s %(levelname)s {service} %(episode_id)s: %(message)s",
            defaults={"episode_id": "-"},
        )
    handler.setFormatter(formatter)
    logging.basicConfig(level=settings.log_level, handlers=[handler], force=True)


def _add_context(record: logging.LogRecord) -> bool:
    known = {"episode_id": EPISODE.get(), "trace_id": trace_id()}
    vars(record).update({key: value for key, value in known.items() if value})
    return True
