"""jest, vitest, mocha and `node --test`."""

from __future__ import annotations

import functools
import json
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from language_support.commands.records import Verdict, outcome_of, read_records
from language_support.commands.runner import KIT, REPORT, Launch, Runner, Suite, with_arguments
from language_support.javascript import files as roles
from language_support.javascript.scripts import Script, script_in, scripts_of
from language_support.reports import Ending, SuiteRun, file_of, lies_in
from whetstone.grading import ToolError
from whetstone.trees import Tree

_VERDICTS: dict[str, Verdict] = {"passed": "passed", "failed": "failed"}
# A worker for each of a large host's cores would use up the job's memory.
_ONE_VITEST_WORKER = (
    "export VITEST_MAX_WORKERS=1 VITEST_MAX_THREADS=1 VITEST_MIN_THREADS=1"
    " VITEST_MAX_FORKS=1 VITEST_MIN_FORKS=1\n"
)
_JEST_WORKERS = re.compile(r"--maxWorkers(=\S+| \S+)|-w[= ]\S+")
_NODE_FLAGS_WITH_A_VALUE = frozenset(
    {"--import", "--require", "-r", "--loader", "--experimental-loader", "--env-file", "-C"}
)


def runner(suite: Suite, files: Tree) -> Runner:
    wanted = suite.tests.runner
    named = filter(None, [script_in(suite.tests.command)])
    script = next((s for s in (*named, *scripts_of(files)) if wanted in (None, s.runner)), None)
    if not script and not wanted and _uses_node_test(files):
        wanted = "node"
    script = script or Script(wanted or "", (wanted or "",))
    if script.runner not in _RUNNERS:
        raise ToolError(
            "tests: package.json names none of jest, vitest, mocha and `node --test`."
            " Give `command` and `report`"
        )
    return _RUNNERS[script.runner](suite, files, script)


def _uses_node_test(files: Tree) -> bool:
    return any(roles.is_test(path) and b"node:test" in e.node.data for path, e in files.files())


@functools.cache
def _reporter(name: str) -> str:
    return (Path(__file__).with_name("inside") / name).read_text(encoding="utf-8")


@dataclass(frozen=True)
class _Scripted:
    suite: Suite
    files: Tree
    script: Script

    @property
    def name(self) -> str:
        return self.script.runner

    @property
    def usual_command(self) -> str:
        return self.suite.tests.command or self._line("npx")

    def launch(self, paths: Sequence[str]) -> Launch:
        raise NotImplementedError

    def read(self, report: str, log: str) -> SuiteRun:
        return read_records(report)

    @property
    def _command(self) -> str:
        return self.suite.tests.command or self._line()

    def _line(self, *finder: str) -> str:
        program = self.script.program
        mode = {"vitest": ["run"], "node": ["--test"]}.get(self.name, [])
        words = [*(() if program[0] == "node" else finder), *program, *mode, *self.script.options]
        return shlex.join(
            ["env", *self.script.variables, *words] if self.script.variables else words
        )


def _narrowed(paths: Sequence[str]) -> list[str]:
    """Nothing, if the runner is to find all the tests by itself."""
    return [] if "." in paths else list(dict.fromkeys(map(file_of, paths)))


class _JestTest(BaseModel):
    groups: list[str] = Field(default=[], alias="ancestorTitles")
    title: str
    status: str
    failures: list[str | None] | None = Field(default=None, alias="failureMessages")


class _JestFile(BaseModel):
    name: str
    status: str = ""
    message: str = ""
    tests: list[_JestTest] = Field(alias="assertionResults")


class _JestReport(BaseModel):
    files: list[_JestFile] = Field(alias="testResults")


class _Jest(_Scripted):
    def launch(self, paths: Sequence[str]) -> Launch:
        options = ["--ci", "--json", f"--outputFile={REPORT}", "--coverage=false", "--bail=0"]
        options += ["--watchman=false", "--passWithNoTests", "--forceExit", "--runInBand"]
        patterns = [f"^{re.escape(f'{self.suite.root}/{p}')}(/|$)" for p in _narrowed(paths)]
        command = re.sub(r" --(ci|bail(=\d+)?|runInBand|forceExit)\b", "", self._command)
        command = _JEST_WORKERS.sub("", command)
        return Launch("export CI=true\n" + with_arguments(command, options, patterns))

    def read(self, report: str, log: str) -> SuiteRun:
        try:
            # A test's title may hold a lone surrogate, which only this reader accepts.
            text = json.dumps(json.loads(report), ensure_ascii=False).encode(errors="replace")
            files = _JestReport.model_validate_json(text).files
        except (ValueError, RecursionError, ValidationError):
            return SuiteRun()
        run = SuiteRun(ending=Ending())
        for file in sorted(files, key=lambda file: file.name):
            path = file.name.removeprefix(f"{self.suite.root}/")
            for test in file.tests:
                message = "\n".join(filter(None, test.failures or ()))
                outcome = outcome_of(_VERDICTS.get(test.status, "skipped"), message)
                run.add("::".join([path, *filter(None, test.groups), test.title]), outcome)
            if file.status == "failed" and all(test.status != "failed" for test in file.tests):
                message = file.message.replace("● Test suite failed to run", "")
                run.unloaded[path] = outcome_of("failed", message)
        return run


class _Vitest(_Jest):
    """Its JSON report has the form of jest's."""

    def launch(self, paths: Sequence[str]) -> Launch:
        options = ["--reporter=json", f"--outputFile={REPORT}", "--coverage.enabled=false"]
        command = with_arguments(self._command, [*options, "--passWithNoTests"], [])
        command = f"{command} {shlex.join(_narrowed(paths))}"
        return Launch(f"export CI=true\n{_ONE_VITEST_WORKER}{command}")


class _Mocha(_Scripted):
    def launch(self, paths: Sequence[str]) -> Launch:
        # Mocha's own folder is left to the project's options, which may take only a part of it.
        named = [path for path in _narrowed(paths) if path != "test"]
        # Before version 4 it exits unasked, and may refuse the option.
        version = self.suite.runtime.versions.get("mocha", "") if self.suite.runtime else ""
        options = ["--require", f"{KIT}/mocha.cjs"]
        options += [] if re.match(r"[0-3]\.", version) else ["--exit"]
        return Launch(
            with_arguments(self._command, options, named),
            {"mocha.cjs": _reporter("mocha.cjs"), "paths.json": json.dumps([*map(file_of, paths)])},
        )


class _Node(_Scripted):
    def launch(self, paths: Sequence[str]) -> Launch:
        wanted = _narrowed(paths)
        # Releases of Node differ on what a folder means, so they are given files.
        named = [
            path
            for path, entry in self.files.files()
            if any(lies_in(path, one) for one in wanted)
            and (path in wanted or (roles.is_code(path) and b"node:test" in entry.node.data))
        ]
        reporter = f"--test-reporter={KIT}/node.mjs --test-reporter-destination={REPORT}"
        command = self.suite.tests.command or self._bare(keep_paths=not named)
        command = re.sub(r" --test-reporter(-destination)?[= ]\S+", "", command)
        command = re.sub(r" --test(?!\S)", f" --test {reporter}", command, count=1)
        return Launch(with_arguments(command, (), named), {"node.mjs": _reporter("node.mjs")})

    def _bare(self, *, keep_paths: bool) -> str:
        script, words = self.script, []
        for before, word in zip(("", *script.options), script.options, strict=False):
            is_value = before in _NODE_FLAGS_WITH_A_VALUE or before.startswith("--test-reporter")
            if word.startswith("-") or (is_value and "=" not in before):
                words.append(shlex.quote(word))
            elif keep_paths:  # Older releases leave globs to the shell.
                words.append("*".join(shlex.quote(p) if p else "" for p in word.split("*")))
        start = shlex.join(["env", *script.variables, *script.program, "--test"])
        return f"shopt -s globstar; {start} {' '.join(words)}"


_RUNNERS: dict[str, type[_Scripted]] = {
    "jest": _Jest,
    "vitest": _Vitest,
    "mocha": _Mocha,
    "node": _Node,
}
