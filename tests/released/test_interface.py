"""A release's commands, flags, routes, settings and entry points are all still there."""

import json
from importlib.metadata import EntryPoint, EntryPoints

import pytest
import typer
from fastapi import APIRouter, FastAPI, WebSocket
from pydantic import BaseModel, create_model

from service_base.settings import ServiceSettings
from tests.released import interface


def test_nothing_that_was_released_is_gone(release):
    released = json.loads((release / "interface.json").read_text())
    assert interface.breaks(released, interface.current()) == []


def command(function, name="copy"):
    app = typer.Typer(add_completion=False)
    app.callback()(lambda: None)
    app.command(name)(function)
    return interface.commands(app)


def original(source: str, target: str = typer.Argument("."), force: bool = False): ...
def extended(
    source: str,
    target: str = typer.Argument("."),
    more: str = typer.Argument(""),
    force: bool = False,
    jobs: int = 1,
): ...
def renamed(source: str, target: str = typer.Argument("."), hard: bool = False): ...
def valued(source: str, target: str = typer.Argument("."), force: int = 0): ...
def reordered(target: str = typer.Argument(), source: str = typer.Argument()): ...
def demanding(source: str, target: str = typer.Argument("."), jobs: int = typer.Option()): ...


def test_a_command_may_grow():
    assert interface.breaks(command(original), command(extended)) == []


@pytest.mark.parametrize(
    ("changed", "complaint"),
    [
        (command(original, "clone"), "removed"),
        (command(renamed), "--force was removed"),
        (command(valued), "--force was removed"),
        (command(reordered), "its arguments no longer start with SOURCE TARGET"),
        (command(demanding), "--jobs=VALUE is now required"),
    ],
)
def test_a_changed_command_is_caught(changed, complaint):
    assert f"command whetstone copy: {complaint}" in interface.breaks(command(original), changed)


def gateway(path="/step", socket="/ws", **fields):
    body: type[BaseModel] = create_model("Body", **fields)
    app, router = FastAPI(), APIRouter(prefix="/old")

    @router.post(path)
    def step(given: body): ...

    @router.websocket(socket)
    def converse(link: WebSocket): ...

    app.include_router(router)
    return interface.routes(app)


@pytest.mark.parametrize(
    ("changed", "complaints"),
    [
        (gateway(action=str, seed=(int, 0)), []),
        (gateway("/act", action=str), ["route POST /old/step: removed"]),
        (gateway(socket="/talk", action=str), ["route WEBSOCKET /old/ws: removed"]),
        (gateway(move=(str, "")), ["route POST /old/step: body.action was removed"]),
        (gateway(action=str, seed=int), ["route POST /old/step: body.seed is now required"]),
    ],
)
def test_a_route_may_only_grow(changed, complaints):
    assert interface.breaks(gateway(action=str), changed) == complaints


def service(**fields):
    return {"env": interface.settings(create_model("S", __base__=ServiceSettings, **fields))}


@pytest.mark.parametrize(
    ("changed", "complaints"),
    [
        (service(slots=(int, 1), queue=(int, 1)), []),
        (service(jobs=(int, 1)), ["env: WHETSTONE_SLOTS was removed"]),
        (service(slots=int), ["env: WHETSTONE_SLOTS is now required"]),
    ],
)
def test_settings_may_only_grow(changed, complaints):
    assert interface.breaks(service(slots=(int, 1)), changed) == complaints


def test_entry_points_may_only_grow_and_move():
    def offered(*names, group="graders", target="a:b"):
        return interface.entry_points(EntryPoints(EntryPoint(n, target, group) for n in names))

    old = offered("lint")
    assert interface.breaks(old, offered("lint", "calls", target="moved:b")) == []
    assert interface.breaks(old, offered("ruff")) == ["entry points graders: lint was removed"]
    assert interface.breaks(old, offered("lint", group="x")) == ["entry points graders: removed"]
