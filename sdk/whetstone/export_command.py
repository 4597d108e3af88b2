"""`whetstone export`: stored episodes as JSON Lines of conversations, or one as a patch."""

from __future__ import annotations

import difflib
import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from whetstone.client import Client
from whetstone.connecting import Address, connect
from whetstone.errors import EpisodeNotFoundError, InvalidRequestError
from whetstone.exporting import trajectory
from whetstone.predictions import instance_id_of, prediction


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    episodes: Annotated[
        list[str] | None, typer.Argument(metavar="EPISODE", help="Ids. Default: all finished.")
    ] = None,
    run: Annotated[str | None, typer.Option(help="Only this run.")] = None,
    task: Annotated[str | None, typer.Option(help="Only this task.")] = None,
    min_score: Annotated[float | None, typer.Option(help="At least this.", min=0, max=1)] = None,
    max_score: Annotated[float | None, typer.Option(help="At most this.", min=0, max=1)] = None,
    object_arguments: Annotated[
        bool, typer.Option("--object-arguments", help="Calls' arguments as objects, not JSON text.")
    ] = False,
    patch: Annotated[
        bool, typer.Option("--patch", help="Write one episode's final patch instead.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(dir_okay=False, help="The file.", show_default="standard output")
    ] = None,
    address: Address = None,
    data: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="Start private services on this folder."),
    ] = None,
    predictions: Annotated[
        bool, typer.Option("--predictions", help="Write SWE-bench predictions, one for each task.")
    ] = False,
) -> None:
    """Write finished episodes as chat messages with tool calls and rewards, oldest first."""
    if patch and len(episodes or ()) != 1:
        raise InvalidRequestError("--patch needs one episode's id")
    if predictions and (patch or object_arguments):
        raise InvalidRequestError("--predictions does not go with --patch or --object-arguments")
    if episodes and (run, task, min_score, max_score) != (None,) * 4:
        raise InvalidRequestError("give episodes' ids or filters, not both")
    with connect(Client, address, data) as client:
        if episodes and patch:
            _write([changes := client.get_episode(episodes[0]).patch()], out)
            if not changes:
                print("The patch is empty: the episode changed no file.", file=sys.stderr)
            return
        if not episodes:
            found = client.list_episodes(
                run=run, task_id=task, status="finished", min_score=min_score, max_score=max_score
            )
            episodes = [state.episode_id for state in reversed(found)]
        if not episodes:
            raise EpisodeNotFoundError(f"no finished episode matches{_runs_like(client, run)}")
        if predictions:
            _write_predictions(client, episodes, out)
            return
        rows = (
            trajectory(client.get_episode(episode_id), object_arguments=object_arguments)
            for episode_id in episodes
        )
        _write((f"{json.dumps(row)}\n".encode() for row in rows), out)
    print(f"Episodes exported: {len(episodes)}.", file=sys.stderr)


def _write_predictions(client: Client, episodes: list[str], out: Path | None) -> None:
    """SWE-bench grades one prediction for each instance, and would drop the others unsaid."""
    states = (client.get_episode(episode_id).state() for episode_id in episodes)
    latest = {instance_id_of(s.task_id): s.episode_id for s in states if s.kind == "repair"}
    if not latest:
        raise EpisodeNotFoundError("none of these episodes is a repair")
    rows = (prediction(client.get_episode(episode_id)) for episode_id in latest.values())
    _write((f"{json.dumps(row)}\n".encode() for row in rows), out)
    print(f"Predictions exported: {len(latest)}.", file=sys.stderr)
    if others := len(episodes) - len(latest):
        print(f"Left out, as not repairs or not their task's latest: {others}.", file=sys.stderr)


def _runs_like(client: Client, run: str | None) -> str:
    """`eval` names its run eval/MODEL, which is easy to forget."""
    names = [info.name for info in client.list_runs()]
    if run is None or run in names or not names:
        return ""
    nearest = difflib.get_close_matches(run, names, cutoff=0)
    return f". The nearest runs are {', '.join(map(repr, nearest))}."


def _write(chunks: Iterable[bytes], out: Path | None) -> None:
    """A failure on the way leaves an earlier file as it was."""
    if out is None:
        sys.stdout.buffer.writelines(chunks)
    elif out.exists() and not out.is_file():  # A pipe or a device must not be replaced.
        with out.open("wb") as file:
            file.writelines(chunks)
    else:
        out = out.resolve()
        out.parent.mkdir(parents=True, exist_ok=True)
        partial = out.with_name(f"{out.name}.{os.getpid()}.partial")
        try:
            with partial.open("wb") as file:
                file.writelines(chunks)
            partial.replace(out)
        finally:
            partial.unlink(missing_ok=True)
