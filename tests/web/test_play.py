"""Each kind, played to a score by clicking and typing."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.pages import (
    editor,
    expect_score,
    open_file,
    play,
    playing,
    press,
    rewrite,
    section,
    shell,
)
from whetstone.enums import short_names
from whetstone.v1.actions_pb2 import BugCategory, ReviewerRole, SecurityCategory, Severity

pytestmark = pytest.mark.slow
BUNDLED = Path(__file__).parents[2] / "bundled_tasks"
LEDGER = Path(__file__).parents[1] / "audit/tasks/ledger"
FIXED_BASKET = "def total(prices):\n    return sum(prices)\n"


def test_refactor(page):
    play(page, "lint-cleanup")
    section(page, "Graders").get_by_role("button", name="utils.py:").first.click()
    expect(editor(page, "utils.py")).to_be_focused()

    rewrite(page, "utils.py", (BUNDLED / "refactor/lint-cleanup/solution/utils.py").read_text())
    page.keyboard.press("Control+s")
    expect_score(page, "1.00", "Score so far")
    press(page, "Diff")
    expect(page.locator(".diff header")).to_contain_text("utils.py")
    press(page, "Finish and grade")
    expect_score(page, "1.00")


def test_repair(page, trainer):
    episode_id = play(page, "ledger")
    shell(page, "pytest -q")
    expect(page.get_by_role("log")).to_contain_text("2 failed, 3 passed")
    expect(page.get_by_role("log")).to_contain_text("exit 1")
    open_file(page, "tests/test_ledger.py")
    expect(editor(page, "tests/test_ledger.py")).to_contain_text("def test_label")

    open_file(page, "ledger.py")
    shell(page, "sed -i 's/else abs(cents)/else -cents/' ledger.py")
    expect(editor(page, "ledger.py")).to_contain_text("else -cents")
    rewrite(page, "ledger.py", (LEDGER / "solution/ledger.py").read_text())
    press(page, "Save")
    expect_score(page, "1.00", "Score so far")
    expect(section(page, "Planted bugs")).to_have_count(0)
    press(page, "Finish and grade")
    expect_score(page, "1.00")
    expect(section(page, "Planted bugs")).to_contain_text("debit-adds")
    state = trainer.resume(episode_id).state()
    assert (state.run, state.step_count, state.final_score) == ("web", 3, 1)


def test_debug(page):
    play(page, "debug/easy_001")
    press(page, "Try this fix")
    expect(section(page, "Visible cases")).to_contain_text("2 of 3 pass")
    expect(section(page, "Visible cases").locator(".badge.bad")).to_have_count(1)

    rewrite(page, "program.py", (BUNDLED / "debug/easy_001/solution/program.py").read_text())
    page.keyboard.press("Control+Enter")
    expect_score(page, "1.00")


def test_bughunt(page, trainer):
    episode_id = play(page, "bughunt/hard")
    press(page, "Run H1")
    expect(section(page, "Tests")).to_contain_text("Expected")
    for name, faulty, fixed in [
        ("weighted_average", "value + weight", "value * weight"),
        ("calculate_final_grade", "(credits, earned)", "(earned, credits)"),
        ("class_statistics", "> pass_mark", ">= pass_mark"),
    ]:
        expect(section(page, "Planted bugs")).to_have_count(0)
        press(page, name)
        press(page, "Inspect, for one step")
        expect(editor(page, name)).to_contain_text(faulty)
        source = trainer.resume(episode_id).last.observation.inspected_functions[name]
        rewrite(page, name, source.replace(faulty, fixed))
        press(page, "Propose this fix")
        expect(page.get_by_text(f"Replaced {name}.")).to_be_visible()
    press(page, "Finish and grade")

    expect_score(page, "1.00")
    graph = page.get_by_role("img", name="Dependency graph")
    expect(graph.locator(".bug")).to_have_count(3)
    expect(graph.locator(".mask")).to_have_text(["adds-weight masks swapped-arguments"])


def flag(page, line, category):
    press(page, f"Flag app/pages.py line {line}")
    page.get_by_label("Category").select_option(category)
    press(page, "Flag")
    expect(page.get_by_label("Category")).to_have_count(0)


def notes_under(page, line):
    number = page.locator(".line:nth-child(2)").get_by_text(str(line), exact=True)
    diff = page.locator(".diff").filter(has_text="app/pages.py")
    return diff.locator("tr").filter(has=number).locator("+ tr .line-note .badge")


def test_review(page, trainer):
    episode_id = play(page, "review/bug_detection")
    flag(page, 17, "sql_injection")
    flag(page, 5, "memory_leak")
    expect(notes_under(page, 17)).to_have_text(["flag"])
    press(page, "backend")
    press(page, "Request changes")
    expect(page.get_by_text("PR-102")).to_be_visible()
    press(page, "Approve")

    expect(notes_under(page, 17)).to_have_text(["flag", "found"])
    expect(notes_under(page, 22)).to_have_text(["missed"])
    expect(notes_under(page, 5)).to_have_text(["flag", "false flag"])
    score = trainer.resume(episode_id).state().final_score
    assert 0 < score < 1
    expect_score(page, f"{score:.2f}")


def test_a_review_cut_short_shows_what_it_never_reached(page):
    play(page, "review/bug_detection")
    press(page, "Finish and grade")
    unreached = page.locator(".pull").filter(has_text="Not reached")
    expect(unreached.locator(".line-note")).to_contain_text(["web/cart.js:30", "web/cart.js:50"])


def test_a_line_is_flagged_by_keyboard(page):
    play(page, "review/bug_detection")
    expect(page.locator(".diff").first).to_be_visible()
    for key in ("j", "j", "j", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_label("Category")).to_be_focused()
    for key in ("ArrowDown", "Tab", "Tab", "x", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("[data-note=flag]")).to_have_text("flaglogic errorx")
    expect(page.get_by_role("button", name="Flag app/pages.py line 3", exact=True)).to_be_focused()


def test_the_review_form_offers_what_the_protos_define(page):
    def names(*enums):
        return {name for enum in enums for name in short_names(enum.DESCRIPTOR).values()}

    def offered(label):
        options = page.get_by_label(label).evaluate("menu => [...menu.options].map(o => o.value)")
        return set(options) - {"", "comment", "unspecified"}

    play(page, "review/bug_detection")
    expect(page.locator(".diff").first).to_be_visible()
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    assert offered("Category") == names(BugCategory, SecurityCategory)
    assert offered("Severity") == names(Severity)
    assert set(page.locator(".tabs button").all_inner_texts()) == names(ReviewerRole)


@pytest.mark.parametrize(
    "content",
    [b"a\r\nb\r\n", b"a\r\nb\nc\rd", b"\xef\xbb\xbfa\n\tb"],
    ids=["crlf", "mixed endings", "bom and no last newline"],
)
def test_saving_changes_only_what_was_typed(page, trainer, content):
    episode = trainer.reset("web/basket", reward_mode="terminal")
    episode.edit_file("notes.txt", new_content=content.decode())
    page.goto(f"/web/play/{episode.id}?file=notes.txt")
    editor(page, "notes.txt").click()
    page.keyboard.press("Control+End")
    page.keyboard.type("zz")
    page.keyboard.press("Control+s")
    expect(page.get_by_role("log").locator(".entry")).to_have_count(2)

    saved = trainer.resume(episode.id).run_shell("od -An -tx1 notes.txt")
    assert bytes.fromhex(saved.observation.execution.stdout) == content + b"zz"


def test_files_that_an_editor_would_damage_are_read_only(page, trainer):
    episode = trainer.reset("web/basket", reward_mode="terminal")
    episode.run_shell(r"printf 'caf\351' > latin.txt; printf 'a\0b' > data.bin; ln -s basket.py l")
    page.goto(f"/web/play/{episode.id}?file=data.bin")
    expect(page.get_by_text("A binary file of 3 bytes.")).to_be_visible()
    for name in ("latin.txt", "l"):
        open_file(page, name)
        expect(editor(page, name)).to_have_attribute("contenteditable", "false")


def test_unsaved_text_outlives_a_reload_and_an_outage(page):
    play(page, "web/basket")
    rewrite(page, "basket.py", FIXED_BASKET)
    page.reload()
    expect(editor(page, "basket.py")).to_contain_text("sum(prices)")

    page.route("**/api/v1/Step", lambda route: route.abort(), times=1)
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Infrastructure error")
    expect(page.get_by_text("40 steps left")).to_be_visible()
    press(page, "Save")
    expect_score(page, "1.00", "Score so far")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_step_taken_elsewhere_is_caught_up_with(page, trainer):
    episode_id = play(page, "debug/easy_001")
    expect(page.get_by_text("5 steps left")).to_be_visible()
    trainer.resume(episode_id).submit_fix("def paginate(*elsewhere): pass")
    press(page, "Try this fix")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_text("4 steps left")).to_be_visible()
    expect(editor(page, "program.py")).to_contain_text("elsewhere")


def test_a_closed_episode_has_no_score_and_can_be_forked(page, trainer):
    episode = trainer.reset("debug/easy_001")
    episode.close()
    page.goto(f"/web/play/{episode.id}")
    expect(page.get_by_role("button", name="Try this fix")).to_be_disabled()
    expect(section(page, "Score so far")).to_have_count(0)
    press(page, "Fork it and carry on")
    expect(page.get_by_role("button", name="Try this fix")).to_be_enabled()
    assert playing(page) != episode.id
