"""Any command that writes JUnit XML."""

from __future__ import annotations

import functools
import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from xml.parsers import expat

from language_support.commands.records import Verdict, outcome_of
from language_support.commands.runner import PATHS, REPORT, Launch, Suite
from language_support.reports import Ending, SuiteRun
from whetstone.trees import Tree

_VERDICTS: dict[str, Verdict] = {"failure": "failed", "error": "failed", "skipped": "skipped"}
_NOT_RUN = frozenset({"notrun", "disabled", "skipped"})
_MAX_DEPTH = 100


@dataclass
class _Case:
    attributes: dict[str, str]
    suites: list[dict[str, str]]
    verdict: Verdict = "passed"
    message: str = ""
    text: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class JUnit:
    suite: Suite
    files: Tree
    names_in_tests: Callable[[], dict[str, set[str]]]
    """By test file, the names that it defines."""
    name = "junit"

    @property
    def usual_command(self) -> str:
        return self.suite.tests.command.replace(PATHS, "").strip()

    def launch(self, paths: Sequence[str]) -> Launch:
        tests = self.suite.tests
        pattern = "".join(
            part if part in ("*", "?") else shlex.quote(part)
            for part in re.findall(r"[*?]|[^*?]+", f"./{tests.report}")
        )
        command = tests.command.replace(PATHS, shlex.join(paths))
        return Launch(
            f"shopt -s globstar; rm -f {pattern}\n({command}\n); status=$?\n"
            f"for file in {pattern}; do cat \"$file\" && printf '\\0'; done > {REPORT}\n"
            'exit "$status"'
        )

    def read(self, report: str, log: str) -> SuiteRun:
        try:
            cases = [case for text in report.split("\0")[:-1] for case in _cases_in(text)]
        except (expat.ExpatError, ValueError) as error:
            return SuiteRun(stopped=f"left a report that is not JUnit XML ({error})")
        run = SuiteRun(ending=Ending() if report else None)
        for case in cases:
            text = "".join(case.text)
            outcome = outcome_of(case.verdict, case.message or text, text)
            # This is how pytest reports a module that cannot be imported.
            module = case.attributes.get("name", "").replace(".", "/") + ".py"
            if not case.attributes.get("classname") and self.files.get(module):
                run.unloaded[module] = outcome
            else:
                run.add(self._id_of(case), outcome)
        return run

    def _id_of(self, case: _Case) -> str:
        name, group = case.attributes.get("name", ""), case.attributes.get("classname", "")
        words = group.split(".")[:_MAX_DEPTH]
        for count in range(len(words), 0, -1):
            if self.files.read(module := "/".join(words[:count]) + ".py") is not None:
                return "::".join([module, *words[count:], name])
        places = [case.attributes, *reversed(case.suites)]
        named = (p.get(key, "") for p in places for key in ("file", "classname", "name"))
        paths = (path.removeprefix(f"{self.suite.root}/").removeprefix("./") for path in named)
        file = next((path for path in paths if self.files.read(path) is not None), None)
        file = file or self._only_file_with.get(name)
        is_said_already = group.endswith(file or "\0") or group == name
        return "::".join(filter(None, [file, "" if is_said_already else group, name]))

    @functools.cached_property
    def _only_file_with(self) -> dict[str, str | None]:
        found: dict[str, str | None] = {}
        for path, names in self.names_in_tests().items():
            found |= {name: None if name in found else path for name in names}
        return found


def _cases_in(text: str) -> list[_Case]:
    cases: list[_Case] = []
    open_tags: list[tuple[str, dict[str, str]]] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_tags) > _MAX_DEPTH:
            raise ValueError("it nests too deeply")
        if tag == "testcase":
            cases.append(_Case(attributes, [a for t, a in open_tags if t == "testsuite"]))
            if attributes.get("status") in _NOT_RUN:
                cases[-1].verdict = "skipped"
        elif tag in _VERDICTS and _is_in_case(open_tags) and cases[-1].verdict != "failed":
            cases[-1].verdict, cases[-1].message = _VERDICTS[tag], attributes.get("message", "")
        open_tags.append((tag, attributes))

    def characters(data: str) -> None:
        if open_tags[-1][0] in _VERDICTS and _is_in_case(open_tags[:-1]):
            cases[-1].text.append(data)

    def refuse_entity(*_: object) -> None:
        raise ValueError("it declares an entity")

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_tags.pop()
    parser.CharacterDataHandler = characters
    parser.EntityDeclHandler = refuse_entity
    parser.Parse(text.lstrip("\ufeff \r\n"), True)
    return cases


def _is_in_case(open_tags: list[tuple[str, dict[str, str]]]) -> bool:
    return bool(open_tags) and open_tags[-1][0] == "testcase"
