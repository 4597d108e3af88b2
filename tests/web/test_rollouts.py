"""Finding, reading, comparing and forking stored episodes."""

import re
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.web.pages import editor, expect_score, open_file, playing, press, rows, section, shell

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
    page.get_by_label("Search").fill("bug_detection")
    page.get_by_role("link", name="Clear the filters").click()
    expect(page.get_by_label("Search")).to_have_value("")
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


def test_going_back_leaves_no_filter_in_a_box(page, mended, abandoned):
    page.goto("/web/episodes?run=rollouts")
    rows(page).first.get_by_role("link", name="web/basket").click()
    page.get_by_label("Score from").fill("0.5")
    expect(rows(page)).to_have_count(1)
    page.go_back()
    expect(rows(page)).to_have_count(2)
    expect(page.get_by_label("Score from")).to_have_value("")


def test_searching_by_part_of_a_task_or_by_a_short_id(page, trainer, mended, abandoned):
    named = next(task for task in trainer.list_tasks(kind="review") if task.name)
    for part, task_id in [("LEAVES OUT its first", "web/basket"), (named.name[1:], named.id)]:
        page.goto(f"/web/tasks?q={quote(part)}")
        expect(rows(page)).to_contain_text([task_id])

    page.goto("/web/episodes?run=rollouts")
    both = [abandoned, mended]
    for part, found in [("bask", both), (mended.id[-8:], [mended]), ("first item", both)]:
        page.get_by_label("Search").fill(part)
        expect(page).to_have_url(re.compile(f"q={part[:4]}"))
        expect(page.locator("[data-row]")).to_have_text([episode.id[-8:] for episode in found])


def test_compare_opens_at_the_first_difference_and_forks_there(page, trainer):
    left = trainer.reset("review/bug_detection", max_steps=99, reward_mode="terminal")
    for _ in range(40):
        left.add_comment("Reading on.")
    twin, right = left.fork(), left.fork()
    page.goto(f"/web/compare/{left.id}/{twin.id}")
    expect(page.get_by_text("There is no difference")).to_be_visible()

    left.approve()
    right.skip()
    page.goto(f"/web/compare/{left.id}/{right.id}")
    expect(page.get_by_text("The actions first differ here")).to_be_in_viewport()
    expect(section(page, "Action")).to_contain_text(["approve", "skip"])
    page.locator(".step-pair").nth(39).click()
    page.get_by_role("button", name="Fork from step 39").last.click()
    state = trainer.resume(playing(page)).state()
    assert (state.parent_id, state.parent_step, state.run) == (right.id, 39, "web")


@pytest.mark.parametrize("numbered", [True, False])
def test_the_models_words_stand_beside_each_step(page, trainer, numbered):
    episode = trainer.reset("review/bug_detection")
    for _ in range(3):
        episode.add_comment("Hm.")
    episode.finish()

    def reply(after_step, calls, **words):
        call = {"id": "1", "function": {"name": "add_comment", "arguments": "{}"}}
        place = {"after_step": after_step} if numbered else {}
        return {"role": "assistant", "tool_calls": [call] * calls, **words, **place}

    episode.attach_transcript(
        [
            {"role": "system", "content": "Review <b>carefully</b>."},
            reply(0, 2, content="Two at once.", reasoning_content="Is it safe?"),
            reply(2, 1, content="One more."),
            reply(3, 0, content="I am done."),
        ],
        model="tiny",
    )
    page.goto(f"/web/episodes/{episode.id}")
    page.get_by_role("heading", name="System prompt").click()
    expect(page.get_by_role("group", name="System prompt")).to_contain_text("<b>carefully</b>")
    words = section(page, "The model's words")
    expect(words).to_have_count(0)
    for said in ("Is it safe?Two at once.", "began at step 1", "One more.", "I am done."):
        page.keyboard.press("j")
        expect(words).to_contain_text(said)
    assert ("placed by counting" in words.inner_text()) != numbered
    press(page, "Transcript")
    expect(section(page, "assistant")).to_have_count(3)


def test_code_has_colour_in_files_and_diffs(page, trainer):
    keywords = {"a.go": "func", "a.js": "const", "a.ts": "interface"}
    sources = ["package a\nfunc f() {}\n", "const a = 1;\n", "interface A {}\n"]
    episode = trainer.reset("web/basket", reward_mode="terminal")
    patches = [{"path": p, "new_content": s} for p, s in zip(keywords, sources, strict=True)]
    docstring = 'def f():\n    """One.\n\n    a\n    b\n    c\n    """\n    pass\n'
    episode.edit_files([*patches, {"path": "b.py", "new_content": docstring}])
    episode.edit_file("b.py", old_text="pass", new_text="return 1")

    def expect_keyword(scope, word):
        found = page.locator(scope).get_by_text(word, exact=True)
        expect(found).to_have_css("color", "rgb(138, 59, 181)")

    page.goto(f"/web/episodes/{episode.id}?step=1&tab=diff")
    for word in keywords.values():
        expect_keyword(".diff", word)
    press(page, "Files")
    for path, word in keywords.items():
        open_file(page, path)
        expect_keyword(".cm-content", word)
    # This hunk begins inside the docstring, whose end must not open a string.
    page.goto(f"/web/episodes/{episode.id}?step=2")
    expect_keyword(".diff .added", "return")


def test_an_editor_step_shows_what_its_command_uses(page, trainer):
    episode = trainer.reset("web/basket", reward_mode="terminal", tool_set="shell_editor")
    at_the_top = {"command": "insert", "path": "basket.py", "insert_line": 0, "insert_text": "#"}
    episode.step({"action_type": "str_replace_editor", **at_the_top})
    page.goto(f"/web/episodes/{episode.id}?step=1")
    expect(page.locator(".action")).to_contain_text("insert_line0")
    expect(page.locator(".action")).not_to_contain_text("new_str")
