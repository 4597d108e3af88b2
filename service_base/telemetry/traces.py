"""OpenTelemetry traces. They cost nothing until an OTLP endpoint is set."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext

from opentelemetry import propagate, trace

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")

_tracer: trace.Tracer | None = None


@contextmanager
def exporting(service: str) -> Iterator[None]:
    global _tracer
    if not any(map(os.environ.get, _ENDPOINTS)):
        yield
        return
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    name = os.environ.get("OTEL_SERVICE_NAME") or f"whetstone-{service}"
    provider = TracerProvider(resource=Resource.create({"service.name": name}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    _tracer = provider.get_tracer("whetstone")
    try:
        yield
    finally:
        provider.shutdown()


def span(name: str) -> AbstractContextManager[object]:
    return _tracer.start_as_current_span(name) if _tracer else nullcontext()


def server_span(
    name: str, metadata: Mapping[str, str], episode_id: str
) -> AbstractContextManager[object]:
    """A span that carries on the caller's trace."""
    if not _tracer:
        return nullcontext()
    attributes = {"whetstone.episode_id": episode_id} if episode_id else None
    return _tracer.start_as_current_span(
        name, propagate.extract(metadata), trace.SpanKind.SERVER, attributes
    )


def trace_metadata() -> dict[str, str]:
    metadata: dict[str, str] = {}
    if _tracer:
        propagate.inject(metadata)
    return metadata


def trace_id() -> str:
    context = trace.get_current_span().get_span_context()
    return trace.format_trace_id(context.trace_id) if context.is_valid else ""
