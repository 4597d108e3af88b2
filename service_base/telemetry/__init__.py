"""Logs, metrics, traces and probes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from service_base.settings import ServiceSettings
from service_base.telemetry import logs, traces
from service_base.telemetry.probes import Probes


@contextmanager
def observed(service: str, settings: ServiceSettings) -> Iterator[Probes]:
    """Enter it on the service's event loop, and set `ready` while the service takes calls."""
    logs.configure(service, settings)
    with ExitStack() as cleanup:
        cleanup.enter_context(traces.exporting(service))
        probes = Probes()
        if settings.metrics_port:
            host = settings.metrics_host or settings.host
            cleanup.enter_context(probes.serving(host, settings.metrics_port))
        yield probes
