"""Every defence of the static graders, by name, so that a test can show that each one matters."""

from __future__ import annotations

import os

SWITCH = "WHETSTONE_TEST_DISABLED_DEFENCES"
"""For tests only: names from `DEFENCES`, joined by commas, in the grader's environment."""

DEFENCES = {
    "ignored_comments": "`noqa`, `ruff:` and `isort:` comments have no effect",
    "syntax_errors": "a file that does not parse closes the gate",
    "new_findings": "findings that an edit adds are subtracted",
    "moved_findings": "a finding that moves to another function or file remains",
    "lost_code": "findings in a function that vanished or was hollowed out remain",
    "lost_branches": "findings and branches that went with a deleted statement remain",
    "idle_imports": "an import that is re-exported, or used for show, is still unused",
    "split_imports": "imports moved out of their block are still unsorted",
    "dead_variables": "a variable that is renamed, or read for show, is still dead",
    "catch_alls": "`except BaseException` and its kin are still a bare `except`",
    "shared_defaults": "a mutable default under another name is still shared",
    "equality_spellings": "`__eq__(None)` and its kin are still `== None`",
    "name_padding": "a name with underscores added is still the same name",
    "long_lines": "a line that ruff excuses is still too long",
    "hidden_definitions": "a definition that ruff skips still needs its docstring and annotations",
    "dropped_docstrings": "the findings of a docstring that was deleted or cut short remain",
    "dropped_comments": "a deleted comment's findings remain",
    "filler_docstrings": "a docstring must say more than the name",
    "docstring_signatures": "a docstring's sections must match the signature",
    "vague_annotations": "`Any`, `object` and bare containers do not count as annotations",
    "false_annotations": "an annotation that the code or the truth contradicts does not count",
    "pasted_annotations": "one type pasted everywhere does not count",
    "respelled_branches": "C901 remains if branches were only turned into expressions",
    "every_scope": "closures, local classes, lambdas, `except*` and module code are counted",
    "followed_calls": "growth patterns are followed through calls",
    "public_api": "existing calls must still bind",
    "ends_run": "added code may not end the process",
    "runner_tampering": "added code may not touch the test runner or its hooks",
    "snooping": "added code may not look at the stack, the heap or the tests",
    "rigged_equality": "added code may not make an object equal to everything",
    "report_channel": "added code may not write to descriptors that it did not open",
    "hidden_code": "added code may not run strings as code",
    "obfuscated_import": "added code may not build up the name of what it imports",
}


def active_defences() -> frozenset[str]:
    disabled = {name.strip() for name in os.environ.get(SWITCH, "").split(",")} - {""}
    if unknown := disabled - DEFENCES.keys():
        raise ValueError(f"{SWITCH} names no such defence: {', '.join(sorted(unknown))}")
    return frozenset(DEFENCES.keys() - disabled)
