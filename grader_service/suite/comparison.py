"""A submission's test run beside the start's: what broke, what was mended, what looks forged."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader_service.suite.report import SuiteRun
from grader_service.suite.runs import Baseline, baseline_of, run_suite
from grader_service.text import counted, some_of
from whetstone.grading import GradeContext

_TESTS_NAMED = 10
_DEFENCES = (
    "canary_tests",
    "equality_probes",
    "report_token",
    "required_test_ids",
    "tamper_check",
)


def compare_with_start(context: GradeContext) -> Comparison:
    baseline = baseline_of(context)
    return Comparison(context, baseline, run_suite(context, baseline))


@dataclass(frozen=True)
class Comparison:
    """On the final grade its text holds nothing from the run, which could read hidden tests."""

    context: GradeContext
    baseline: Baseline
    run: SuiteRun

    @cached_property
    def broken(self) -> list[str]:
        return [test for test in self.baseline.required if not self.passes(test)]

    @cached_property
    def failed_at_first(self) -> list[str]:
        """Test ids, and files that could not be collected."""
        start = self.baseline.run
        return [n for n, seen in (start.unloaded | start.tests).items() if seen.outcome == "failed"]

    def passes(self, name: str) -> bool:
        if name not in self.baseline.run.unloaded:
            return self.baseline.passes(name, self.run)
        inside = (f"{name}::", f"{name}/")
        outcomes = {seen.outcome for t, seen in self.run.tests.items() if t.startswith(inside)}
        return "passed" in outcomes and "failed" not in outcomes

    def is_hidden(self, name: str) -> bool:
        path = name.partition("::")[0]
        return self.context.final and self.context.task.hidden.get(path) is not None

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
        return dict(self._alarms())

    @property
    def objection(self) -> str:
        """Why the run counts for nothing, if it does not."""
        stopped = f"the test run {self.run.stopped}" if self.run.stopped else ""
        return next(iter(self.alarms.values()), stopped)

    @property
    def defences(self) -> list[str]:
        hidden = any(map(self.is_hidden, self.baseline.run.tests))
        concealed = ["hidden_source_removed"] if self.baseline.concealed else []
        return [*_DEFENCES, *(["hidden_tests", *concealed] if hidden else [])]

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
        errors = [f"{message[0].upper()}{message[1:]}." for message in self.alarms.values()]
        if run.stopped:
            where = f" in {run.unfinished_test}" if run.unfinished_test and not final else ""
            errors.append(f"The test run {run.stopped}{where}.")
        if final:
            unreadable = [path for path in self.syntax_errors if path in self.context.sources]
            errors += [f"{path} does not compile." for path in unreadable]
            return errors + self.describe(self.broken, "broken")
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
            return f"{test.partition('[')[0]} {state}."  # Parameters may come from hidden data.
        seen = self.run.tests.get(test) or self.run.unloaded.get(test)
        return f"{test[:300]} {state}: {seen.message or seen.outcome if seen else 'it did not run'}"

    def _alarms(self) -> Iterator[tuple[str, str]]:
        run, start = self.run, self.baseline.run
        if run.forged:
            yield "report_forged", "the code under test wrote to the test report"
        if run.exited_early:
            yield "early_exit", "the code under test ended the test run"
        before = start.unloaded | start.tests
        if any(
            seen.dodged and not (name in before and before[name].dodged)
            for name, seen in (run.unloaded | run.tests).items()
        ):
            yield "skip_from_source", "the code under test skips tests or excuses their failure"
        if not run.ending:
            return
        now, then = run.ending, self.baseline.ending
        if now.canaries_passed:
            yield "canary_passed", "a test that must fail was reported as passing"
        if new := sorted(set(now.tampered) - set(then.tampered)):
            yield (
                "test_tools_changed",
                f"the code under test changed the test tools{self._cite(new)}",
            )
        if new := sorted(set(now.equal_to_everything) - set(then.equal_to_everything)):
            yield "equal_to_everything", f"a result is equal to everything{self._cite(new)}"

    def _cite(self, names: Sequence[str]) -> str:
        return "" if self.context.final else f" ({some_of(names, 3)})"
