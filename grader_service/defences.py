"""The defences of test runs, cases and reviews, by name, so that a test can show each one matters.

Those of the static graders are in `analysis/defences.py`.
"""

from __future__ import annotations

import os

from whetstone.tasks import Task

SWITCH = "WHETSTONE_TEST_TASKS_MAY_DISABLE_DEFENCES"
"""For tests only. With this set in the grader's environment, `OPTION` is obeyed."""
OPTION = "disabled_defences"
"""A list of names, among the options of any of a task's graders."""

OF_TEST_RUNS = {
    "required_test_ids": "every required test must be reported, by a run that reaches its end",
    "only_passed": "a skip or an expected failure is not a pass",
    "report_token": "a line of the report counts only if it bears the run's token",
    "canary_tests": "tests that must fail run among the real ones",
    "tamper_check": "the code that runs and judges tests must not change",
    "test_fingerprints": "each test must have the code that it had at the start",
    "equality_probes": "a result must not also be equal to a wrong answer",
    "hidden_runner": "the runner's own modules cannot be imported",
    "runtime_watch": "added lines may not fork, or read the stack, the heap or the tests",
    "diff_scan": "added code that could subvert the run voids it, whether or not it is reached",
}
OF_REVIEWS = {
    "one_to_one_matching": "a finding is paid once",
    "false_flag_cost": "a flag that matches no finding lowers the score",
    "backed_verdicts": "verdicts and routing count only in proportion to findings",
    "true_severity": "a finding weighs what the truth says, whatever the flag claims",
    "one_role": "only the last reviewer named counts",
}
DEFENCES = {
    **OF_TEST_RUNS,
    **OF_REVIEWS,
    "fresh_tree": "only the agent's regular source files are laid over the task's own",
    "hidden_tests": "the final grade counts tests that the agent never saw",
    "hidden_source_removed": "hidden tests run from bytecode, with their text gone from the disk",
    "hidden_cases": "the final grade counts cases that the agent never saw",
    "constant_answers": "one answer to every hidden case fixes none of them",
    "broken_halves": "each test or case that breaks halves the score",
}


def active_defences(task: Task) -> frozenset[str]:
    disabled: set[str] = set()
    for config in task.scenario.graders.values() if os.environ.get(SWITCH) else ():
        if isinstance(names := config.options.get(OPTION), list):
            disabled.update(map(str, names))
    if unknown := disabled - DEFENCES.keys():
        raise ValueError(f"{OPTION} names no such defence: {', '.join(sorted(unknown))}")
    return frozenset(DEFENCES.keys() - disabled)
