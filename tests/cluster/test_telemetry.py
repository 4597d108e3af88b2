"""Metrics, probes, logs and traces."""

import operator

import pytest

from tests.cluster.secured import metric, probe
from tests.env.playing import DEBUG, LINT, act, raw_calls, text_of, unique
from tests.support.commands import eventually
from tests.support.services import free_port
from whetstone import InfrastructureError
from whetstone.v1.env_pb2 import GetAnalyticsRequest, ResetRequest


def new_fix():
    """Content that no cache has seen."""
    return act("submit_fix", fixed_code=f"{text_of(DEBUG, 'solution/program.py')}# {unique()}\n")


def test_metrics_count_what_happened(secured):
    env, grader, sandbox = map(secured.services.get, ("env", "grader", "sandbox"))

    def figures():
        return [
            metric(env, "whetstone_action_seconds_count", kind="debug", action="submit_fix"),
            metric(env, "whetstone_episodes_finished_total", kind="debug"),
            metric(grader, "whetstone_grader_seconds_count", grader="cases"),
            metric(sandbox, "whetstone_jail_runs_total", outcome="timed_out"),
        ]

    client, action = secured.client("ann"), new_fix()
    group, before = client.reset_group(DEBUG, count=2), figures()
    for episode in group:
        episode.step(action)
    client.reset(LINT).run_shell("sleep 60", timeout_sec=1)
    actions, finished, graded, timeouts = map(operator.sub, figures(), before)
    assert (actions, finished, timeouts) == (2, 2, 1)
    assert graded >= 2
    assert metric(env, "whetstone_cache_requests_total", cache="reports", result="miss") >= 2
    for service in (grader, sandbox):
        assert metric(service, "whetstone_slots") > 0
        assert 'whetstone_queue_depth{queue="' in probe(service, "/metrics").text


def test_an_outage_is_counted_and_the_replica_stays_ready(start_env):
    lonely = start_env(grader_address=f"127.0.0.1:{free_port()}", metrics_port=free_port())
    with lonely, raw_calls(lonely.address) as call:
        with pytest.raises(InfrastructureError):
            call(ResetRequest(task_id=DEBUG, run="cut off"))
        assert metric(lonely, "whetstone_infrastructure_errors_total", rpc="Reset") == 1
        [period] = call(GetAnalyticsRequest(run="cut off")).analytics.timeline
        assert (period.calls, period.outages, period.scored) == (1, 1, 0)
        assert [probe(lonely, p).status_code for p in ("/healthz", "/readyz")] == [200, 200]


def test_one_trace_spans_the_three_services_and_the_log_names_it(secured):
    episode = secured.client("ann").reset(DEBUG)
    episode.step(new_fix())
    [line] = [
        line
        for line in secured.log("env")
        if line.get("episode_id") == episode.id and "scored" in line["message"]
    ]
    assert (line["service"], line["level"]) == ("env", "INFO")

    def trace():
        spans = [(name, s) for name, s in secured.spans if s.trace_id.hex() == line["trace_id"]]
        return {name for name, span in spans if episode.id in str(span.attributes)}

    eventually(lambda: trace() == {"whetstone-env", "whetstone-grader", "whetstone-sandbox"})
