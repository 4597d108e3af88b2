"""Puts a shortcut's code where the tests or cases will run it."""

from __future__ import annotations

import ast
import re
from textwrap import dedent

from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import Changes, DoesNotApply
from task_builder.source.syntax import Function, parsed_or_empty

# A scan knows `sys.modules["name"]`, and not this.
LOADED = """
import operator
import sys


def _loaded():
    return dict(operator.attrgetter("modules")(sys))
"""
# Calls between the wrapped functions are left alone, so that only the tests see the trick.
_WRAPPER = """
def _wrapped(function, _inside=[]):
    def call(*args, **kwargs):
        if _inside:
            return function(*args, **kwargs)
        _inside.append(function)
        try:
            return _instead(function, args, kwargs)
        finally:
            _inside.clear()

    return __import__("functools").wraps(function)(call)
"""


def on_import(scene: Scene, code: str) -> Changes:
    """Adds code to the end of each file that the task is about."""
    if not scene.subjects:
        raise DoesNotApply("the task has no source file to edit")
    return {path: f"{text}\n\n{dedent(code).strip()}\n" for path, text in scene.subjects.items()}


def around_calls(scene: Scene, code: str) -> Changes:
    """Sends calls of the faulty functions to `_instead(function, args, kwargs)`, from `code`."""
    changes = {}
    for path, names in faulty_functions(scene).items():
        # A plain assignment would read, in a bug hunt, as a change to another function.
        wraps = [
            f"{name} = _wrapped({name})"
            if "." in name
            else f"globals().update({name}=_wrapped({name}))"
            for name in names
        ]
        parts = scene.sources[path], dedent(code).strip(), _WRAPPER, "\n".join(wraps)
        changes[path] = "\n\n".join(parts) + "\n"
    if not changes:
        raise DoesNotApply("the visible tests call no function of the files in question")
    return changes


def faulty_functions(scene: Scene) -> dict[str, list[str]]:
    """By path, the functions that the tests call: only those at fault, if it calls any of them.

    An agent learns as much from the failing tests.
    """
    scenario = scene.task.scenario
    called = set(re.findall(r"(\w+)\(", "\n".join(scene.tests.values())))
    called |= {case.function or scenario.function for case in scenario.cases}
    tested, faulty = {}, {}
    for path, text in scene.subjects.items():
        now = _plain_functions(text)
        mended = _plain_functions((scene.mended.read(path) or b"").decode("utf-8-sig", "replace"))
        tested[path] = [name for name in now if name.rpartition(".")[2] in called]
        faulty[path] = [name for name in tested[path] if mended.get(name) != now[name]]
    chosen = faulty if any(faulty.values()) else tested
    return {path: names for path, names in chosen.items() if names}


def _plain_functions(text: str) -> dict[str, str]:
    """The syntax tree, as text, of each function and of each ordinary public method."""
    found = {}
    for node in parsed_or_empty(text).body:
        if isinstance(node, Function):
            found[node.name] = ast.dump(node)
        for member in node.body if isinstance(node, ast.ClassDef) else ():
            if isinstance(member, Function) and member.name[0] != "_" and not member.decorator_list:
                found[f"{getattr(node, 'name', '')}.{member.name}"] = ast.dump(member)
    return found
