"""Style tasks: a few functions of one file lose their docstrings or annotations."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import compress, islice

from language_support.python.inside.examples.facts import MOST_EXAMPLES
from task_builder.build.generators.base import Attempt, Candidate, RejectedError
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.workbench import (
    LEAST_TESTED,
    Workbench,
    difficulty_of,
    listed,
)
from task_builder.build.generators.planted import stripping
from task_builder.build.generators.planted.decoys import Decoys
from task_builder.build.generators.planted.evidence import Studies
from whetstone.grading import ToolError
from whetstone.tasks.truth import Evidence

_HAND_SIZES = (4, 6, 8)
_MOST_FUNCTIONS = 4

_DESCRIPTION = """\
Complete these functions of {path}, without changing what the code does:

{places}

{standards}

The project's tests are hidden, so work from the code and its callers. Each function is worth the \
same. {share} New findings of ruff's rules F and B subtract."""
_ANNOTATIONS = """\
An annotation must give the type checker ty nothing new to report in this file. It must accept the \
values that the project and its tests pass there, and refuse unrelated ones, so `Any` or a bare \
`list` is wrong. Steps check only ty and vagueness. The final grade also checks the values."""
_DOCSTRINGS = f"""\
A docstring is in Google's style. Its `Args` section names every parameter. Its `Raises` section \
names the exceptions that the function raises itself, and any other only if an example shows it. \
Its `Examples` section has 1 to {MOST_EXAMPLES} short doctest lines (`>>>`), which run with the \
module's names in scope and must pass. They may not loop, use files or look inside objects. They \
are also run on copies of the function with one small fault each, which only well chosen inputs \
show, and should then fail. Each step says on which lines a fault went unnoticed. The prose is not \
graded."""
_SHARES = (
    "the share of its annotations that are right",
    "the share of those faults that its examples catch",
)


class StyleGenerator(Workbench):
    row = "style"

    def attempts(self) -> Iterator[Attempt]:
        deck = {
            found: function
            for found, function in self.functions.items()
            if stripping.has_docstring_to_strip(found) or stripping.annotated(found)
            if self.tested_share(found) >= LEAST_TESTED and stripping.is_strippable(found)
        }
        project = self.project
        visible = project.files.changed(dict.fromkeys(project.test_files))
        studies = Studies(project, deck, Decoys(self.modules, project.python_path), visible)
        for number, hand in enumerate(self.hands(deck, _HAND_SIZES, self.chance())):
            yield partial(self._attempt, studies, hand, number)

    def _attempt(self, studies: Studies, hand: list[Definition], number: int) -> Candidate:
        chance, module = self.chance(number), hand[0].module
        try:
            tried = ((found, studies.of(found, chance)) for found in hand)
            made = dict(islice(((f, study) for f, study in tried if study), _MOST_FUNCTIONS))
        except ToolError as error:
            raise RejectedError("its functions cannot be watched", str(error)) from None
        if not made:
            raise RejectedError("a script could write all that can be checked")
        hand = self.checkable(list(made))
        evidence = [made[found].evidence for found in hand]
        asked = any(e.types for e in evidence), any(e.mutants for e in evidence)
        description = _DESCRIPTION.format(
            path=module.path,
            places="\n".join(f"- `{e.scope}` needs {_needs(e)}" for e in evidence),
            standards="\n\n".join(compress((_ANNOTATIONS, _DOCSTRINGS), asked)),
            share=f"It earns {', times '.join(compress(_SHARES, asked))}.",
        )
        return self.refactoring(
            hand,
            module.rewritten({found: made[found].start.text for found in hand}).data,
            chance,
            name=f"Document and annotate {self.project.name}",
            description=description,
            graders={
                "style": {"weight": 0.7, "select": [], "verified": True},
                "lint": {"weight": 0.1, "select": ["F", "B"], "targets": []},
            },
            difficulty=difficulty_of(
                sum(len(e.types) + len(e.mutants) for e in evidence), easy=4, medium=10
            ),
            keys=[self.functions[found].key for found in hand],
            truth={
                "evidence": [e.model_dump(mode="json", exclude_defaults=True) for e in evidence]
            },
            hides_tests=True,
            reference=module.rewritten({found: made[found].reference.text for found in hand}).data,
        )


def _needs(evidence: Evidence) -> str:
    slots = [f"`{name}`" for name in evidence.types]
    needs = ["a docstring"] * bool(evidence.mutants)
    return ", and ".join(needs + [f"annotations for {listed(slots)}" for _ in slots[:1]])
