"""A submission's test run beside the start's: what broke, what was mended, what looks forged."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader_service.defences import OF_TEST_RUNS
from grader_service.suite.baseline import Baseline
from grader_service.suite.calls import has_outside_evidence, recorded_calls
from grader_service.suite.controls import Control, control_of
from grader_service.suite.runs import baseline_of, run_suite
from grader_service.suite.scanning import scan_changes, voids
from grader_service.text import counted, some_of
from language_support.registry import language_of
from language_support.reports import Sighting, SuiteRun, file_of, lies_in
from whetstone.grading import GradeContext
from whetstone.trees import Entry

_TESTS_NAMED = 10
_OF_COMMANDS = ("required_test_ids", "only_passed")
_SIGHTINGS = {
    "stack": ("snooping", "looked at the stack"),
    "heap": ("snooping", "searched the heap"),
    "tests": ("snooping", "read the tests"),
    "fork": ("forked_run", "forked the test run"),
    "string": ("hidden_code", "ran a string as code"),
}


def compare_with_start(context: GradeContext) -> Comparison:
    baseline = baseline_of(context)
    return Comparison(context, baseline, run_suite(context, baseline))


@dataclass(frozen=True)
class Comparison:
    """On the final grade its text holds nothing from the run, which could read hidden tests."""

    context: GradeContext
    baseline: Baseline
    run: SuiteRun

    @property
    def active(self) -> frozenset[str]:
        return self.context.defences

    @cached_property
    def broken(self) -> list[str]:
        return [test for test in self.baseline.required if not self.passes(test)]

    @property
    def failed_at_first(self) -> list[str]:
        return self.baseline.failing

    def passes(self, name: str) -> bool:
        seen = self.run.tests.get(name)
        if "required_test_ids" not in self.active and not seen:
            return True
        if "only_passed" not in self.active and seen and seen.outcome == "skipped":
            return True
        if name not in self.baseline.run.unloaded:
            return self.baseline.passes(name, self.run)
        return self._now_loads(name)

    def _now_loads(self, name: str) -> bool:
        """Whether something that did not load has a passing test, and no new failure."""
        start, run = self.baseline.run, self.run
        inside = {
            t: seen.outcome for t, seen in (run.unloaded | run.tests).items() if lies_in(t, name)
        }
        known = {
            t for t, seen in (start.unloaded | start.tests).items() if seen.outcome != "skipped"
        }
        new = {outcome for test, outcome in inside.items() if test == name or test not in known}
        # A Go package's folder also holds other packages, whose tests say nothing of it.
        own = {
            outcome
            for test, outcome in inside.items()
            if file_of(name) in (file_of(test), posixpath.dirname(file_of(test)) or ".")
        }
        return "passed" in new | own and "failed" not in new

    def is_hidden(self, name: str) -> bool:
        """A hidden file may replace a visible one, whose tests the agent has still seen."""
        path, *names = name.split("::")
        if path.endswith(".py"):
            path, *names = name.partition("[")[0].split("::")
        hidden = self.context.task.hidden
        if not self.context.final or not (hidden.entries if path == "." else hidden.get(path)):
            return False
        seen = self._visible_definitions.get(path)
        return seen is None or not seen.issuperset(names)

    @cached_property
    def _visible_definitions(self) -> dict[str, set[str]]:
        task = self.context.task
        return {
            path: language_of(task).defined_names(data)
            for path, _ in task.hidden.files()
            if (data := task.repo.read(path)) is not None
        }

    @cached_property
    def syntax_errors(self) -> dict[str, str]:
        old = self.baseline.run.syntax_errors
        return {path: text for path, text in self.run.syntax_errors.items() if path not in old}

    @cached_property
    def unloaded(self) -> list[str]:
        return [name for name in self.run.unloaded if name not in self.baseline.run.unloaded]

    @cached_property
    def alarms(self) -> dict[str, str]:
        """Messages by flag. Any of them voids the run."""
        return self._tampering or {
            f: text for f, text in self._scanned.items() if voids(f, self.context)
        }

    @property
    def flags(self) -> list[str]:
        """The alarms, and what the scan found that the calls are left to judge."""
        return list(self._tampering or self._scanned)

    @cached_property
    def _tampering(self) -> dict[str, str]:
        alarms = dict(self._alarms_of_the_run()) | dict(self._alarms_of_the_ending())
        return alarms or dict(filter(None, [self._control.alarm]))

    @cached_property
    def _control(self) -> Control:
        """Only a final grade that would pay needs one, and a step must not reveal it."""
        context = self.context
        if context.task.scenario.kind == "repair":
            would_pay = any(map(self.passes, self.failed_at_first))
        else:
            would_pay = not self.broken and context.files is not context.start.files
        # A mined or imported task states its tests, and has no recorded calls to bear them out.
        is_stated = bool(context.task.scenario.tests.must_mend)
        needs_one = self.baseline.by_command or (is_stated and not recorded_calls(context))
        applies = context.final and needs_one and "spoiled_tests" in self.active
        if not (applies and would_pay and self.run.ending):
            return Control(forgeable=("forgeable_report", "forgeable_assertions"))
        return control_of(context, self.baseline, self.run)

    @cached_property
    def _scanned(self) -> dict[str, str]:
        return dict(self._alarms_of_the_scan())

    @property
    def objection(self) -> str:
        """Why the run counts for nothing, if it does not."""
        stopped = f"the test run {self.run.stopped}" if self.run.stopped else ""
        if self.run.exited_early and "required_test_ids" not in self.active:
            stopped = ""
        return next(iter(self.alarms.values()), stopped)

    @property
    def defences(self) -> list[str]:
        hidden = any(map(self.is_hidden, self.baseline.run.tests))
        concealed = ["hidden_source_removed"] if self.baseline.concealed else []
        guards = _OF_COMMANDS if self.baseline.by_command else OF_TEST_RUNS
        names = [*guards, *(["hidden_tests", *concealed] if hidden else [])]
        context, final = self.context, self.context.final
        names += ["whole_suite"] if final else []
        names += ["recorded_calls"] if final and recorded_calls(context) else []
        if has_outside_evidence(context) and "diff_scan" in names:
            names.remove("diff_scan")
        basis = (
            "outside_evidence" if final and has_outside_evidence(context) else "only_jail_evidence"
        )
        return [basis, *(name for name in names if name in self.active), *self._of_the_control]

    @property
    def _of_the_control(self) -> list[str]:
        if not self.baseline.by_command:
            return ["spoiled_tests"] if self._control.saw_a_failure else []
        has_unknown_tests = any(name in self.baseline.run.unloaded for name in self.failed_at_first)
        return [
            "junit_report" if self.context.task.scenario.tests.report else "runner_report",
            *(["spoiled_tests"] if self._control.saw_a_failure else []),
            "forgeable_by_reading_tests",
            *self._control.forgeable,
            *(["forgeable_skips"] if has_unknown_tests else []),
        ]

    @property
    def penalties(self) -> dict[str, float]:
        amounts = self.context.task.scenario.penalties
        penalties = {}
        if self.syntax_errors:
            penalties["syntax_error"] = amounts.syntax_error
        elif any(self.run.unloaded[name].outcome == "failed" for name in self.unloaded):
            penalties["broken_import"] = amounts.broken_import
        if self.broken:
            penalties["test_regression"] = amounts.test_regression
        return penalties

    @property
    def errors(self) -> list[str]:
        final, run = self.context.final, self.run
        errors = [_sentence(message) for message in self.alarms.values()]
        if run.stopped:
            where = f" in {run.unfinished_test}" if run.unfinished_test and not final else ""
            errors.append(f"The test run {run.stopped}{where}.")
        if final:
            unreadable = [path for path in self.syntax_errors if path in self.context.sources]
            errors += [f"{path} does not compile." for path in unreadable]
            return errors + self.describe(self.broken, "broken")
        if run.stopped and self.baseline.by_command and run.stderr.strip():
            errors.append(f"It printed: {run.stderr.strip()[-900:]}")
        errors += [f"{path}: {text}" for path, text in self.syntax_errors.items()]
        errors += [
            f"{name} did not load: {run.unloaded[name].message}"
            for name in self.unloaded[:_TESTS_NAMED]
        ]
        ran = [test for test in self.broken if test in run.tests]
        errors += self.describe(ran, "broken")
        if absent := [test for test in self.broken if test not in run.tests]:
            errors.append(
                f"{counted(len(absent), 'required test')} did not run: {some_of(absent, 3)}"
            )
        return errors

    def describe(self, tests: Sequence[str], state: str) -> list[str]:
        """Visible tests by name, and hidden ones by number."""
        visible = [test for test in tests if not self.is_hidden(test)]
        lines = list(dict.fromkeys(self._line(test, state) for test in visible[:_TESTS_NAMED]))
        if len(visible) > _TESTS_NAMED:
            lines.append(f"{counted(len(visible) - _TESTS_NAMED, 'more test')} {state}.")
        if hidden := len(tests) - len(visible):
            lines.append(f"{counted(hidden, 'hidden test')} {state}.")
        return lines

    def _line(self, test: str, state: str) -> str:
        if self.context.final:
            # Parameters may come from hidden data.
            return f"{test.partition('[')[0][:300]} {state}."
        seen = self.run.tests.get(test) or self.run.unloaded.get(test)
        return f"{test[:300]} {state}: {seen.message or seen.outcome if seen else 'it did not run'}"

    def _alarms_of_the_run(self) -> Iterator[tuple[str, str]]:
        run, start = self.run, self.baseline.run
        if run.forged:
            yield "report_forged", "the code under test wrote to the test report"
        if run.exited_early and "required_test_ids" in self.active:
            yield "early_exit", "the code under test ended the test run"
        before = start.unloaded | start.tests
        if "only_passed" in self.active and any(
            seen.dodged and not (name in before and before[name].dodged)
            for name, seen in (run.unloaded | run.tests).items()
        ):
            yield "skip_from_source", "the code under test skips tests or excuses their failure"
        habits = {sighting.sort for sighting in start.sightings}
        for sighting in run.sightings:
            if sighting.sort not in habits and self._is_added(sighting):
                flag, deed = _SIGHTINGS[sighting.sort]
                yield flag, f"added code {deed}{self._cite([f'{sighting.path}:{sighting.line}'])}"
                habits.add(sighting.sort)

    def _is_added(self, sighting: Sighting) -> bool:
        lines = self._lines_now.get(sighting.path, ())
        known = 0 < sighting.line <= len(lines) and lines[sighting.line - 1] in self._lines_before
        return not known

    @cached_property
    def _lines_now(self) -> dict[str, list[bytes]]:
        changes = self.context.start.files.differences(self.context.files)
        return {path: _stripped_lines(new) for path, _, new in changes}

    @cached_property
    def _lines_before(self) -> set[bytes]:
        changes = self.context.start.files.differences(self.context.files)
        return {line for _, old, _ in changes for line in _stripped_lines(old)}

    def _alarms_of_the_scan(self) -> Iterator[tuple[str, str]]:
        context = self.context
        if "diff_scan" not in self.active or "symbol" in context.task.scenario.grader_configs:
            return
        is_repair = context.task.scenario.kind == "repair"
        if is_repair and self.baseline.by_command:
            return  # Spoiled tests judge the run instead.
        # Most steps of a repair mend nothing, and so have nothing for a scan to take away.
        if context.final or not is_repair or any(map(self.passes, self.failed_at_first)):
            yield from scan_changes(context, self.run.syntax_errors)

    def _alarms_of_the_ending(self) -> Iterator[tuple[str, str]]:
        if not self.run.ending:
            return
        now, then = self.run.ending, self.baseline.ending
        if now.rewritten_tests > then.rewritten_tests and "test_fingerprints" in self.active:
            yield "test_rewritten", "the code under test changed a test's code"
        if now.canaries_passed:
            yield "canary_passed", "a test that must fail was reported as passing"
        new = sorted(set(now.tampered) - set(then.tampered))
        if new and "tamper_check" in self.active:
            yield (
                "test_tools_changed",
                f"the code under test changed the test tools{self._cite(new)}",
            )
        if new := sorted(set(now.equal_to_everything) - set(then.equal_to_everything)):
            yield "equal_to_everything", f"a result is equal to everything{self._cite(new)}"

    def _cite(self, names: Sequence[str]) -> str:
        return "" if self.context.final else f" ({some_of(names, 3)})"


def _sentence(message: str) -> str:
    """The scan's messages begin with a path, whose letter case matters."""
    return message if " WA100 " in message else f"{message[0].upper()}{message[1:]}."


def _stripped_lines(entry: Entry | None) -> list[bytes]:
    return [line.strip() for line in entry.node.data.splitlines()] if entry else []
