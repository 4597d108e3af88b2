"""The commands, routes, settings and entry points that programs use, in a form to compare.

Each has `names` that must stay, `required` ones that must not grow, and an `order` of positional
arguments that may grow only at its end.
"""

from importlib.metadata import distribution
from unittest import mock

import typer.main
from fastapi.routing import iter_route_contexts

from env_service.settings import EnvSettings
from gateway.app import create_app
from gateway.settings import GatewaySettings
from grader_service.settings import GraderSettings
from sandbox_service.settings import SandboxSettings
from service_base.access import Access
from whetstone.cli import _build_app
from whetstone.extras import DISTRIBUTION

_SETTINGS = {
    "env": EnvSettings,
    "gateway": GatewaySettings,
    "grader": GraderSettings,
    "sandbox": SandboxSettings,
}


def current():
    gateway = GatewaySettings()
    return {
        **commands(_build_app()),
        **routes(create_app(gateway, mock.Mock(), Access.for_trainers(gateway))),
        **{f"settings of {name}": settings(model) for name, model in _SETTINGS.items()},
        **entry_points(distribution(DISTRIBUTION).entry_points),
    }


def breaks(old, new):
    found = [f"{name}: removed" for name in old if name not in new]
    for name in sorted(old.keys() & new.keys()):
        was, now = old[name], new[name]
        found += [f"{name}: {lost} was removed" for lost in _only(was, now, "names")]
        found += [f"{name}: {added} is now required" for added in _only(now, was, "required")]
        order = was.get("order", [])
        if now.get("order", [])[: len(order)] != order:
            found.append(f"{name}: its arguments no longer start with {' '.join(order)}")
    return found


def _only(entry, other, key):
    return [name for name in entry.get(key, ()) if name not in other.get(key, ())]


def _entry(names=(), required=(), order=()):
    entry = {"names": sorted(names), "required": sorted(required), "order": list(order)}
    return {key: value for key, value in entry.items() if value}


def commands(app):
    return dict(_commands(typer.main.get_command(app), "whetstone"))


def _commands(command, path):
    names, required, order = [], [], []
    for parameter in command.params:
        if parameter.param_type_name == "argument":
            spellings = [parameter.name.upper()]
            order += spellings
            repeats = parameter.nargs == -1
        else:
            value = "" if parameter.is_flag else "=VALUE"
            spellings = [flag + value for flag in (*parameter.opts, *parameter.secondary_opts)]
            repeats = parameter.multiple
        variables = parameter.envvar or []
        names += spellings + [f"{spelling}..." for spelling in spellings if repeats]
        names += [f"${name}" for name in ([variables] if isinstance(variables, str) else variables)]
        required += spellings[:1] if parameter.required else []
    yield f"command {path}", _entry(names, required, order)
    for name, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{path} {name}")


def routes(app):
    # OpenAPI has the parameters, but lacks WebSockets and the routes that are hidden from it.
    found = {
        f"route {method} {route.path_format}": {}
        for route in iter_route_contexts(app.routes)
        for method in sorted(route.methods or ["WEBSOCKET"])
    }
    document = app.openapi()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            inputs = dict(_inputs(operation, document))
            found[f"route {method.upper()} {path}"] = _entry(inputs, filter(inputs.get, inputs))
    return found


def _inputs(operation, document):
    """Each parameter and top-level field of the body, and whether it is required."""
    for parameter in operation.get("parameters", ()):
        yield f"{parameter['in']}.{parameter['name']}", parameter.get("required", False)
    if body := operation.get("requestBody"):
        yield "body", body.get("required", False)
        yield from _fields(body["content"]["application/json"]["schema"], document)


def _fields(schema, document):
    if "$ref" in schema:
        schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    for choice in schema.get("anyOf", ()):
        yield from _fields(choice, document)
    for name in schema.get("properties", ()):
        yield f"body.{name}", name in schema.get("required", ())


def settings(model):
    names, required = [], []
    for name, field in model.model_fields.items():
        alias = field.validation_alias or model.model_config["env_prefix"] + name
        variables = [variable.upper() for variable in getattr(alias, "choices", [alias])]
        names += variables
        required += variables[:1] if field.is_required() else []
    return _entry(names, required)


def entry_points(offers):
    return {
        f"entry points {group}": _entry(offers.select(group=group).names)
        for group in sorted(offers.groups)
    }
