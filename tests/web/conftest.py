"""One server and one browser. A test fails if its page throws, or breaks the security policy."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.serving import Gateway, launch_chromium
from whetstone import Client

collect_ignore = ["tasks"]

TESTS = Path(__file__).parents[1]
# On a loaded machine, a view may rest for a minute between readings.
PATIENCE_MS = 120_000


@pytest.fixture(scope="package")
def web_env(start_env):
    folders = [TESTS / "web/tasks", TESTS / "audit/tasks/ledger"]
    with start_env(tasks=os.pathsep.join(map(str, folders))) as service:
        yield service


@pytest.fixture(scope="package")
def gateway(web_env):
    with Gateway(web_env.address) as service:
        yield service


@pytest.fixture(scope="package")
def trainer(web_env):
    with Client(web_env.address) as client:
        yield client


# Playwright holds this thread's event loop, so it must stop before other folders' tests run.
@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, launch_chromium(playwright) as chromium:
        yield chromium


# Opening a window costs more than most tests do, so they share one.
@pytest.fixture(scope="package")
def tab(browser, gateway):
    with browser.new_context(base_url=gateway.url) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


@pytest.fixture
def problems():
    found = []
    yield found
    assert not found


@pytest.fixture
def page(tab, problems):
    def note_message(message):
        # The browser logs each refused call too, and some tests ask for those.
        if message.type == "error" and "Failed to load resource" not in message.text:
            problems.append(message.text)

    def note_error(error):
        problems.append(error)

    tab.on("console", note_message)
    tab.on("pageerror", note_error)
    yield tab
    tab.remove_listener("console", note_message)
    tab.remove_listener("pageerror", note_error)
    tab.unroute_all(behavior="ignoreErrors")
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.emulate_media(color_scheme="light")
    tab.goto("/web/static/icon.svg")
    tab.evaluate("localStorage.clear(), sessionStorage.clear()")
