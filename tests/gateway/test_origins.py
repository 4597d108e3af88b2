"""A page on another site runs in the browser of someone who has a gateway on loopback."""

import pytest
from websockets.exceptions import InvalidStatus

from tests.env.playing import REVIEW
from tests.gateway.serving import ok, refusal

DENIED = (403, "AccessDeniedError")
START = {"task_id": REVIEW}


@pytest.mark.parametrize(
    "origin", ["https://example.com", "http://127.0.0.1:1", "null", "http://["]
)
def test_another_origin_is_refused_everywhere(gateway, origin):
    for path in ("/reset", "/bughunt/reset", "/mcp", "/api/v1/Reset"):
        assert refusal(gateway.post(path, START, {"Origin": origin})) == DENIED
    asking = gateway.request("OPTIONS", "/reset", headers={"Origin": origin})
    assert refusal(asking) == DENIED
    assert "access-control-allow-origin" not in asking.headers
    with pytest.raises(InvalidStatus, match="403"), gateway.socket(origin=origin):
        pass


def test_its_own_origin_is_served(gateway):
    ok(gateway.post("/reset", START, {"Origin": gateway.url}))
    with gateway.socket(origin=gateway.url) as link:
        link.play("reset", START)


def test_another_site_may_link_to_a_page_and_to_nothing_else(gateway):
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert gateway.get("/web/tasks", link).ok
    assert refusal(gateway.get("/code-review/grader", link)) == DENIED
    assert refusal(gateway.get("/web", {**link, "Sec-Fetch-Mode": "no-cors"})) == DENIED


def test_a_name_that_was_pointed_at_loopback_is_refused(gateway):
    def under(name):
        host = f"{name}:{gateway.port}"
        return gateway.post("/reset", START, {"Host": host, "Origin": f"http://{host}"})

    assert refusal(under("rebound.example")) == DENIED
    assert [under(name).status_code for name in ("LOCALHOST", "[::1]")] == [200, 200]
