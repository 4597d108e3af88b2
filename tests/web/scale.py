"""Prints how long each view takes to fill from a large store. `make bench-web` runs it."""

import os
import random
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright
from sqlalchemy import create_engine, select

from env_service.store.engines import FILE_NAME
from env_service.store.schema import episode_flags, episodes
from tests.support.services import Service
from tests.web.serving import Gateway, large_task, launch_chromium
from whetstone import Client

RUN = "large"
TASKS = 2000
FLAG = "test_tampering"
STEPS = 100
ROUNDS = 5
FILES = 10_000
_DAY = 86_400 * 10**6


def store_copies(data, episode_id, count):
    """Fills a day of one run with copies of a finished episode, under made-up tasks and scores."""
    chance = random.Random(count)
    engine = create_engine(f"sqlite:///{data / FILE_NAME}")
    with engine.begin() as connection:
        model = connection.execute(select(episodes).where(episodes.c.id == episode_id)).one()

        def copy(index):
            began = model.created - _DAY + index * _DAY // count
            score = max(0, min(chance.gauss(0.2 + 0.6 * index / count, 0.35), 1))
            return {
                **model._asdict(),
                "id": (began.to_bytes(7) + chance.randbytes(9)).hex(),
                "run": RUN,
                "task_id": f"made-up/{chance.randrange(TASKS):04}",
                "final_score": score,
                "total_reward": score,
                "flags": [FLAG] * (index % 50 == 0),
                "created": began,
                "updated": began,
            }

        copies = [*map(copy, range(count))]
        connection.execute(episodes.insert(), copies)
        flagged = [{"flag": FLAG, "episode_id": row["id"]} for row in copies if row["flags"]]
        connection.execute(episode_flags.insert(), flagged)
    engine.dispose()


def views(episode_id):
    """Each view's address, and an element that it has only once its data has come."""
    row = "a[data-row]"
    return {
        "Episodes": ("/web/episodes", row),
        "Episodes by run and score": (f"/web/episodes?run={RUN}&min=0.4&max=0.5", row),
        "Episodes by flag": (f"/web/episodes?flag={FLAG}", row),
        "Episodes by short id": (f"/web/episodes?q={episode_id[-8:]}", row),
        "Episodes, when none matches": ("/web/episodes?status=expired", ".state strong"),
        f"An episode of {STEPS} steps": (f"/web/episodes/{episode_id}?step=1", ".diff"),
        "Runs": ("/web/runs", row),
        "One run": (f"/web/run?name={RUN}", "canvas"),
        "A run's groups": (f"/web/groups?run={RUN}", row),
        "All runs": ("/web/run", "canvas"),
    }


# The clock is the page's own, and stops when the frame that holds the element is drawn.
_TIME_A_CLICK = """async ([href, selector]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const follow = (href) => {
    const link = document.body.appendChild(Object.assign(document.createElement("a"), { href }));
    link.click();
    link.remove();
  };
  follow("/web/nowhere");
  await frame();
  const began = performance.now();
  follow(href);
  while (!document.querySelector(selector)) {
    if (performance.now() - began > 120000) throw new Error(`${href} did not fill`);
    await frame();
  }
  await frame();
  return performance.now() - began;
}"""


_WAIT_FOR = """async (selector) => {
  for (let frame = 0; !document.querySelector(selector); frame++) {
    if (frame > 6000) throw new Error(`${selector} did not come`);
    await new Promise(requestAnimationFrame);
  }
}"""


def measure(page, episode_id):
    return {
        name: statistics.median(page.evaluate(_TIME_A_CLICK, view) for _ in range(ROUNDS))
        for name, view in views(episode_id).items()
    }


def play_large_task(page, url, client):
    """Milliseconds until the first file is shown, and until a command's new file is listed."""
    client.add_tasks([large_task(FILES)])
    episode = client.reset("web/large", run="web", reward_mode="terminal")
    page.goto(f"{url}/web/nowhere")
    opening = page.evaluate(_TIME_A_CLICK, [f"/web/play/{episode.id}", ".editor"])

    def command(number):
        page.get_by_label("Shell command").fill(f"touch {number}.new")
        began = time.perf_counter()
        page.keyboard.press("Enter")
        page.evaluate(_WAIT_FOR, f"[title='{number}.new']")
        return 1000 * (time.perf_counter() - began)

    return opening, statistics.median(map(command, range(ROUNDS)))


def main():
    with (
        tempfile.TemporaryDirectory() as data,
        Service("sandbox") as sandbox,
        Service("grader", sandbox_address=sandbox.address) as grader,
        Service(
            "env", sandbox_address=sandbox.address, grader_address=grader.address, data=data
        ) as env,
        Gateway(env.address) as gateway,
        Client(env.address) as client,
        sync_playwright() as playwright,
        launch_chromium(playwright) as browser,
    ):
        episode = client.reset("lint-cleanup", max_steps=STEPS)
        episode.run_shell("ruff check --fix utils.py")
        while not episode.done:
            episode.view_file("utils.py")
        page = browser.new_page()
        began = time.perf_counter()
        page.goto(f"{gateway.url}/web")
        page.wait_for_selector("[data-row]")
        first = 1000 * (time.perf_counter() - began)

        opening, command = play_large_task(page, gateway.url, client)
        store_copies(Path(data), episode.id, 1000)
        small = measure(page, episode.id)
        store_copies(Path(data), episode.id, 99_000)
        large = measure(page, episode.id)

    print(f"{len(os.sched_getaffinity(0))} cores, load average {os.getloadavg()[0]:.1f}")
    print(f"First visit, with nothing cached: {first:,.0f} ms")
    print(f"A task of {FILES:,} files: {opening:,.0f} ms to open, {command:,.0f} ms a command\n")
    print("| View | 1,000 episodes | 100,000 episodes | Ratio |\n|---|---|---|---|")
    for name, taken in large.items():
        print(f"| {name} | {small[name]:,.0f} ms | {taken:,.0f} ms | {taken / small[name]:.1f}× |")


if __name__ == "__main__":
    main()
