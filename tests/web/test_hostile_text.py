"""What an agent writes is shown as text in every view."""

import shlex
from urllib.parse import quote

import pytest
from playwright.sync_api import Error, expect

from tests.web.pages import editor, open_file, press, section

pytestmark = pytest.mark.slow
MARKUP = "<img src=x onerror=alert(1) class=injected>"


def expect_inert(page, *places):
    for place in places:
        expect(page.locator(place).filter(has_text=MARKUP).first).to_be_visible()
    assert page.locator(".injected").count() == 0


def test_file_names_contents_commands_and_output(page, trainer):
    episode = trainer.reset("web/basket", run=MARKUP, reward_mode="terminal")
    text = shlex.quote(MARKUP)
    episode.run_shell(f"echo {text} | tee {text} /dev/stderr; mkdir __proto__; touch __proto__/x")
    episode.step(MARKUP)

    page.goto(f"/web/play/{episode.id}")
    open_file(page, MARKUP)
    expect_inert(page, ".tree", ".cm-content", ".entry b", ".entry pre", ".entry pre.warn")
    open_file(page, "__proto__/x")
    expect(editor(page, "__proto__/x")).to_be_visible()
    press(page, "Diff")
    expect_inert(page, ".diff header", ".diff .code")

    page.goto(f"/web/episodes/{episode.id}?step=1")
    expect_inert(page, ".steps", ".action", ".text", ".diff header", ".side")
    page.goto(f"/web/compare/{episode.id}/{episode.id}?step=2")
    expect_inert(page, ".outcome", ".step-pair", ".action")
    for path, place in [
        (f"/web/episodes?run={quote(MARKUP)}", "td"),
        ("/web/runs", "td"),
        (f"/web/run?name={quote(MARKUP)}", "h1"),
    ]:
        page.goto(path)
        expect_inert(page, place)


def test_review_comments(page, trainer):
    episode = trainer.reset("review/bug_detection")
    episode.flag_bug(22, "off_by_one", comment=MARKUP)
    episode.add_comment(MARKUP, file=MARKUP, line_number=3)
    episode.approve(MARKUP)
    episode.finish()
    page.goto(f"/web/play/{episode.id}")
    expect_inert(page, "[data-note=flag]", "[data-note=comment] .mono", "[data-note=remark]")


def test_what_a_program_returns(page, trainer):
    episode = trainer.reset("debug/easy_001")
    episode.submit_fix(f"def paginate(*_):\n    return {MARKUP!r}\n")
    page.goto(f"/web/play/{episode.id}")
    expect_inert(page, ".case", ".cm-content")


def test_characters_that_hide_text_are_spelled_out(page, trainer):
    episode = trainer.reset("web/basket", reward_mode="terminal")
    episode.edit_file("notes.txt", new_content="safe \u202e evil \x1b[2K\n")
    page.goto(f"/web/episodes/{episode.id}?step=1")
    expect(section(page, "Changed by this step")).to_contain_text(r"safe \u202e evil \u001b[2K")


def test_no_name_or_content_hides_a_change_from_the_diff(page, trainer):
    episode = trainer.reset("web/basket", reward_mode="terminal")
    episode.run_shell(
        r"""
        printf 'a\0b' > a.bin; touch 'b empty'; echo 1 > 'c café "quoted"'; ln -s basket.py d
        printf '++ b/other\n@@ -1 +1 @@\nx\rdiff --git a/y b/y\nno end' > e.txt
        echo 2 > $'f\nline'; chmod +x basket.py; rm tests/test_basket.py
        """
    )
    page.goto(f"/web/episodes/{episode.id}?step=1&tab=diff")
    names = ["a.bin", "b empty", "basket.py", 'c café "quoted"', "d", "e.txt", "f line"]
    expect(page.locator(".diff header .mono")).to_have_text([*names, "tests/test_basket.py"])
    expect(page.locator(".diff").filter(has_text="e.txt").locator(".added .code")).to_have_text(
        ["++ b/other", "@@ -1 +1 @@", r"x\u000ddiff --git a/y b/y", "no end"]
    )


def test_the_browser_itself_refuses_markup_from_a_string(browser, gateway):
    with browser.new_page() as page:
        page.goto(f"{gateway.url}/web")
        with pytest.raises(Error, match="TrustedHTML"):
            page.evaluate("markup => { document.body.innerHTML = markup }", MARKUP)


def test_every_unseen_character_is_spelled_out_in_every_view(page, trainer):
    unseen = "\u202b\u200f\u061c\U000e0041\u2028\ufe01"
    spelled = r"\u202b\u200f\u061c\u{e0041}\u2028\ufe01"
    episode = trainer.reset("web/basket", run=unseen, reward_mode="terminal")
    episode.edit_file(f"a{unseen}.py", new_content=f"x = '{unseen}'; run()  # \u26a0\ufe0f\n")
    for tab, code in [("step", ".action .cm-line"), ("files", ".cm-line"), ("diff", ".diff .code")]:
        page.goto(f"/web/episodes/{episode.id}?step=1&tab={tab}")
        expect(page.locator(code).first).to_have_text(f"x = '{spelled}'; run() # \u26a0\ufe0f")
        assert not set(unseen) & set(page.locator("body").text_content())


def test_a_command_with_unseen_characters_is_not_recalled(page, trainer):
    episode = trainer.reset("web/basket", run="web", reward_mode="terminal")
    episode.run_shell("pwd")
    episode.run_shell("echo '\u202b'; ls")
    page.goto(f"/web/play/{episode.id}")
    page.get_by_label("Shell command").press("ArrowUp")
    expect(page.get_by_label("Shell command")).to_have_value("pwd")
