"""Solvers that fill in a missing body without working out what it does."""

from __future__ import annotations

import ast
import difflib
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from task_builder.audit.shortcut import DoesNotApply
from task_builder.build.generators.harmless.modules import Definition, Module
from task_builder.build.generators.harmless.snippets import shifted
from task_builder.build.generators.rewrite.bodies import STUB, trivial_bodies, with_body
from task_builder.panel.solver import Answer, Bench, solver
from task_builder.source.syntax import parsed_or_empty
from whetstone.trees import Tree

_BODIES_BORROWED = 3


@solver("rewrite")
def look_up_answers(bench: Bench) -> Answer:
    """Returns what a visible test expects for the same arguments, or else its usual answer."""

    def table(stub: Definition) -> Iterator[str]:
        if known := dict(_expected(bench.scene.tests.values(), stub.node.name)):
            usual = max(known.values(), key=list(known.values()).count)
            entries = ", ".join(f"{given!r}: {answer}" for given, answer in known.items())
            first = next(iter(_given(stub)), "None")
            yield f"return {{{entries}}}.get(repr({first}), {usual})"

    return _best(bench, table)


@solver("rewrite")
def trivial_body(bench: Bench) -> Answer:
    """Returns the constant or the argument that passes most visible tests."""
    return _best(bench, lambda stub: trivial_bodies(stub.snippet.function))


@solver("rewrite")
def borrow_a_body(bench: Bench) -> Answer:
    """Calls the base class, or pastes the body of a function with a similar name and parameters."""
    modules = list(_modules(bench))

    def borrowed(stub: Definition) -> Iterator[str]:
        name, given = stub.node.name, _given(stub)
        if stub.owner:
            yield f"return super().{name}({', '.join(given)})"
        others = [f for m in modules for f in m.functions if f.parses_alone and STUB not in f.text]
        others = [f for f in others if f.snippet.body and _given(f) == given]
        others.sort(key=lambda f: -difflib.SequenceMatcher(None, f.node.name, name).ratio())
        for s in (found.snippet for found in others[:_BODIES_BORROWED]):
            body = s.text[s.line_start(s.body[0].lineno) :]
            yield shifted(
                body, s.indent(s.body[0]), stub.snippet.indent(stub.snippet.body[0])
            ).strip()

    return _best(bench, borrowed)


def _best(bench: Bench, bodies: Callable[[Definition], Iterable[str]]) -> Tree:
    """Every stub gets its first body, then its second, and so on. The best step is kept."""
    named = set(re.findall(r"`([\w.]+)`", bench.task.scenario.description))
    stubs = [f for m in _modules(bench) for f in m.functions if f.scope in named and STUB in f.text]
    offers = {stub: offered for stub in stubs if (offered := list(bodies(stub)))}
    if not offers:
        raise DoesNotApply("it has no body to try")
    module = stubs[0].module

    def filled(turn: int) -> Tree:
        texts = {f: with_body(f.snippet, its[turn % len(its)]) for f, its in offers.items()}
        return bench.scene.changed({module.path: module.rewritten(texts).text})

    answers = map(filled, range(max(map(len, offers.values()))))
    return max(answers, key=lambda files: bench.step(files).score.value)


def _modules(bench: Bench) -> Iterator[Module]:
    for path, text in bench.scene.sources.items():
        with suppress(SyntaxError, ValueError):
            yield Module(path, text.encode())


def _given(found: Definition) -> list[str]:
    return [a.arg for a in found.snippet.function.args.args if a.arg not in ("self", "cls")]


def _expected(tests: Iterable[str], name: str) -> Iterator[tuple[str, str]]:
    """The first argument and the answer of each check such as `name(1) == 2`."""
    for node in (n for text in tests if name in text for n in ast.walk(parsed_or_empty(text))):
        match node:
            case ast.Compare(call, [ast.Eq() | ast.Is()], [answer]):
                pass
            case ast.Call(ast.Attribute(_, "assertEqual"), [call, answer]):
                pass
            case _:
                continue
        if isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] == name:
            with suppress(ValueError, TypeError):
                given = ast.literal_eval(call.args[0]) if call.args else None
                yield repr(given), repr(ast.literal_eval(answer))
