"""Requests that schemathesis draws from the OpenAPI document, valid and not."""

import os
from collections import Counter

import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.env.playing import EACH_KIND
from tests.gateway.serving import PATIENCE, Gateway, ok, start

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 8))


def fuzz(gateway, operation, episodes, statuses):
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

    @settings(max_examples=EXAMPLES)
    @given(cases, st.sampled_from([*episodes, None]))
    def never_fails(case, episode_id):
        # A drawn id names no episode, so such a request would get no further than that check.
        for part in (case.body, case.query):
            if episode_id and isinstance(part, dict) and "episode_id" in part:
                part["episode_id"] = episode_id
        response = case.call(base_url=gateway.url, timeout=PATIENCE)
        statuses[response.status_code] += 1
        # Not even 503: no request may pass for an outage.
        assert response.status_code < 500, response.text

    never_fails()


@pytest.mark.slow
def test_no_request_is_a_server_error(start_env, tmp_path):
    statuses = Counter()
    with start_env() as env, Gateway(env.address, tmp_path / "log", retry_seconds=5) as gateway:
        document = ok(gateway.get("/openapi.json"))
        # It would draw a token for every request, which this server ignores.
        del document["security"]
        for found in schemathesis.openapi.from_dict(document).get_all_operations():
            episodes = [start(gateway, task_id) for task_id in EACH_KIND]
            fuzz(gateway, found.ok(), episodes, statuses)
    print(statuses)
    assert statuses.keys() >= {200, 400, 404}
    assert "Traceback" not in (tmp_path / "log").read_text()
