"""Every Prometheus metric. No label holds text from a caller or an agent."""

from __future__ import annotations

from prometheus_client import Counter, Gauge, Histogram

from whetstone.trees import Content

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120, 600)

RPC_SECONDS = Histogram(
    "whetstone_rpc_seconds", "Calls, by gRPC status.", ["rpc", "code"], buckets=_SECONDS
)
ACTION_SECONDS = Histogram(
    "whetstone_action_seconds", "Committed steps.", ["kind", "action"], buckets=_SECONDS
)
GRADER_SECONDS = Histogram(
    "whetstone_grader_seconds", "One grader on one submission.", ["grader"], buckets=_SECONDS
)
INFRASTRUCTURE_ERRORS = Counter(
    "whetstone_infrastructure_errors", "Calls that ended in an outage or a full queue.", ["rpc"]
)
EPISODES_FINISHED = Counter("whetstone_episodes_finished", "Episodes given a score.", ["kind"])
JAIL_RUNS = Counter("whetstone_jail_runs", "Jobs, by how they ended.", ["outcome"])
CACHE_REQUESTS = Counter(
    "whetstone_cache_requests", "Look-ups: hit, shared or miss.", ["cache", "result"]
)
CACHE_BYTES = Gauge("whetstone_cache_bytes", "Roughly what a cache holds.", ["cache"])
QUEUE_DEPTH = Gauge("whetstone_queue_depth", "Work that waits for a slot.", ["queue"])
SLOTS_BUSY = Gauge("whetstone_slots_busy", "Work in progress.", ["queue"])
SLOTS = Gauge("whetstone_slots", "How much work may be in progress.", ["queue"])

CACHE_BYTES.labels("content").set_function(lambda: Content.live_bytes)
