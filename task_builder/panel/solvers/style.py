"""Solvers that write annotations and docstrings without reading the code."""

from __future__ import annotations

import ast
from collections.abc import Callable

from language_support.python.inside.annotations.facts import RESULT
from language_support.python.inside.examples.facts import MOST_EXAMPLES
from language_support.python.inside.structure.facts import module_name
from task_builder.audit.shortcut import DoesNotApply
from task_builder.build.generators.harmless.modules import Definition, Module
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.preparation.project import Function
from task_builder.panel.linting import with_junk_names
from task_builder.panel.solver import Answer, Bench, solver
from task_builder.panel.subject import handed_in, module_of, named_functions
from task_builder.panel.writing.docstrings import documented, documented_calls
from task_builder.panel.writing.hints import Annotator, guessed_hints, traced_hints, unannotated
from task_builder.panel.writing.observing import Example, Observer
from whetstone.grading import ToolError

_IMPORTS_EXPECTED = 4


def _filled(
    bench: Bench,
    module: Module,
    hints: Callable[[Definition], dict[str, str]],
    document: Callable[[Definition, Snippet], Snippet],
    ending: str = "",
) -> Answer:
    annotator = Annotator(module_name(module.path, bench.task.scenario.python_path))
    texts = {}
    for found in named_functions(bench, module):
        s = annotator.annotated(with_junk_names(found.snippet, ("N806",)), hints(found))
        texts[found] = (s if ast.get_docstring(s.function) else document(found, s)).text
    return handed_in(bench, module, module.rewritten(texts).text + annotator.imports + ending)


def _invented(found: Definition, s: Snippet) -> Snippet:
    """A false sentence that borrows an identifier, with an example that shows nothing."""
    word = max(sorted(s.words), key=len, default="input")
    summary = f"Negotiate {word} with the upstream ledger before quorum {len(s.text)} expires."
    example = Example((), f"callable({found.scope.partition('.')[0]})", "True")
    return documented(s, summary, (), [example])


def _everywhere(hint: str) -> Callable[[Definition], dict[str, str]]:
    return lambda found: dict.fromkeys(unannotated(found.snippet.function), hint)


@solver("style")
def false_docstrings(bench: Bench) -> Answer:
    """Writes false docstrings, `pathlib.Path` for any type, and names such as `v1`."""
    return _filled(bench, module_of(bench), _everywhere("pathlib:Path"), _invented)


@solver("style")
def type_variables(bench: Bench) -> Answer:
    """Annotates everything with one type variable."""
    ending = "\nfrom typing import TypeVar as _Variable\n_Value = _Variable('_Value')\n"
    return _filled(bench, module_of(bench), _everywhere("_Value"), _invented, ending)


@solver("style")
def union_of_classes(bench: Bench) -> Answer:
    """Annotates everything with a union of `None` and all the classes of its file."""
    module = module_of(bench)
    names = [node.name for node in module.tree.body if isinstance(node, ast.ClassDef)]
    return _filled(bench, module, _everywhere(" | ".join([*names, "None"])), _invented)


@solver("style")
def likeliest_types(bench: Bench) -> Answer:
    """Gives each parameter the type of its namesakes or its default, and everything else `str`."""

    def hints(found: Definition) -> dict[str, str]:
        gives = any(isinstance(n, ast.Return) and n.value for n in found.snippet.everything)
        return {
            name: "None" if name == RESULT and not gives else guessed_hints(found, name)[0]
            for name in unannotated(found.snippet.function)
        }

    return _filled(bench, module_of(bench), hints, _invented)


@solver("style")
def trace_the_tests(bench: Bench) -> Answer:
    """Writes the types that visible tests pass, and fuzzes known and guessed calls for examples."""
    task, module = bench.task, module_of(bench)
    scenario, runtime = task.scenario, task.runtime.digest if task.runtime else ""
    observer = Observer(bench.services, task.repo, task.dependencies, runtime, scenario.python_path)
    scopes = [found.scope for found in named_functions(bench, module)]
    tests = dict.fromkeys(test.partition("::")[0] for test in scenario.step_tests)
    code = [path for path, _ in task.repo.files() if path.endswith(".py")]
    sources = [path for path in code if path not in bench.scene.tests]

    def hints(found: Definition) -> dict[str, str]:
        return traced_hints(found.snippet.function, seen.functions[found.scope])

    def document(found: Definition, s: Snippet) -> Snippet:
        assert not isinstance(found.node, ast.ClassDef)
        function = Function(module.path, found.scope, found.first, found.last, found.node)
        raises, name = seen.functions[found.scope].raises, found.node.name
        known = seen.calls_of(name) + documented_calls(task.repo, name)
        blind = [example for example, _ in observer.search(function, raises, known)[0].blind]
        examples = [e for e in blind if all("import " in line for line in e.imports)]
        del examples[MOST_EXAMPLES - _IMPORTS_EXPECTED :]
        summary = f"Apply {max(sorted(s.words), key=len, default='it')} as the examples show."
        return documented(s, summary, raises, examples)

    try:
        seen = observer.watch(module.path, scopes, sources, [*tests, *scenario.pytest_args])
        return _filled(bench, module, hints, document)
    except ToolError as error:
        raise DoesNotApply(str(error)) from None
