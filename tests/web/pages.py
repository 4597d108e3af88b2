"""What a person does on the page, in a line each."""

import re

from playwright.sync_api import expect

FIXED_BASKET = "def total(prices):\n    return sum(prices)\n"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def section(page, title):
    return page.get_by_role("region", name=title, exact=True)


def editor(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def rewrite(page, name, text):
    editor(page, name).click()
    page.keyboard.press("Control+a")
    # Over a selection, Chromium itself tries to add an inline style, and logs the refusal.
    page.keyboard.press("Backspace")
    page.keyboard.insert_text(text)


def open_file(page, name):
    page.get_by_role("navigation", name="Files").get_by_title(name, exact=True).click()


def shell(page, command):
    prompt = page.get_by_label("Shell command")
    prompt.fill(command)
    prompt.press("Enter")
    expect(prompt).to_have_value("")


def playing(page):
    """The id of the episode on the page, once there is one."""
    expect(page).to_have_url(re.compile("/web/play/"))
    return re.search(r"/web/play/(\w+)", page.url)[1]


def play(page, task_id):
    page.goto(f"/web/tasks?q={task_id}")
    press(page, task_id)
    return playing(page)


def by_hand(trainer, task_id="web/basket", **options):
    """An episode that the page may play. It is graded only at its end, which is quicker."""
    return trainer.reset(task_id, run="web", reward_mode="terminal", **options)


def show(page, episode, query=""):
    page.goto(f"/web/play/{episode.id}{query}")
    return episode


def append(page, name, text):
    editor(page, name).click()
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def answer(page, reply):
    """Answers the next question with text, True or False, and notes it in the list returned."""
    asked = []

    def handle(dialog):
        asked.append(dialog.message)
        dialog.accept(None if reply is True else reply) if reply else dialog.dismiss()

    page.once("dialog", handle)
    return asked


def notice(page):
    return page.locator(".notice")


def expect_score(page, text, title="Final score"):
    expect(section(page, title).locator(".figure strong")).to_have_text(text)


def rows(scope):
    return scope.locator("table.list tbody tr")
