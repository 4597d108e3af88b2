"""Finds what a function's annotations and docstring can be checked against, beyond any script."""

from __future__ import annotations

import ast
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from language_support.python.evidence import judge_annotations, read_docstrings
from language_support.python.inside.annotations.facts import Question, Verdict
from language_support.python.inside.examples.facts import Subject
from task_builder.build.generators.harmless.modules import Definition, Module
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.planted import stripping
from task_builder.build.generators.planted.decoys import ANYTHING, Decoys
from task_builder.build.preparation.project import Function, Project
from task_builder.panel.writing.docstrings import documented, documented_calls
from task_builder.panel.writing.hints import Annotator, guessed_hints
from task_builder.panel.writing.observing import Observation, Observer, Seen
from whetstone.tasks.truth import Evidence, Mutant, Samples
from whetstone.trees import Tree

_MOST_MUTANTS = 6
_NAMED_BY_TY = re.compile(r"(?:[Ee]xpected|found) `([^`]+)`")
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
    visible: Tree
    """The project's files, without its tests."""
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
        types = self._beyond_guessing(found, self._checkable_types(found, seen))
        start = reference = found.snippet
        mutants: tuple[Mutant, ...] = ()
        if stripping.has_docstring_to_strip(found):
            reference, mutants = self._with_examples(found, seen, chance)
        if mutants:
            start = stripping.without_docstring(start)
        else:
            reference = start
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
        verdicts, types = self._judged(found.module, found.module.text, questions), {}
        for question, verdict in zip(questions, verdicts, strict=True):
            accepted = dict(zip(question.samples, verdict.accepts, strict=True))
            values, decoys = tried[question.name]
            accepts = tuple(value for value in values if accepted[value])
            refuses = tuple(decoy for decoy in decoys if not accepted[decoy])
            is_telling = any("typing:Any" not in value for value in accepts) and ANYTHING in refuses
            if is_telling and not verdict.fault:
                types[question.name] = Samples(accepts=accepts, refuses=refuses)
        return types

    def _beyond_guessing(self, found: Definition, types: dict[str, Samples]) -> dict[str, Samples]:
        """Those for which no usual guess is right, nor any type that ty names for a wrong one."""
        module = found.module
        annotator = Annotator(self._observer.module_of(module.path))
        bare = stripping.without_annotations(found.snippet, types, module.line_length)
        wrong = annotator.annotated(bare, dict.fromkeys(types, "_Wrong"))
        text = f"{module.rewritten({found: wrong.text}).text}\nclass _Wrong: ...\n"
        complaints = self._judged(
            module, text, [Question(module.path, found.scope, n) for n in types]
        )
        text, questions = f"{module.text}\n", list[Question]()
        for (name, samples), complaint in zip(types.items(), complaints, strict=True):
            for hint in [*guessed_hints(found, name), *_NAMED_BY_TY.findall(complaint.fault)]:
                scope = f"_guess_{len(questions)}"
                text += annotator.annotated(
                    Snippet(f"def {scope}({name}): ...\n"), {name: hint}
                ).text
                values = samples.accepts + samples.refuses
                questions.append(Question(module.path, scope, name, samples=values))
        verdicts = self._judged(module, text + annotator.imports, questions)
        guessed = {
            question.name
            for question, verdict in zip(questions, verdicts, strict=True)
            if not verdict.fault_against(len(types[question.name].accepts))
        }
        return {name: samples for name, samples in types.items() if name not in guessed}

    def _judged(self, module: Module, text: str, questions: list[Question]) -> list[Verdict]:
        files = self.project.with_files({module.path: module.encoded(text)})
        return judge_annotations(self._observer.ask, files, self.project.python_path, questions)

    def _with_examples(
        self, found: Definition, seen: Seen, chance: Random
    ) -> tuple[Snippet, tuple[Mutant, ...]]:
        """The function with a docstring that catches some mutants which blind examples miss."""
        module, observer, name = found.module, self._observer, found.node.name
        if not (tested := self._observation(module).calls_of(name)):
            return found.snippet, ()
        bare = stripping.without_docstring(found.snippet)
        start = self.visible.changed({module.path: module.rewritten({found: bare.text}).data})
        shown = documented_calls(start, name)
        searched, mutants = observer.search(self.functions[found], seen.raises, shown, tested)
        hard = [(example, mutants[n]) for example, caught in searched.informed for n in caught]
        hard = chance.sample(hard, min(len(hard), _MOST_MUTANTS))
        if not hard:
            return found.snippet, ()
        examples = dict.fromkeys(example for example, _ in hard)
        summary = (ast.get_docstring(found.node) or "").partition("\n\n")[0]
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
