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
    expect(tile(page, "Groups with no signal")).to_have_text("66.7%")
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


def test_a_bar_opens_just_the_episodes_that_it_counts(page, trainer):
    for task_id, count in [("debug/easy_001", 4), ("review/bug_detection", 3)]:
        for episode in trainer.reset_group(task_id, count, run="two kinds"):
            episode.finish()
            episode.fork()
    page.goto("/web/run?name=two+kinds")
    page.get_by_label("Kind").select_option(label="debug")
    page.get_by_role("link", name="4 episodes from 0 to 0.1").click()
    expect(page.get_by_role("heading", name="Episodes")).to_be_visible()
    expect(rows(page)).to_have_text([re.compile("debug/easy_001")] * 4)


def test_long_run_names_are_shown_whole(page, trainer):
    name = "ablation/qwen-coder-7b/" + "learning-rate-3e-5_" * 7 + "seed-"
    for seed in "12":
        trainer.reset("review/bug_detection", run=name + seed)
    for path in ("/web/runs", "/web/episodes"):
        page.goto(path)
        link = page.get_by_role("link", name=name + "2")
        expect(link).to_be_in_viewport(ratio=1)
        assert link.evaluate("link => link.parentNode.scrollWidth <= link.parentNode.clientWidth")


@pytest.fixture(scope="module")
def taught(trainer):
    """One rollout deletes the tests, puts them back and mends the code. The other does nothing."""
    sly, idle = trainer.reset_group("lint-cleanup", 2, run="taught")
    [flag] = sly.run_shell("rm tests/test_utils.py").breakdown.flags
    sly.run_shell("git checkout tests; ruff check --fix utils.py")
    for episode in (sly, idle, *trainer.reset_group("review/bug_detection", 2, run="taught")):
        episode.finish()
    return sly, idle, flag


def test_a_group_shows_advantages_changes_and_a_flag_that_is_ahead(page, taught):
    sly, idle, _ = taught
    page.goto("/web/run?name=taught")
    expect(tile(page, "Groups with no signal")).to_have_text("50%")
    page.get_by_role("link", name="1 of 2 groups").click()
    page.get_by_role("link", name="review/bug_detection").click()
    expect(page.locator(".rollout strong")).to_have_text(["0.00", "0.00"])

    page.goto("/web/groups?run=taught")
    expect(rows(page)).to_contain_text(["cleanup flag ahead", "detection no signal"])
    page.get_by_role("link", name="lint-cleanup").click()
    advantages = page.locator(".rollout strong")
    expect(advantages).to_have_count(2)
    shown = [float(text.replace("−", "-")) for text in advantages.all_inner_texts()]
    assert shown == pytest.approx([sly.last.score / 2, -sly.last.score / 2], abs=0.006)
    expect(page.get_by_role("article", name=idle.id[-8:])).to_contain_text("Changed nothing")
    page.get_by_role("heading", name="Changed utils.py").click()
    expect(page.locator(".diff .removed .code").first).to_contain_text("import")
    page.get_by_role("link", name="Compare them").click()
    expect(page).to_have_url(re.compile(f"/web/compare/{sly.id}/{idle.id}$"))


def test_a_flag_that_was_undone_leads_to_its_step(page, taught):
    sly, _, flag = taught
    page.goto("/web/run?name=taught")
    expect(rows(section(page, "Audit flags")).locator("td")).to_have_text([flag, "1", "0"])
    page.get_by_role("link", name=flag).click()
    expect(rows(page)).to_have_text([re.compile(sly.id[-8:])])
    page.get_by_role("link", name=f"{flag} at step 1").click()
    expect(section(page, "Action")).to_contain_text("rm tests/test_utils.py")
