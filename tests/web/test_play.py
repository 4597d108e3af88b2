"""Each kind, played to a score by clicking and typing."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.pages import (
    FIXED_BASKET,
    append,
    by_hand,
    editor,
    expect_score,
    open_file,
    play,
    playing,
    press,
    rewrite,
    section,
    shell,
    show,
)
from tests.web.serving import large_task
from whetstone.enums import short_names
from whetstone.v1.actions_pb2 import BugCategory, ReviewerRole, SecurityCategory, Severity

pytestmark = pytest.mark.slow
BUNDLED = Path(__file__).parents[2] / "bundled_tasks"
LEDGER = Path(__file__).parents[1] / "audit/tasks/ledger"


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
    expect(section(page, "Tests")).to_contain_text(re.compile(r"Run H1\s*Equal weights"))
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
    first, second = (page.locator(".pull").nth(n).locator("> .line-note") for n in (0, 1))
    expect(first).to_have_text(["right verdictchanges requested", "right reviewerbackend"])
    expect(second).to_have_text(
        [
            "wrong verdictapprovedExpected: changes requested.",
            "no reviewerExpected: frontend or security.",
        ]
    )
    score = trainer.resume(episode_id).state().final_score
    assert 0 < score < 1
    expect_score(page, f"{score:.2f}")


def test_a_review_cut_short_shows_what_it_never_reached(page):
    play(page, "review/bug_detection")
    press(page, "Request changes")
    expect(page.get_by_text("PR-102")).to_be_visible()
    press(page, "Finish and grade")
    expect(page.locator("[data-note='right verdict']")).to_contain_text("It earns nothing")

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
    episode = by_hand(trainer)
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
    episode = by_hand(trainer)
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
    editor(page, "basket.py").press("Control+s")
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
    episode = by_hand(trainer, "debug/easy_001")
    episode.close()
    page.goto(f"/web/play/{episode.id}")
    expect(page.get_by_role("button", name="Try this fix")).to_be_disabled()
    expect(section(page, "Score so far")).to_have_count(0)
    press(page, "Fork it and carry on")
    expect(page.get_by_role("button", name="Try this fix")).to_be_enabled()
    assert playing(page) != episode.id


def test_a_person_sees_all_that_a_model_sees(page, trainer):
    episode = show(page, by_hand(trainer, "bughunt/hard"))
    for title, text in [
        ("System prompt", episode.system_prompt),
        ("What a model sees", episode.last.text),
    ]:
        page.get_by_role("heading", name=title).click()
        expect(page.get_by_role("group", name=title).locator("pre")).to_have_text(text)


def test_a_fork_from_play_takes_unsaved_text_and_links_to_its_parent(page, trainer):
    episode = by_hand(trainer, tool_set="shell")
    episode.run_shell("ls")
    show(page, episode)
    append(page, "basket.py", "# an idea")
    press(page, "Fork from step 1")
    parent = page.get_by_role("link", name=f"{episode.id[-8:]} at step 1")
    expect(parent).to_have_attribute("href", f"/web/episodes/{episode.id}?step=1")
    expect(editor(page, "basket.py")).to_contain_text("# an idea")
    press(page, "Save")
    expect(page.get_by_role("log")).to_contain_text("changed basket.py")


@pytest.mark.parametrize(
    ("task_id", "name"), [("web/basket", "basket.py"), ("debug/easy_001", "program.py")]
)
def test_the_diff_has_unsaved_text_and_keeps_the_undo_history(page, trainer, task_id, name):
    show(page, by_hand(trainer, task_id))
    append(page, name, "UNSAVED = 1\n")
    press(page, "Diff")
    expect(page.locator(".diff .added .code")).to_have_text(["UNSAVED = 1"])
    expect(page.locator(".diff header")).to_contain_text("unsaved")
    press(page, "Editor")
    editor(page, name).press("Control+z")
    expect(editor(page, name)).not_to_contain_text("UNSAVED")
    expect(page.get_by_role("button", name="Discard")).to_have_count(0)


@pytest.mark.parametrize(
    ("task_id", "name"), [("debug/easy_001", "program.py"), ("bughunt/hard", "weighted_average")]
)
def test_discarding_can_be_undone(page, trainer, task_id, name):
    episode = by_hand(trainer, task_id)
    if episode.kind == "bughunt":
        episode.inspect_function(name)
    show(page, episode, f"?function={name}")
    append(page, name, "# second thoughts")
    press(page, "Discard")
    expect(editor(page, name)).not_to_contain_text("second thoughts")
    editor(page, name).press("Control+z")
    expect(editor(page, name)).to_contain_text("second thoughts")
    expect(page.get_by_role("button", name="Discard")).to_be_visible()


def test_the_comment_box_is_usable_on_a_phone(page, trainer):
    page.set_viewport_size({"width": 360, "height": 700})
    show(page, by_hand(trainer, "review/bug_detection"))
    press(page, "Flag app/pages.py line 17")
    comment = page.get_by_label("Comment", exact=True)
    expect(comment).to_be_in_viewport(ratio=1)
    box = comment.bounding_box()
    assert box["width"] > 280 and box["height"] > 50
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_thousands_of_files_are_listed_once_and_drawn_in_part(page, trainer):
    trainer.add_tasks([large_task(3000)])
    show(page, by_hand(trainer, "web/large"))
    expect(editor(page, "basket.py")).to_be_visible()

    with page.expect_response("**/ListFiles") as listing:
        shell(page, "mv data/0000.txt data/first.txt")
    assert len(listing.value.json()["files"]) == 2
    press(page, "▸ data ●")
    expect(page.get_by_role("button", name="2,800 more names")).to_be_visible()
    page.get_by_label("Find a file").fill("first")
    open_file(page, "data/first.txt")
    page.get_by_label("Find a file").fill("0000")
    expect(page.get_by_text("No files")).to_be_visible()
