"""One server and one browser. A test fails if its page throws, or breaks the security policy."""

from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.serving import Gateway, launch_chromium
from whetstone import Client

collect_ignore = ["tasks"]

PATIENCE_MS = 40_000


@pytest.fixture(scope="package")
def web_env(start_env):
    with start_env(tasks=Path(__file__).with_name("tasks")) as service:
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


@pytest.fixture
def page(browser, gateway):
    problems = []

    def note(message):
        # The browser logs each refused call too, and some tests ask for those.
        if message.type == "error" and "Failed to load resource" not in message.text:
            problems.append(message.text)

    with browser.new_context(base_url=gateway.url) as context:
        context.set_default_timeout(PATIENCE_MS)
        tab = context.new_page()
        tab.on("pageerror", lambda error: problems.append(error))
        tab.on("console", note)
        yield tab
    assert not problems
