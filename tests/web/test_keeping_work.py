"""Nothing that a person types is lost, and nothing happens that they did not ask for."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.pages import (
    answer,
    append,
    by_hand,
    editor,
    expect_score,
    notice,
    open_file,
    playing,
    press,
    shell,
    show,
)
from tests.web.serving import Gateway
from whetstone import Client

pytestmark = pytest.mark.slow
REVIEW = "review/bug_detection"
LONG_FILE = "import os\n\n" + "".join(f"VALUE_{n} = {n}\n" for n in range(9))


def saved(page, steps):
    expect(page.get_by_role("log").locator(".entry")).to_have_count(steps)


def carry_on_and_save(page, trainer, episode):
    press(page, "Fork it and carry on")
    expect(page).not_to_have_url(re.compile(episode.id))
    press(page, "Save")
    saved(page, 1)
    assert trainer.resume(playing(page)).read_file("basket.py").endswith(b"# mine")


def test_text_comes_along_when_the_episode_expires(page, start_env):
    with (
        start_env(episode_idle_seconds=1) as env,
        Gateway(env.address) as gateway,
        Client(env.address) as trainer,
    ):
        episode = by_hand(trainer, "debug/easy_001")
        # The page is shown the episode as it was when a person would have opened it.
        state = page.request.post(f"{gateway.url}/api/v1/GetState", data={"episode_id": episode.id})
        opened = {"state": {**state.json()["state"], "status": "EPISODE_STATUS_OPEN"}}
        page.route("**/GetState", lambda route: route.fulfill(json=opened), times=1)
        page.goto(f"{gateway.url}/web/play/{episode.id}")
        append(page, "program.py", "# mine")
        while not trainer.list_episodes(status="expired"):
            page.wait_for_timeout(200)
        press(page, "Try this fix")
        expect(notice(page)).to_contain_text("expired")
        press(page, "Fork it and carry on")
        expect(page).not_to_have_url(re.compile(episode.id))
        editor(page, "program.py").press("Control+End")
        expect(editor(page, "program.py")).to_contain_text("# mine")


def test_text_comes_along_when_another_tab_finishes(page, trainer):
    episode = show(page, by_hand(trainer))
    append(page, "basket.py", "# mine")
    episode.finish()
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("already over")
    carry_on_and_save(page, trainer, episode)


def test_a_commands_change_under_unsaved_text_is_never_undone_silently(page, trainer):
    episode = by_hand(trainer)
    episode.edit_file("values.py", new_content=LONG_FILE)
    show(page, episode, "?file=values.py")
    append(page, "values.py", "MINE = 1\n")
    shell(page, "ruff check --fix --select F401 values.py")
    expect(notice(page)).to_contain_text("values.py changed after you began to edit it")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was saved")

    press(page, "Keep both changes")
    editor(page, "values.py").press("Control+s")
    saved(page, 3)
    assert episode.read_file("values.py") == episode.read_file("values.py", 2) + b"MINE = 1\n"
    assert b"import os" not in episode.read_file("values.py")


def test_another_tabs_change_under_unsaved_text(page, trainer):
    episode = show(page, by_hand(trainer))
    append(page, "basket.py", "# mine")
    episode.edit_file("basket.py", old_text="[1:]", new_text="")
    press(page, "Save")
    expect(notice(page)).to_contain_text("basket.py changed")
    editor(page, "basket.py").press("Control+s")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was saved")
    press(page, "Discard mine")
    expect(editor(page, "basket.py")).to_contain_text("sum(prices)")
    assert episode.state().step_count == 1


def test_a_file_moved_from_under_unsaved_text(page, trainer):
    episode = show(page, by_hand(trainer))
    append(page, "basket.py", "# mine")
    shell(page, "mv basket.py cart.py")
    expect(notice(page)).to_contain_text("basket.py was moved")
    open_file(page, "cart.py")
    open_file(page, "basket.py")
    expect(editor(page, "basket.py")).to_contain_text("# mine")
    press(page, "Keep only mine")
    press(page, "Save")
    saved(page, 2)
    assert episode.read_file("basket.py").endswith(b"# mine")


def test_typing_on_through_a_save_is_no_conflict(page, trainer):
    episode = show(page, by_hand(trainer))
    append(page, "basket.py", "# one")
    held = []
    page.route("**/Step", lambda route: held.append(route), times=1)
    with page.expect_request("**/Step"):
        page.keyboard.press("Control+s")
    page.keyboard.type(" two")
    held[0].continue_()
    saved(page, 1)
    page.keyboard.press("Control+s")
    saved(page, 2)
    assert episode.read_file("basket.py").endswith(b"# one two")


@pytest.mark.parametrize(
    ("task_id", "label"), [("web/basket", "Shell command"), ("debug/easy_001", "Explanation")]
)
def test_a_field_outlives_a_reload(page, trainer, task_id, label):
    show(page, by_hand(trainer, task_id))
    page.get_by_label(label).fill("half typed")
    page.reload()
    expect(page.get_by_label(label)).to_have_value("half typed")


def test_typing_on_while_a_command_runs_loses_nothing(page, trainer):
    show(page, by_hand(trainer))
    prompt = page.get_by_label("Shell command")
    held = []
    page.route("**/api/v1/Step", lambda route: held.append(route), times=1)
    prompt.fill("pwd")
    prompt.press("Enter")
    prompt.press_sequentially(" -")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.get_by_role("log")).to_contain_text("/workspace")
    prompt.press("Backspace")
    prompt.press("Backspace")
    expect(prompt).to_have_value("pwd")


def test_a_comment_outlives_another_line_and_a_reload_and_holds_up_a_verdict(page, trainer):
    episode = show(page, by_hand(trainer, REVIEW))
    comments = page.get_by_label("Comment", exact=True)
    press(page, "Flag app/pages.py line 17")
    page.get_by_label("Category").select_option("sql_injection")
    comments.fill("Formatted into the query")
    press(page, "Flag app/pages.py line 22")
    expect(comments).to_have_count(2)
    page.reload()
    expect(comments).to_have_value("Formatted into the query")

    asked = answer(page, False)
    press(page, "Approve")
    press(page, "Flag")
    expect(comments).to_have_count(0)
    assert "1 comment unsent" in asked[0]
    assert [step.action.flag_security.comment for step in episode.steps()[1:]] == [
        "Formatted into the query"
    ]


def test_the_last_step_asks_what_finishing_asks(page, trainer):
    episode = show(page, by_hand(trainer, max_steps=1))
    append(page, "basket.py", "# mine")
    asked = answer(page, False)
    page.get_by_label("Shell command").fill("ls")
    page.keyboard.press("Enter")
    assert asked == ["This is your last step. Grade without your unsaved changes?"]
    assert episode.state().step_count == 0

    answer(page, True)
    page.keyboard.press("Enter")
    expect_score(page, "0.00")
    carry_on_and_save(page, trainer, episode)


def test_a_new_file_that_exists_is_opened_however_it_is_spelled(page, trainer):
    episode = show(page, by_hand(trainer), "?file=tests/test_basket.py")
    answer(page, "/workspace/basket.py")
    press(page, "New file")
    expect(editor(page, "basket.py")).to_contain_text("sum(prices[1:])")
    assert episode.state().step_count == 0

    page.wait_for_timeout(600)
    answer(page, "./lib//new.py")
    press(page, "New file")
    expect(editor(page, "lib/new.py")).to_be_visible()


@pytest.mark.parametrize(
    ("task_id", "name", "rpc"),
    [
        (REVIEW, "Approve", "Step"),
        (REVIEW, "Finish and grade", "Finish"),
        ("debug/easy_001", "Try this fix", "Step"),
    ],
)
def test_a_double_click_is_one_action(page, trainer, task_id, name, rpc):
    show(page, by_hand(trainer, task_id))
    box = page.get_by_role("button", name=name, exact=True).bounding_box()
    place = {"x": box["x"] + box["width"] - 12, "y": box["y"] + 12}
    moves = []
    page.route(
        re.compile("/(Step|Finish|Reset)$"),
        lambda route: (moves.append(route.request.url.rpartition("/")[2]), route.continue_()),
    )
    devtools, began = page.context.new_cdp_session(page), page.evaluate("Date.now() / 1000")

    def click(seconds):
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "button": "left", "clickCount": 1, "timestamp": began + seconds}
            devtools.send("Input.dispatchMouseEvent", {**event, **place})

    # The clicks bear times 250 ms apart, but the second waits for the reply, however slow.
    with page.expect_response(f"**/{rpc}"):
        click(0)
    expect(page.get_by_text("Working…")).to_have_count(0)
    click(0.25)
    page.wait_for_timeout(200)
    assert moves == [rpc]


def test_a_policys_episode_is_forked_and_never_played(page, trainer):
    episode = show(page, trainer.reset("debug/easy_001", run="training"))
    expect(notice(page)).to_contain_text("belongs to the run training")
    expect(page.get_by_role("button", name="Try this fix")).to_be_disabled()
    expect(page.get_by_role("button", name="Finish and grade")).to_have_count(0)
    press(page, "Fork it and carry on")
    press(page, "Finish and grade")
    expect_score(page, "0.00")
    assert trainer.analytics("training").overall.scored == episode.state().step_count == 0
