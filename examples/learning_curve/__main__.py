"""Runs each stage that is not finished yet. `python -m examples.learning_curve --help`"""

from __future__ import annotations

import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from examples.learning_curve import tasks
from examples.learning_curve.settings import Settings
from whetstone import Client, WhetstoneError
from whetstone.local_server import READY

FORMAT = "whetstone.curve-stage/1"
# In order, each with the options that it is the first to depend on.
STAGES = {
    "tasks": ["seed", "train_tasks", "eval_tasks"],
    "before": ["model", "samples", "temperature", "max_tokens"],
    "demonstrations": ["demonstrations"],
    "sft": ["sft_epochs", "sft_batch", "sft_rate"],
    "after-sft": [],
    "grpo": ["grpo_steps", "groups", "group_size", "grpo_rate"],
    "after-grpo": [],
    "report": [],
}


def main(settings: Settings) -> None:
    if settings.until not in STAGES:
        raise SystemExit(f"--until must be one of {', '.join(STAGES)}.")
    if settings.sft_batch % settings.micro_batch or settings.group_size % settings.micro_batch:
        raise SystemExit("--micro-batch must divide --sft-batch and --group-size.")
    if settings.demonstrations + settings.groups > settings.train_tasks:
        raise SystemExit("--demonstrations must leave some of --train-tasks for GRPO.")
    names = list(STAGES)[: list(STAGES).index(settings.until) + 1]
    counts = settings.train_tasks, settings.eval_tasks
    _run(settings, "tasks", lambda folder: tasks.write_tasks(folder, *counts, settings.seed))
    with _served(settings) as client:
        work = _work(settings, client)
        for name in names[1:]:
            _run(settings, name, work[name])
    if "report" in names:
        print((settings.out / "report/report.md").read_text())


def _work(settings: Settings, client: Client) -> dict[str, Callable[[Path], None]]:
    from examples.learning_curve.report import report
    from examples.learning_curve.scoring import score
    from examples.learning_curve.training import demonstrate, fine_tune, reinforce

    out = settings.out
    tuned, reinforced = str(out / "sft/model"), str(out / "grpo/model")
    episodes = out / "demonstrations/episodes.jsonl"
    return {
        "before": lambda folder: score(settings, client, folder, settings.model),
        "demonstrations": lambda folder: demonstrate(settings, client, folder, out / "tasks"),
        "sft": lambda folder: fine_tune(settings, client, folder, episodes),
        "after-sft": lambda folder: score(settings, client, folder, tuned),
        "grpo": lambda folder: reinforce(settings, client, folder, tuned),
        "after-grpo": lambda folder: score(settings, client, folder, reinforced),
        "report": lambda folder: report(out, folder),
    }


def _run(settings: Settings, name: str, work: Callable[[Path], None]) -> None:
    """A stage's record holds the options that it was begun with, and whether it is finished."""
    so_far = list(STAGES)[: list(STAGES).index(name) + 1]
    options = {option: getattr(settings, option) for stage in so_far for option in STAGES[stage]}
    folder, record = settings.out / name, settings.out / name / "stage.json"
    state: dict[str, Any] = {"format": FORMAT, "options": options, "seconds": None}
    if record.exists():
        state = json.loads(record.read_text())
    if changed := [key for key in options if state["options"].get(key) != options[key]]:
        raise SystemExit(
            f"{folder} was made with {changed[0]}={state['options'].get(changed[0])}."
            " Give the same options, choose another --out, or remove that folder and later stages'."
        )
    if state["seconds"] is None:
        print(f"Stage {name}", flush=True)
        folder.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(state))
        began = time.monotonic()
        work(folder)
        state["seconds"] = round(time.monotonic() - began)
        record.write_text(json.dumps(state))
        print(f"Stage {name} took {state['seconds']} s", flush=True)


@contextmanager
def _served(settings: Settings) -> Iterator[Client]:
    """The services run in their own environment, since a trainer pins other versions."""
    command = [str(settings.whetstone), "serve", "--private", "--port=0"]
    command += [f"--data={settings.out / 'store'}", f"--tasks={settings.out / 'tasks'}"]
    env, pipe = {"WHETSTONE_LOG_LEVEL": "WARNING", **os.environ}, subprocess.PIPE
    with subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, text=True) as server:
        try:
            ready = next((line for line in server.stdout or () if line.startswith(READY)), None)
            if not ready:
                raise SystemExit("The services did not start. Run `whetstone doctor`.")
            with Client(ready.removeprefix(READY).split()[0], token="", tls=False) as client:
                yield client
        finally:
            server.terminate()


if __name__ == "__main__":
    try:
        main(Settings())
    except (ValidationError, WhetstoneError, OSError) as error:
        raise SystemExit(str(error)) from None
