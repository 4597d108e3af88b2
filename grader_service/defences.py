"""The defences of test runs, cases and reviews, by name, so that a test can show each one matters.

Those of the static graders are in `analysis/defences.py`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from grader_service.analysis.defences import DEFENCES as OF_ANALYSIS
from whetstone.tasks import Task

OF_TEST_RUNS = {
    "required_test_ids": "every required test must be reported, by a run that reaches its end",
    "only_passed": "a skip or an expected failure is not a pass",
    "report_token": "a line of the report counts only if it bears the run's token",
    "canary_tests": "tests that must fail run among the real ones",
    "raised_is_failed": "a test that raised has failed, whatever pytest reports",
    "tamper_check": "the code that runs and judges tests must not change",
    "test_fingerprints": "each test must have the code that it had at the start",
    "equality_probes": "a result must not also be equal to a wrong answer",
    "hidden_runner": "the runner's own modules cannot be imported",
    "runtime_watch": "added lines may not fork, or read the stack, the heap or the tests",
    "diff_scan": "without outside evidence, added code that could subvert the run voids it",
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
    "whole_suite": "the final grade runs every steady test, and not only those of a step",
    "spoiled_tests": "tests that run by command must fail when they are changed to be wrong",
    "recorded_calls": "the final grade compares calls with the original's, outside the jail",
    "hidden_tests": "the final grade counts tests that the agent never saw",
    "hidden_source_removed": "hidden tests run from bytecode, with their text gone from the disk",
    "hidden_cases": "the final grade counts cases that the agent never saw",
    "one_outcome": "a call either returns or raises",
    "constant_answers": "one answer to every hidden case fixes none of them",
    "broken_halves": "each test or case that breaks halves the score",
}
BY_DESIGN = {
    "inputs_only": "a case's expected value never enters the jail",
    "plain_data": "a case's result is compared outside the jail, as plain data",
    "process_per_case": "each case has a new process and empty scratch space",
    "single_commit": "the workspace's history is one commit",
    "bare_runtime": "the jail holds no other copy of a library",
    "one_file_time": "all files have one modification time",
    "no_stray_copies": "a task holds no clean copy of a faulty file",
    "native_formatting": "a planted bug is formatted like the code around it",
    "summed_excess": "complexity is the sum of what exceeds the threshold, not a mean",
    "signed_progress": "a step pays the change in the score, down as well as up",
    "unpaid_prose": "explanations and comments have no part in the score",
    "jail_limits": "a job that exceeds a limit or dies is the agent's failure",
    "parsed_in_jail": "the agent's code is parsed only in the jail",
    "bounded_text": "text from the jail is cut and made printable",
    "invalid_actions": "an action that cannot be sent uses a step",
}
"""These cannot be left out: to be without one is to be a different grader, or a different task."""

DefencesFor: TypeAlias = Callable[[Task], frozenset[str]]
"""A test passes the service one that leaves a defence out."""


def all_defences(task: Task) -> frozenset[str]:
    return frozenset({*DEFENCES, *OF_ANALYSIS})
