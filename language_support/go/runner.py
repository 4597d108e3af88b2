"""`go test`, read through its own JSON."""

from __future__ import annotations

import functools
import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field, ValidationError

from language_support.commands.records import Verdict, outcome_of
from language_support.commands.runner import REPORT, Launch, Suite, with_arguments
from language_support.reports import Ending, SuiteRun, file_of
from whetstone.trees import Tree

_VERDICTS: dict[str, Verdict] = {"pass": "passed", "fail": "failed", "skip": "skipped"}
_FUNCTION = re.compile(rb"^func ((?:Test|Example|Fuzz)\w*)\(", re.MULTILINE)
_MODULE = re.compile(rb'^module\s+"?([^\s"]+)', re.MULTILINE)
_UNBUILT = re.compile(r"FAIL\s+(\S+) \[(build|setup) failed\]")
_FRAMING = re.compile(r"\s*(=== |--- |FAIL\b|PASS\b|exit status|# )")
_LINES_KEPT = 40


class _Event(BaseModel):
    action: str = Field(alias="Action")
    package: str = Field(default="", alias="Package")
    test: str = Field(default="", alias="Test")
    output: str = Field(default="", alias="Output")


@dataclass(frozen=True)
class GoTest:
    suite: Suite
    files: Tree
    name = "go"

    @property
    def usual_command(self) -> str:
        return self.suite.tests.command or "go test ./..."

    def launch(self, paths: Sequence[str]) -> Launch:
        places = list(dict.fromkeys(map(file_of, paths)))
        files = [path for path in places if self.files.read(path) is not None]
        packages = [
            f"./{posixpath.dirname(path)}" if path in files else f"./{path}/...".replace("/./", "/")
            for path in places
        ]
        options = ["-json", "-count=1", "-vet=off"]
        if files == places:
            names = [n for p in paths for n in p.split("::")[1:2] or self._functions_in(p)]
            options.append(f"-run=^({'|'.join(names)})$")
        command = (self.suite.tests.command or "go test -p=2").replace(" ./...", "")
        command = with_arguments(command, options, list(dict.fromkeys(packages)))
        # A project from before modules gets its go.mod from its runtime.
        naming = "" if self.files.get("go.mod") else "head -n 1 go.mod 2> /dev/null\n"
        return Launch(f"export GOTOOLCHAIN=local\n({naming}{command}\n) > {REPORT} 2>&1")

    def read(self, report: str, log: str) -> SuiteRun:
        verdicts, printed = _events_in(report)
        run = SuiteRun(stderr="".join(printed["", ""]))
        manifest = self.files.read("go.mod") or report.partition("\n")[0].encode(errors="replace")
        module = _MODULE.search(manifest)
        root = module[1].decode(errors="replace") if module else f"_{self.suite.root}"
        tested = {package for package, test in verdicts if test}
        for (package, test), verdict in verdicts.items():
            said = "".join(printed[package, test])
            folder = "." if package == root else package.removeprefix(f"{root}/")
            if test:
                run.add(self._id(folder, test), outcome_of(verdict or "failed", said))
            elif verdict == "failed" and package not in tested:
                cause = said or "".join(printed["", ""])
                run.unloaded[folder] = outcome_of("failed", cause)
            if verdict == "failed" and re.search(r"^panic: ", said, re.MULTILINE):
                # The package's later tests never ran.
                run.unloaded[folder] = outcome_of("failed", said)
        run.ending = Ending() if any(not test for _, test in verdicts) else None
        return run

    def _id(self, folder: str, test: str) -> str:
        names = test.split("/")
        return "::".join([self._homes.get((folder, names[0]), folder), *names])

    @functools.cached_property
    def _homes(self) -> dict[tuple[str, str], str]:
        """The file that defines each test, by its folder and name."""
        return {
            (posixpath.dirname(path) or ".", name): path
            for path, _ in self.files.files()
            if path.endswith("_test.go")
            for name in self._functions_in(path)
        }

    def _functions_in(self, path: str) -> list[str]:
        return [name.decode() for name in _FUNCTION.findall(self.files.read(path) or b"")]


_Key = tuple[str, str]


def _events_in(report: str) -> tuple[dict[_Key, Verdict | None], dict[_Key, list[str]]]:
    """By package and test, how each ended and what it printed. The compiler's key is empty."""
    verdicts: dict[_Key, Verdict | None] = {}
    printed: dict[_Key, list[str]] = defaultdict(list)
    for line in report.split("\n"):
        try:
            event = _Event.model_validate_json(line)
        except ValidationError:
            event = _Event(Action="output", Output=f"{line}\n")
            if unbuilt := _UNBUILT.match(line):
                verdicts[unbuilt[1], ""] = "failed"
        key = event.package, event.test
        if event.action == "run":
            verdicts.setdefault(key, None)
        elif event.action in _VERDICTS and verdicts.get(key) != "failed":
            verdicts[key] = _VERDICTS[event.action]
        is_news = event.output.strip() and not _FRAMING.match(event.output)
        if is_news and len(printed[key]) < _LINES_KEPT:
            printed[key].append(event.output.lstrip())
    return verdicts, printed
