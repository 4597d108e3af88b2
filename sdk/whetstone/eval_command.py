"""`whetstone eval`: scores a model or a script on a selection of tasks."""

from __future__ import annotations

import asyncio
import json
import os
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from whetstone.async_client import AsyncClient, ResetOptions
from whetstone.connecting import Address, connect, grpc_address
from whetstone.errors import InvalidRequestError
from whetstone.extras import require_extra

_Text = str | None


def register(app: typer.Typer) -> None:
    app.command("eval")(evaluate)


def _selecting(text: str, **more: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Tasks", **more)


def _playing(text: str, **more: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Player", **more)


def evaluate(
    patterns: Annotated[
        list[str] | None, typer.Argument(metavar="TASK", help="Ids, or globs of them.")
    ] = None,
    kind: Annotated[_Text, _selecting("Only this kind.")] = None,
    difficulty: Annotated[_Text, _selecting("Only this difficulty.")] = None,
    split: Annotated[_Text, _selecting("Only this split.")] = None,
    samples: Annotated[int, _selecting("Rollouts of each task.", min=1, max=1024)] = 1,
    max_steps: Annotated[int | None, _selecting("Replaces each task's step limit.")] = None,
    max_text_chars: Annotated[int | None, _selecting("The length of an observation.")] = None,
    model: Annotated[_Text, _playing("The model's name.", envvar="MODEL_NAME")] = None,
    base_url: Annotated[
        _Text, _playing("The endpoint, up to /v1.", envvar=["API_BASE_URL", "OPENAI_BASE_URL"])
    ] = None,
    text_actions: Annotated[
        bool, typer.Option("--text-actions", help="Offer no tools.", rich_help_panel="Player")
    ] = False,
    temperature: Annotated[float | None, _playing("Default: the endpoint's.", min=0)] = None,
    max_tokens: Annotated[int | None, _playing("The length of one reply.", min=1)] = None,
    extra_body: Annotated[_Text, _playing("More fields for each request, as JSON.")] = None,
    retries: Annotated[int, _playing("Retries of one request.", min=0)] = 12,
    timeout: Annotated[float, _playing("Seconds for one request.", min=0.1)] = 600,
    policy: Annotated[_Text, _playing("A script: nothing, FILE.py:NAME or MODULE:NAME.")] = None,
    concurrency: Annotated[int, typer.Option(help="Rollouts at once.", min=1, max=1000)] = 8,
    run: Annotated[_Text, typer.Option(help="The run's name.", show_default="eval/MODEL")] = None,
    out: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="The results, to resume from.", show_default="RUN.jsonl"),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    address: Address = None,
    data: Annotated[
        Path | None, typer.Option(file_okay=False, help="Start private services on this folder.")
    ] = None,
    tasks: Annotated[
        list[Path] | None, typer.Option(exists=True, help="Start private services with these too.")
    ] = None,
    thinking: Annotated[
        bool,
        typer.Option(
            "--thinking", help="The chat template opens <think>.", rich_help_panel="Player"
        ),
    ] = False,
    tool_set: Annotated[_Text, _playing("The tools: standard, shell or shell_editor.")] = None,
) -> None:
    """Score a model or a script. Run it again to resume. It fails if any rollout has no score."""
    require_extra("eval")
    from whetstone.evaluation.endpoint import Endpoint, api_key, checked_url
    from whetstone.evaluation.policies import model_policy, scripted_policy
    from whetstone.evaluation.records import Journal
    from whetstone.evaluation.report import render
    from whetstone.evaluation.running import evaluate_tasks, select

    endpoint, model = None, (model or "").strip()
    if policy:
        player, settings = scripted_policy(policy), dict[str, Any](policy=policy)
    else:
        request = _request(model, temperature, max_tokens, extra_body)
        url = checked_url(base_url)
        key = api_key(url, os.environ)
        endpoint = Endpoint(url, key, request, retries=retries, timeout=timeout)
        player = model_policy(endpoint, text_actions=text_actions, thinking=thinking, model=model)
        settings = {"policy": None, "request": request, "text_actions": text_actions}
        settings |= {"thinking": True} if thinking else {}
    run = run or f"eval/{policy or model}"
    options = ResetOptions(
        run=run, max_steps=max_steps, max_text_chars=max_text_chars, tool_set=tool_set
    )
    if not (address or data or tasks):
        address = grpc_address(os.environ.get("ENV_BASE_URL", "").strip())

    async def play(journal: Journal) -> dict[str, Any]:
        try:
            if endpoint:
                await endpoint.check()
            async with connect(AsyncClient, address, data, tasks or ()) as client:
                available = [task.id for task in await client.list_tasks(kind, difficulty, split)]
                chosen = select(available, patterns or [])
                return await evaluate_tasks(
                    client, player, journal, chosen, samples, concurrency, options
                )
        finally:
            if endpoint:
                await endpoint.close()

    path = out or Path(re.sub(r"[^\w.-]+", "-", run) + ".jsonl")
    with Journal(path, {**settings, **options}) as journal:
        summary = asyncio.run(play(journal))
    print(json.dumps({"run": run, **summary}) if as_json else render(summary))
    raise typer.Exit(0 if summary["scored"] == summary["rollouts"] else 1)


def _request(
    model: str, temperature: float | None, max_tokens: int | None, extra_body: str | None
) -> dict[str, Any]:
    if not model:
        raise InvalidRequestError("give --model (or set MODEL_NAME), or --policy")
    try:
        extra = json.loads(extra_body or "{}")
    except ValueError as error:
        raise InvalidRequestError(f"--extra-body is not JSON: {error}") from None
    if not isinstance(extra, dict) or extra.keys() & {"model", "messages", "tools", "stream"}:
        raise InvalidRequestError(
            "--extra-body must be a JSON object without model, messages, tools or stream"
        )
    given = {"model": model, "temperature": temperature, "max_tokens": max_tokens}
    return {name: value for name, value in given.items() if value is not None} | extra
