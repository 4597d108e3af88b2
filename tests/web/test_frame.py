"""The token, the theme and the keys."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.pages import press, rows
from tests.web.serving import Gateway

pytestmark = pytest.mark.slow
TOKEN = "a-token-for-the-web-tests"


def test_a_token_is_asked_for_once(page, start_env):
    with start_env(token=TOKEN) as env, Gateway(env.address, token=TOKEN) as gateway:
        page.goto(f"{gateway.url}/web/tasks?q=review/storefront")
        page.get_by_label("Token").fill("not-the-right-token")
        press(page, "Continue")
        expect(page.get_by_role("alert")).to_have_text("The server refused that token.")
        page.get_by_label("Token").fill(f" {TOKEN} ")
        press(page, "Continue")
        expect(rows(page)).to_have_count(1)

        page.reload()
        expect(rows(page)).to_have_count(1)
        assert TOKEN not in page.url
        press(page, "Forget token")
        expect(page.get_by_label("Token")).to_be_visible()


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
