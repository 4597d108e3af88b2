"""What the router serves, without a browser."""

import re
from pathlib import Path

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from gateway import web

pytestmark = pytest.mark.slow
STATIC = Path(web.__file__).with_name("static")


@pytest.fixture(scope="module")
def http():
    app = FastAPI()
    app.include_router(web.router)
    return TestClient(app)


@pytest.mark.parametrize("path", ["/web", "/web/", "/web/run?name=a/b", "/web/compare/a/b"])
def test_every_view_is_the_page_under_a_strict_policy(http, path):
    reply = http.get(path)
    assert reply.text == (STATIC / "index.html").read_text()
    policy = dict(
        rule.split(" ", 1) for rule in reply.headers["content-security-policy"].split("; ")
    )
    assert policy.pop("require-trusted-types-for") == "'script'"
    assert policy["default-src"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}


def test_all_that_the_page_loads_is_served_from_here(http):
    for path in re.findall(r'(?:href|src)="([^"]+)"', http.get("/web").text):
        assert path.startswith("/web/static/")
        assert http.get(path).status_code == 200


def test_an_unchanged_file_is_not_sent_twice(http):
    first = http.get("/web/static/app.js")
    assert first.headers["content-type"].startswith("text/javascript")
    again = http.get("/web/static/app.js", headers={"If-None-Match": first.headers["etag"]})
    assert again.status_code == 304


@pytest.mark.parametrize("path", ["absent.js", "lib", "%2e%2e/routes.py", "a%00b", "a" * 300])
def test_nothing_else_is_served(http, path):
    assert http.get(f"/web/static/{path}").status_code == 404


@pytest.mark.parametrize("name", ["package-lock.json", ".npmrc"])
def test_npm_files_name_no_registry(name):
    text = (STATIC.with_name("tooling") / name).read_text()
    assert not re.search(r'"resolved"|registry\s*=', text)
