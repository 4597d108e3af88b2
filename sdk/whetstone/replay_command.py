"""`whetstone replay`: checks stored rewards against today's graders."""

from __future__ import annotations

import json
import math
from pathlib import Path
from typing import Annotated

import typer

from whetstone.actions import action_to_json
from whetstone.async_client import DEFAULT_ADDRESS
from whetstone.client import Client, Episode
from whetstone.errors import BrokenTaskError, InvalidRequestError
from whetstone.extras import require_extra
from whetstone.results import Step
from whetstone.v1.env_pb2 import ReplayedStep

_ACTION_WIDTH = 60


def register(app: typer.Typer) -> None:
    app.command()(replay)


def replay(
    episode: Annotated[str | None, typer.Argument(help="An episode's id.")] = None,
    regrade: Annotated[
        bool, typer.Option("--regrade", help="List the finished episodes whose score has changed.")
    ] = False,
    run: Annotated[str | None, typer.Option(help="With --regrade: only this run.")] = None,
    task: Annotated[str | None, typer.Option(help="With --regrade: only this task.")] = None,
    address: Annotated[
        str | None, typer.Option(help="The server.", show_default=DEFAULT_ADDRESS)
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="Start private services on this folder."),
    ] = None,
) -> None:
    """Show an episode's steps, grade them again, and fail if any reward differs."""
    if not (episode or regrade):
        raise InvalidRequestError("give an episode's id, or --regrade for every finished episode")
    with _connect(address, data) as client:
        if episode and not regrade:
            confirmed = _confirm(client.get_episode(episode))
        elif episode:
            confirmed = _regrade(client, [episode])
        else:
            stored = client.list_episodes(run=run, task_id=task, status="finished")
            confirmed = _regrade(client, [state.episode_id for state in stored])
    raise typer.Exit(0 if confirmed else 1)


def _connect(address: str | None, data: Path | None) -> Client:
    if data is None:
        return Client(address or DEFAULT_ADDRESS)
    if address:
        raise InvalidRequestError("give --address or --data, not both")
    require_extra("server")
    return Client.local(data=data)


def _confirm(episode: Episode) -> bool:
    log, replayed = episode.steps(), episode.replay()
    print(f"{episode.id}: {episode.task_id}, task digest {episode.state().task_digest}")
    print(f"step  {'action':<{_ACTION_WIDTH}}   reward    score")
    # The log may have an entry for the reset, which has no reward to confirm.
    checks = [None] * (len(log) - len(replayed)) + replayed
    for index, (entry, again) in enumerate(zip(log, checks, strict=True)):
        result = entry.result
        row = f"{result.step:>4}  {_describe(entry, index):<{_ACTION_WIDTH}}"
        row += f"  {result.reward:+7.4f}  {result.score:7.4f}"
        if again and not _agrees(again):
            row += f"  MISMATCH: now {again.reward:+.4f} and {again.score.value:.4f}"
            row += _upgrades(again)
        print(row)
    last = log[-1].result.breakdown
    graders = ", ".join(f"{name} {v}" for name, v in sorted(last.grader_versions.items()))
    print(f"Reason: {json.dumps(last.reason)}")
    print(f"Graders: {graders or 'none yet'}. Flags: {', '.join(last.flags) or 'none'}.")
    differing = sum(not _agrees(step) for step in replayed)
    print(f"{differing} of these differ." if differing else "Every reward is confirmed.")
    return not differing


def _describe(entry: Step, index: int) -> str:
    if entry.action is None:
        return "(finish)" if index else "(reset)"
    form = action_to_json(entry.action)
    # JSON escapes whatever in an agent's text could drive a terminal.
    text = f"{form['action_type']} {json.dumps(form['params'])}"
    return text if len(text) <= _ACTION_WIDTH else text[: _ACTION_WIDTH - 3] + "..."


def _upgrades(step: ReplayedStep) -> str:
    then, now = step.stored_score.grader_versions, step.score.grader_versions
    changed = (name for name in sorted(then) if name in now and then[name] != now[name])
    return "".join(f", {name} {then[name]} -> {now[name]}" for name in changed)


def _agrees(step: ReplayedStep) -> bool:
    pairs = [(step.stored_score.value, step.score.value)]
    if step.HasField("reward"):
        pairs.append((step.stored_reward, step.reward))
    return all(math.isclose(stored, now, abs_tol=1e-9) for stored, now in pairs)


def _regrade(client: Client, episode_ids: list[str]) -> bool:
    changed = ungraded = 0
    for episode_id in episode_ids:
        episode = client.get_episode(episode_id)
        try:
            steps = episode.replay(final_only=True)
        except BrokenTaskError as error:
            ungraded += 1
            print(f"{episode_id}  {episode.task_id}  cannot be graded: {error}")
            continue
        for step in steps:
            if not _agrees(step):
                changed += 1
                scores = f"{step.stored_score.value:.4f} -> {step.score.value:.4f}"
                print(f"{episode_id}  {episode.task_id}  {scores}{_upgrades(step)}")
    print(f"{changed} of {len(episode_ids) - ungraded} scores changed.")
    return not (changed or ungraded)
