"""Runs the jail's programs that watch a file's functions, and that search for examples."""

from __future__ import annotations

import ast
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel

from language_support.python.evidence import CPU_SECONDS
from language_support.python.inside.examples.facts import Subject
from language_support.python.inside.structure.facts import module_name
from language_support.python.programs import program
from task_builder.build.preparation.project import Function
from task_builder.build.services import Services
from task_builder.recording.mutants import Mutant, mutants_of
from task_builder.source.syntax import parsed
from whetstone.grading import Program, ToolError
from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, Job


class Seen(BaseModel):
    samples: dict[str, list[str]] = {}
    """By parameter, `return` or `yield`."""
    raises: tuple[str, ...] = ()


class Observation(BaseModel):
    functions: dict[str, Seen]
    calls: list[str]

    def calls_of(self, name: str) -> list[str]:
        return [call for call in self.calls if _is_call_of(call, name)]


class Example(NamedTuple):
    imports: tuple[str, ...]
    call: str
    shown: str


class Found(BaseModel):
    """Examples, each with the numbers of the mutants that no earlier one catches."""

    blind: list[tuple[Example, list[int]]]
    """The visible calls, calls with stock values, and variations of both."""
    informed: list[tuple[Example, list[int]]]
    """The hidden calls, and their variations."""


@dataclass(frozen=True)
class Observer:
    """Each method raises ToolError if its job fails."""

    services: Services
    files: Tree
    dependencies: Tree
    runtime: str
    python_path: Sequence[str]

    def ask(self, chosen: Program, files: Tree, request: bytes) -> bytes:
        job = Job(argv=["observe"], stdin=request, cpu_seconds=CPU_SECONDS)
        job.wall_seconds, job.program.module = 2 * CPU_SECONDS, chosen.module
        job.runtime = self.runtime if chosen.in_runtime else ""
        result, _ = self.services.run(
            job, files, base=self.files, program=chosen.files, dependencies=self.dependencies
        )
        if result.outcome != OUTCOME_EXITED or result.exit_code or not result.report:
            raise ToolError(result.stderr.decode(errors="replace")[-300:])
        return result.report

    def watch(
        self, path: str, scopes: Sequence[str], sources: Sequence[str], args: Sequence[str]
    ) -> Observation:
        """`args` are pytest's."""
        return Observation.model_validate_json(
            self._observe(path=path, scopes=scopes, sources=sources, args=args)
        )

    def search(
        self,
        function: Function,
        raises: tuple[str, ...],
        visible: Sequence[str],
        hidden: Sequence[str] = (),
    ) -> tuple[Found, list[Mutant]]:
        """`visible` are the calls that an agent could copy, and `hidden` those that it cannot."""
        mutants = mutants_of((self.files.read(function.path) or b"").decode(), function)
        texts = tuple(mutant.text for mutant in mutants)
        subject = Subject(
            function.path, self.module_of(function.path), function.name, raises, texts
        )
        report = self._observe(subject=subject, visible=visible, hidden=hidden)
        return Found.model_validate_json(report), mutants

    def module_of(self, path: str) -> str:
        return module_name(path, self.python_path)

    def _observe(self, **request: object) -> bytes:
        asked = json.dumps({"python_path": self.python_path, **request}).encode()
        return self.ask(program("observing.entry", in_runtime=True), self.files, asked)


def _is_call_of(call: str, name: str) -> bool:
    match parsed(call).body:
        case [ast.Expr(ast.Call(ast.Call(_, [ast.Constant(str(loaded))])))]:
            return loaded.replace(":", ".").rpartition(".")[2] == name
        case [ast.Expr(ast.Call(ast.Name("getattr"), [_, ast.Constant(member)]))]:
            return member == name
        case [ast.Expr(ast.Call(ast.Attribute(_, member)))]:
            return member == name
    return False
