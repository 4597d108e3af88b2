"""Finds a project's runner, and the options that it is given, in `package.json`."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from whetstone.trees import Tree

_PROGRAMS = {"vitest": "vitest", "jest": "jest", "mocha": "mocha", "_mocha": "mocha"}
_BUILT_ON_JEST = frozenset({"react-scripts", "craco", "tsdx"})
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=.*", re.DOTALL)
_OTHER_SCRIPT = re.compile(r"(?:npm|yarn|pnpm|run-s|npm-run-all) (.*)")
_INTERACTIVE = re.compile(r"--watch(All)?|-w|--ui|--inspect.*|--parallel|--coverage(\..*)?")


@dataclass(frozen=True)
class Script:
    runner: str
    program: tuple[str, ...]
    options: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()


def manifest(files: Tree) -> dict[str, Any]:
    try:
        content = json.loads(files.read("package.json") or b"{}")
    except ValueError:
        return {}
    return content if isinstance(content, dict) else {}


def scripts_of(files: Tree) -> Iterator[Script]:
    """The runners that `npm test` leads to, then those of other scripts, then installed ones."""
    package = manifest(files)
    scripts = package.get("scripts")
    scripts = scripts if isinstance(scripts, dict) else {}
    seen: set[str] = set()
    for name in ["test", *(name for name in scripts if re.match("test|unit|spec", name))]:
        yield from _followed(name, scripts, seen)
    for key in ("devDependencies", "dependencies"):
        yield from (Script(r, (r,)) for r in _PROGRAMS.values() if r in (package.get(key) or ()))


def script_in(command: str) -> Script | None:
    """The first runner that a shell command starts."""
    return next(filter(None, map(_script, _simple_commands(command))), None)


def _followed(name: str, scripts: dict[str, object], seen: set[str]) -> Iterator[Script]:
    if name in seen or name not in scripts:
        return
    seen.add(name)
    for words in _simple_commands(str(scripts[name])):
        if script := _script(words):
            yield script
        elif other := _OTHER_SCRIPT.search(" ".join(words)):
            for word in other[1].split():
                yield from _followed(word, scripts, seen)


def _simple_commands(command: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(command, posix=True, punctuation_chars=";&|<>")
    lexer.whitespace_split = True
    words: list[str] = []
    try:
        for word in lexer:
            if word.strip(";&|<>"):
                words.append(word)
            else:
                yield words
                words = []
    except ValueError:
        return
    yield words


def _script(words: list[str]) -> Script | None:
    """Wrappers that only measure coverage or set variables are left out."""
    for at, word in enumerate(words):
        name = re.sub(r"\.[cm]?js$", "", word.rpartition("/")[2])
        before, after = words[:at], [w for w in words[at + 1 :] if not _INTERACTIVE.fullmatch(w)]
        variables = tuple(filter(_ASSIGNMENT.fullmatch, before))
        if name in ("node", "tsx") and "--test" in after:
            return Script("node", (name,), tuple(w for w in after if w != "--test"), variables)
        if name in _BUILT_ON_JEST and after[:1] == ["test"]:
            return Script("jest", (name, "test"), tuple(after[1:]), variables)
        if runner := _PROGRAMS.get(name):
            program = (*before[before.index("node") :], word) if "node" in before else (runner,)
            options = after[1:] if after[:1] in (["run"], ["watch"], ["--"]) else after
            return Script(runner, program, tuple(options), variables)
    return None
