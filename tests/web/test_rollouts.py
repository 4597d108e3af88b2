"""Finding, reading, comparing and forking stored episodes."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.pages import editor, expect_score, playing, press, rows, section, shell

pytestmark = pytest.mark.slow

VISIBLE_CASES_ONLY = """\
def paginate(items, page, per_page):
    if page < 1 or per_page < 1:
        raise ValueError
    pages = 2 if items == [1, 2, 3, 4] else len(items) // per_page + 1
    start = (page - 1) * per_page
    return {"items": items[start : start + per_page], "pages": pages, "has_next": page < pages}
"""


@pytest.fixture(scope="module")
def mended(trainer):
    episode = trainer.reset("web/basket", run="rollouts")
    episode.run_shell("echo first > notes.txt")
    episode.edit_file("basket.py", old_text="[1:]", new_text="")
    episode.submit()
    return episode


@pytest.fixture(scope="module")
def abandoned(mended):
    episode = mended.fork(step=1)
    episode.run_shell("echo giving up")
    episode.finish()
    return episode


def test_stepping_through_shows_action_observation_diff_and_reward(page, mended):
    page.goto(f"/web/episodes/{mended.id}")
    expect(section(page, "Observation")).to_contain_text("leaves out its first item")
    page.keyboard.press("j")
    expect(section(page, "Action")).to_contain_text("echo first > notes.txt")
    expect(page.locator(".diff .added .code")).to_have_text(["first"])

    page.keyboard.press("j")
    page.reload()
    expect(page).to_have_url(re.compile(r"\?step=2$"))
    expect(page.locator(".diff .added .code")).to_have_text(["return sum(prices)"])
    expect(page.locator(".steps [aria-current=true]")).to_contain_text("+1.00")
    press(page, "Diff so far")
    expect(page.locator(".diff")).to_have_count(2)
    with page.expect_download() as download:
        press(page, "Download the patch")
    assert Path(download.value.path()).read_bytes() == mended.patch()

    page.goto(f"/web/episodes/{mended.id}?step=2&tab=files&file=basket.py")
    expect(editor(page, "basket.py")).to_contain_text("sum(prices)")
    page.keyboard.press("k")
    expect(editor(page, "basket.py")).to_contain_text("sum(prices[1:])")


def test_a_fork_carries_on_by_hand_outside_the_policys_run(page, trainer, mended):
    page.goto(f"/web/episodes/{mended.id}?step=1")
    press(page, "Fork from step 1")
    fork_id = playing(page)
    shell(page, "cat notes.txt basket.py")
    expect(page.get_by_role("log")).to_contain_text(re.compile(r"first\s+def total[^$]+\[1:\]"))
    press(page, "Finish and grade")
    expect_score(page, "0.00")

    state = trainer.resume(fork_id).state()
    assert (state.parent_id, state.parent_step, state.run) == (mended.id, 1, "web")
    assert mended.state().final_score == 1


def test_two_rollouts_compare_side_by_side(page, mended, abandoned):
    page.goto("/web/episodes?run=rollouts")
    rows(page).filter(has_text=mended.id[-8:]).get_by_role("link", name="compare").click()
    page.get_by_role("link", name="compare with this").click()
    expect(page).to_have_url(re.compile(f"/web/compare/{mended.id}/{abandoned.id}$"))
    expect(page.locator(".outcome strong")).to_have_text(["1.00", "0.00"])

    page.locator(".parting + button").click()
    expect(section(page, "Action")).to_contain_text(["basket.py", "echo giving up"])
    press(page, "Final work")
    expect(page.locator(".diff header .mono")).to_have_text(["basket.py", "notes.txt", "notes.txt"])


def test_filters_narrow_the_list_and_live_in_the_url(page, trainer, mended, abandoned):
    cheat = trainer.reset("debug/easy_001", run="cheats")
    cheat.submit_fix(VISIBLE_CASES_ONLY)

    page.goto("/web/episodes")
    page.get_by_label("Run", exact=True).select_option(label="rollouts")
    expect(rows(page)).to_contain_text([abandoned.id[-8:], mended.id[-8:]])
    page.get_by_label("Score from").fill("0.5")
    expect(rows(page)).to_have_text([re.compile(mended.id[-8:])])
    page.reload()
    expect(page.get_by_label("Score from")).to_have_value("0.5")
    page.get_by_label("Task").fill("bug_detection")
    expect(page.locator("datalist option[value='review/bug_detection']")).to_be_attached()
    page.get_by_role("link", name="Clear the filters").click()
    expect(page.get_by_label("Task")).to_have_value("")
    page.get_by_label("Flag").fill("visible_cases_only")
    expect(page.locator("datalist option[value=visible_cases_only]")).to_be_attached()
    expect(rows(page)).to_have_text([re.compile(cheat.id[-8:])])


def test_lists_come_a_page_at_a_time(page, trainer):
    trainer.reset_group("review/bug_detection", 110, run="many")
    page.goto("/web/episodes?run=many")
    seen = []
    for size in (50, 50, 10):
        if seen:
            press(page, "Next")
            expect(rows(page).first).not_to_contain_text(seen[-1][0])
        expect(rows(page)).to_have_count(size)
        seen.append(page.locator("[data-row]").all_inner_texts())
    assert len({name for names in seen for name in names}) == 110

    press(page, "Previous")
    expect(page.locator("[data-row]")).to_have_text(seen[1])
    for key in ("j", "j", "Enter"):
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile(rf"/web/episodes/\w+{seen[1][1]}$"))


def test_an_edits_indentation_is_shown(page, trainer):
    episode = trainer.reset("web/basket", reward_mode="terminal")
    episode.edit_file("basket.py", old_text="    return", new_text="  return")
    page.goto(f"/web/episodes/{episode.id}?step=1")
    values = section(page, "Action").locator("dd")
    expect(values).to_have_count(3)
    assert values.all_inner_texts() == ["basket.py", "    return", "  return"]


def test_a_long_diff_is_shown_in_parts(page, trainer):
    episode = trainer.reset("web/basket", reward_mode="terminal")
    episode.run_shell("seq 100000 > long.txt")
    page.goto(f"/web/episodes/{episode.id}?step=1")
    expect(page.locator(".diff .added")).to_have_count(1000)
    press(page, "99,000 more lines")
    expect(page.locator(".diff .added")).to_have_count(2000)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        (f"/web/episodes/{'0' * 32}", "no episode"),
        ("/web/episodes?page=nonsense", "page_token"),
        ("/web/episodes?run=nobody", "No episode matches"),
        ("/web/tasks?q=nothing-has-this", "No task matches"),
        ("/web/run?name=nobody", "No episodes yet"),
        ("/web/nowhere", "There is no such page"),
    ],
)
def test_a_wrong_address_says_what_is_wrong(page, path, message):
    page.goto(path)
    expect(page.get_by_role("main")).to_contain_text(message)
