"""The token, the theme and the keys."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.cluster.secured import TOKENS, tokens_file
from tests.env.playing import DEBUG, fix
from tests.web.pages import press, rows, section
from tests.web.serving import Gateway
from whetstone import Client

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def guarded(start_env, tmp_path_factory):
    file = tmp_path_factory.mktemp("web") / "tokens"
    file.write_text(tokens_file(TOKENS))
    with start_env(tokens_file=file) as env, Gateway(env.address, tokens_file=file) as gateway:
        yield SimpleNamespace(url=gateway.url, address=env.address, file=file)


def enter(page, token):
    page.get_by_label("Token").fill(token)
    with page.expect_response("**/GetCapabilities") as reply:
        page.keyboard.press("Enter")
    return reply.value.ok


def test_a_token_is_asked_for_once(page, guarded):
    page.goto(f"{guarded.url}/web/tasks?q=review/storefront")
    assert enter(page, f" {TOKENS['ann']} ")
    expect(rows(page)).to_have_count(1)

    page.reload()
    expect(rows(page)).to_have_count(1)
    assert TOKENS["ann"] not in page.url
    press(page, "Forget token")
    expect(page.get_by_label("Token")).to_be_visible()


def test_a_refused_token_can_be_tried_until_it_is_valid(page, guarded):
    late = "a-token-that-is-added-later"
    page.goto(f"{guarded.url}/web/tasks?q=review/storefront")
    for _ in range(2):
        assert not enter(page, late)
        expect(page.get_by_role("alert")).to_have_text("The server refused that token.")

    guarded.file.write_text(tokens_file({**TOKENS, "late": late}))
    for _ in range(30):  # The services read the file again every few seconds.
        page.wait_for_timeout(1000)
        if enter(page, late):
            break
    expect(rows(page)).to_have_count(1)
    press(page, "Forget token")


def test_an_admin_sees_each_owners_curriculum(page, guarded):
    for name, wins in [("ann", 5), ("bob", 1)]:
        with Client(guarded.address, token=TOKENS[name]) as client:
            for episode in client.reset_group(DEBUG, wins, run="shared"):
                episode.step(fix(DEBUG))
    page.goto(f"{guarded.url}/web/run?name=shared&kind=debug")
    assert enter(page, TOKENS["boss"])
    levels = section(page, "Curriculum").locator("h3, [aria-current=true]")
    expect(levels).to_have_text(["ann", "medium", "bob", "easy"])
    press(page, "Forget token")
    assert enter(page, TOKENS["bob"])
    expect(levels).to_have_text(["bob", "easy"])
    press(page, "Forget token")


def test_the_theme_follows_the_system_until_one_is_chosen(page):
    page.emulate_media(color_scheme="dark")
    page.goto("/web")
    expect(page.locator("body")).to_have_css("background-color", "rgb(24, 28, 34)")
    press(page, "Light theme")
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_task_is_found_and_started_by_keyboard(page):
    page.goto("/web/runs")
    expect(page.get_by_role("heading", name="Runs")).to_be_visible()
    page.keyboard.press("t")
    expect(rows(page)).to_have_count(50)
    page.keyboard.type("/STOREFRONT")
    expect(rows(page)).to_have_count(1)
    for key in ("Escape", "j", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("/web/play/"))
    expect(page.get_by_role("heading", name="review/storefront")).to_be_visible()
    expect(page).to_have_title(re.compile("^review/storefront"))
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Fork from the step shown")
