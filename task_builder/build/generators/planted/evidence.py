"""Finds what a function's annotations and docstring can be checked against, beyond any script."""

from __future__ import annotations

import ast
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from language_support.python.evidence import judge_annotations, read_docstrings
from language_support.python.inside.annotations.facts import Question
from language_support.python.inside.examples.facts import Subject
from task_builder.build.generators.harmless.modules import Definition, Module
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.planted import stripping
from task_builder.build.generators.planted.decoys import ANYTHING, Decoys
from task_builder.build.preparation.project import Function, Project
from task_builder.panel.writing.docstrings import documented
from task_builder.panel.writing.hints import Annotator, traced_hints
from task_builder.panel.writing.observing import Observation, Observer, Seen
from whetstone.tasks.truth import Evidence, Mutant, Samples
from whetstone.trees import Tree

_MOST_MUTANTS = 6
_TESTS_BUDGET_MS = 2000


@dataclass(frozen=True)
class Study:
    evidence: Evidence
    start: Snippet
    reference: Snippet


@dataclass
class Studies:
    """Threads may share one. Each method raises ToolError if a job fails."""

    project: Project
    functions: Mapping[Definition, Function]
    """Those that may be studied."""
    decoys: Decoys
    _observed: dict[Module, Observation] = field(default_factory=dict)
    _locks: dict[Module, threading.Lock] = field(default_factory=dict)

    @property
    def _observer(self) -> Observer:
        project, suite = self.project, self.project.suite
        return Observer(
            project.services,
            suite.files,
            suite.dependencies,
            suite.runtime_digest,
            suite.python_path,
        )

    def of(self, found: Definition, chance: Random) -> Study | None:
        """None if a script could do all that can be checked."""
        seen = self._observation(found.module).functions[found.scope]
        types = self._checkable_types(found, seen)
        start = reference = found.snippet
        mutants: tuple[Mutant, ...] = ()
        if stripping.has_docstring_to_strip(found):
            reference, mutants = self._with_examples(found, seen, chance)
        if mutants:
            start = stripping.without_docstring(start)
        else:
            reference, types = start, self._beyond_tracing(found, seen, types)
        if not (types or mutants):
            return None
        raises = seen.raises if mutants else ()
        evidence = Evidence(
            path=found.module.path, scope=found.scope, types=types, raises=raises, mutants=mutants
        )
        start = stripping.without_annotations(start, types, found.module.line_length)
        return Study(evidence, start, reference)

    def _observation(self, module: Module) -> Observation:
        with self._locks.setdefault(module, threading.Lock()):
            if module not in self._observed:
                project = self.project
                own = [found for found in self.functions if found.module is module]
                places = [(module.path, found.first, found.last) for found in own]
                reaching = [test for place in places for test in project.tests_reaching(*place)]
                tests = project.filled(project.scope(places, Random(0)), reaching, _TESTS_BUDGET_MS)
                self._observed[module] = self._observer.watch(
                    module.path,
                    [found.scope for found in own],
                    project.survey.sources,
                    [*tests, *project.pytest_args],
                )
        return self._observed[module]

    def _checkable_types(self, found: Definition, seen: Seen) -> dict[str, Samples]:
        """The samples on which the authors' annotation decides, where ty finds no fault in it."""
        names = [name for name in stripping.annotated(found) if seen.samples.get(name)]
        seen_values = {name: seen.samples[name] for name in names}
        tried = {n: (v, self.decoys.beside(v, found.module)) for n, v in seen_values.items()}
        questions = [
            Question(found.module.path, found.scope, name, samples=(*values, *decoys))
            for name, (values, decoys) in tried.items()
        ]
        observer, types = self._observer, {}
        verdicts = judge_annotations(observer.ask, observer.files, observer.python_path, questions)
        for question, verdict in zip(questions, verdicts, strict=True):
            accepted = dict(zip(question.samples, verdict.accepts, strict=True))
            values, decoys = tried[question.name]
            accepts = tuple(value for value in values if accepted[value])
            refuses = tuple(decoy for decoy in decoys if not accepted[decoy])
            is_telling = any("typing:Any" not in value for value in accepts) and ANYTHING in refuses
            if is_telling and not verdict.fault:
                types[question.name] = Samples(accepts=accepts, refuses=refuses)
        return types

    def _beyond_tracing(
        self, found: Definition, seen: Seen, types: dict[str, Samples]
    ) -> dict[str, Samples]:
        """Those for which it is wrong to write down what the tests pass."""
        module, observer = found.module, self._observer
        bare = stripping.without_annotations(found.snippet, types, module.line_length)
        annotator = Annotator(observer.module_of(module.path))
        hints = {n: hint for n, hint in traced_hints(bare.function, seen).items() if n in types}
        text = module.rewritten({found: annotator.annotated(bare, hints).text}).text
        files = self._with(module, text + annotator.imports)
        questions = [
            Question(module.path, found.scope, name, samples=samples.accepts + samples.refuses)
            for name, samples in types.items()
        ]
        verdicts = judge_annotations(observer.ask, files, observer.python_path, questions)
        return {
            name: samples
            for (name, samples), verdict in zip(types.items(), verdicts, strict=True)
            if verdict.fault_against(len(samples.accepts))
        }

    def _with_examples(
        self, found: Definition, seen: Seen, chance: Random
    ) -> tuple[Snippet, tuple[Mutant, ...]]:
        """The function with a docstring that catches some mutants which blind examples miss."""
        module, observer = found.module, self._observer
        observation = self._observation(module)
        searched, mutants = observer.search(self.functions[found], observation, informed=True)
        hard = [(example, mutants[n]) for example, caught in searched.informed for n in caught]
        hard = chance.sample(hard, min(len(hard), _MOST_MUTANTS))
        if not hard:
            return found.snippet, ()
        examples = dict.fromkeys(example for example, _ in [*searched.blind[:2], *hard])
        summary = (ast.get_docstring(found.node) or "").partition("\n\n")[0]
        bare = stripping.without_docstring(found.snippet)
        reference = documented(bare, summary.partition(">>>")[0].strip(), seen.raises, [*examples])
        place, texts = (module.path, found.scope), tuple(mutant.text for _, mutant in hard)
        subject = Subject(
            module.path, observer.module_of(module.path), found.scope, seen.raises, texts, place
        )
        written = {module.path: module.rewritten({found: reference.text}).data}
        [reading] = read_docstrings(
            observer.ask, observer.files, observer.python_path, [subject], written
        )
        return reference, tuple(
            Mutant(near=module.line(mutant.line).strip()[:80], code=mutant.text)
            for (_, mutant), is_caught in zip(hard, reading.caught, strict=False)
            if is_caught
        )

    def _with(self, module: Module, text: str) -> Tree:
        return self.project.with_files({module.path: module.encoded(text)})
