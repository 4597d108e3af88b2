"""Watching a run."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.services import Service
from tests.web.pages import press, rows, section
from tests.web.serving import Gateway

pytestmark = pytest.mark.slow
DEBUG = Path(__file__).parents[2] / "bundled_tasks/debug"
RUN = "sweep/lr=3e-5 #2"


def tile(page, name):
    return page.get_by_role("group", name=name).locator("strong")


def test_a_run_updates_as_it_goes(page, trainer):
    def attempt(name, *, solve):
        episode = trainer.reset(f"debug/{name}", run=RUN)
        if solve:
            episode.submit_fix((DEBUG / name / "solution/program.py").read_text())
        episode.finish()

    attempt("easy_001", solve=False)
    page.goto("/web/runs")
    page.get_by_role("link", name=RUN).click()
    expect(tile(page, "Pass rate")).to_have_text("0%")
    expect(section(page, "Curriculum").locator("[aria-current=true]").first).to_have_text("easy")

    attempt("easy_001", solve=False)
    attempt("easy_002", solve=False)
    for name in ("easy_002", *["easy_003"] * 4):
        attempt(name, solve=True)

    expect(tile(page, "Pass rate")).to_have_text("62.5%")
    expect(tile(page, "Tasks that teach nothing")).to_have_text("2")
    expect(tile(page, "Infrastructure errors")).to_have_text("0%")
    expect(section(page, "Score over time").locator("canvas")).to_be_visible()
    expect(section(page, "Curriculum").locator("[aria-current=true]").first).to_have_text("medium")
    expect(rows(section(page, "Leaderboard")).first).to_contain_text("debug/easy_002")
    by_task = rows(section(page, "Pass rate by task"))
    expect(by_task).to_contain_text(["easy_001never0%", "easy_00250%", "easy_003always100%"])
    press(page, "Always pass 1")
    expect(by_task).to_have_count(1)

    page.get_by_role("link", name="3 episodes from 0 to 0.1").click()
    expect(page.get_by_role("heading", name="Episodes")).to_be_visible()
    expect(rows(page)).to_have_count(3)


def test_figures_stay_while_the_server_is_away(page, trainer):
    trainer.reset("review/bug_detection", run="steady").finish()
    page.goto("/web/run?name=steady")
    expect(tile(page, "Episodes")).to_have_text("1")

    page.route("**/api/v1/GetAnalytics", lambda route: route.abort())
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(tile(page, "Episodes")).to_have_text("1")
    page.unroute_all()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_dead_sandbox_shows_as_an_error_and_never_as_a_score(page, start_env):
    with (
        Service("sandbox") as sandbox,
        start_env(sandbox_address=sandbox.address) as env,
        Gateway(env.address) as gateway,
    ):
        page.goto(f"{gateway.url}/web/tasks?q=lint-cleanup")
        press(page, "lint-cleanup")
        page.get_by_label("Shell command").fill("ls")
        sandbox.stop()
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("Infrastructure error")
        expect(page.get_by_label("Shell command")).to_have_value("ls")
        expect(page.get_by_role("log")).to_be_empty()

        page.goto(f"{gateway.url}/web/run?name=web")
        expect(tile(page, "Infrastructure errors")).to_have_text(re.compile(r"^[1-9][\d.]*%$"))
        expect(tile(page, "Mean score")).to_have_text("–")
