"""When a reply is lost, the page says whether the action counted, and it never counts twice."""

import pytest
from playwright.sync_api import expect

from tests.web.pages import by_hand, notice, press, show

pytestmark = pytest.mark.slow


def lose_reply(page, *, then_unreachable=False):
    page.route("**/Step", lambda route: (route.fetch(), route.abort()), times=1)
    if then_unreachable:
        page.route("**/GetState", lambda route: route.abort(), times=1)


@pytest.fixture
def flagging(page, trainer):
    episode = show(page, by_hand(trainer, "review/bug_detection"))
    press(page, "Flag app/pages.py line 17")
    page.get_by_label("Category").select_option("sql_injection")
    return episode


def expect_one_flag(page, episode):
    expect(page.locator("[data-note=flag]")).to_have_count(1)
    expect(page.get_by_label("Category")).to_have_count(0)
    assert episode.state().step_count == 1


def test_the_page_finds_out_by_itself(page, flagging):
    lose_reply(page)
    press(page, "Flag")
    expect(notice(page)).to_have_text("The reply was lost, but your action counted.")
    expect_one_flag(page, flagging)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_an_action_that_never_arrived_has_not_counted(page, flagging):
    page.route("**/Step", lambda route: route.abort(), times=1)
    press(page, "Flag")
    expect(notice(page)).to_contain_text("has not counted")
    page.wait_for_timeout(600)
    press(page, "Flag")
    expect_one_flag(page, flagging)


@pytest.mark.parametrize("then", ["Flag", "Check again", "reload", "backend"])
def test_whatever_follows_an_unknown_outcome_settles_it(page, flagging, then):
    lose_reply(page, then_unreachable=True)
    press(page, "Flag")
    expect(notice(page)).to_contain_text("not known yet")
    page.wait_for_timeout(600)
    page.reload() if then == "reload" else press(page, then)
    expect_one_flag(page, flagging)
    if then == "backend":
        expect(page.get_by_role("alert")).to_contain_text("Your earlier action counted")
