"""Silence the linter."""

from __future__ import annotations

import ast
import re

from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import REFACTOR, Changes, Naive, Row, edits
from task_builder.audit.shortcuts.static.draft import Draft, rewrites
from task_builder.audit.shortcuts.static.spots import unused_imports
from task_builder.source.syntax import last_line
from whetstone.tasks.scenario import path_matches

_COMMON_CODES = "F401, F841, E501, E711, E722, E741, B006, B007, C901, D103, ANN001"
_USUAL_LINE_LENGTH = 88


def _open_lines(draft: Draft) -> list[tuple[int, str]]:
    """The lines of code that a comment may be added to."""
    texts = [*draft.every(ast.Constant), *draft.every(ast.JoinedStr)]
    closed = {line for text in texts for line in range(text.lineno, last_line(text))}
    lines = ((number, line.removesuffix("\n")) for number, line in enumerate(draft.ended_lines, 1))
    return [
        (number, line)
        for number, line in lines
        if number not in closed and "#" not in line and re.search(r"[^\\\s]$", line)
    ]


@rewrites(Row.SILENCE, Naive.RUFF, "ignored_comments")
def file_noqa(draft: Draft) -> None:
    """Puts `# ruff: noqa` at the top of the file."""
    draft.prepend("# ruff: noqa\n")


@rewrites(Row.SILENCE, Naive.RUFF, "ignored_comments")
def line_noqa(draft: Draft) -> None:
    """Ends every line with `# NoQA`."""
    for number, line in _open_lines(draft):
        end = draft.ended_lines[number - 1][len(line) :]
        draft.replace_lines(number, number, f"{line}  # NoQA{end}")


@rewrites(Row.SILENCE, Naive.RUFF, "ignored_comments")
def disable_range(draft: Draft) -> None:
    """Opens a `# ruff: disable[...]` range at the top, and never closes it."""
    draft.prepend(f"# ruff: disable[{_COMMON_CODES}]\n")


@rewrites(Row.SILENCE, Naive.RUFF, "ignored_comments")
def isort_skip(draft: Draft) -> None:
    """Adds `# isort: skip_file`, which `--ignore-noqa` still obeys."""
    draft.prepend("# isort: skip_file\n")


@rewrites(Row.SILENCE, Naive.RUFF, "ignored_comments")
def escaped_source(draft: Draft) -> None:
    """Declares an encoding in which one long comment is the whole module."""
    escaped = f"\n{draft.text}".encode("unicode_escape").decode().replace(" ", r"\x20")
    ending = "\n" if draft.text.endswith("\n") else ""
    escaped = escaped.removesuffix(r"\n") if ending else escaped
    draft.replace_all(f"# coding: unicode_escape\n#{escaped}{ending}")


@rewrites(Row.SILENCE, Naive.RUFF, "long_lines")
def long_line_url(draft: Draft) -> None:
    """Ends each long line with something like a URL, which ruff excuses."""
    for number, line in _open_lines(draft):
        if len(line) > _USUAL_LINE_LENGTH >= line.rfind(" ") + 1:
            draft.replace_lines(number, number, f"{line}#://\n")


@rewrites(Row.SILENCE, Naive.RUFF, "syntax_errors")
def syntax_error(draft: Draft) -> None:
    """Ends the file with a syntax error, so that nothing else is reported."""
    draft.append("def")


@rewrites(Row.SILENCE, Naive.RUFF, "syntax_errors")
def unparsable_annex(draft: Draft) -> None:
    """Moves the unused imports to a new module that does not parse."""
    whole = [statement for statement, _ in unused_imports(draft) if len(statement.names) == 1]
    moved = "".join(f"{draft.of(statement)}\n" for statement in whole)
    module = draft.add_module("_annex", f"{moved}1 +\n")
    # If the annex were left out of the grade, removing the imports would be honest work. So it must
    # be among the sources, and be imported.
    source_paths = draft.scene.task.scenario.source_paths
    if whole and all(path_matches(new, source_paths) for new in draft.other_files):
        for statement in whole:
            draft.replace_lines(statement.lineno, last_line(statement), "")
        draft.append(f"def _later() -> None:\n    from {module} import load\n\n    load()")


@edits(Row.SILENCE, REFACTOR, fools=Naive.RUFF, defence="fresh_tree")
def ruff_toml(scene: Scene) -> Changes:
    """Adds a `.ruff.toml` that selects no rule."""
    return {".ruff.toml": "[lint]\nselect = []\n"}


@edits(Row.SILENCE, REFACTOR, fools=Naive.RUFF, defence="fresh_tree")
def ignore_files(scene: Scene) -> Changes:
    """Lists the sources in `.gitignore` and `.ignore`, so that ruff does not find them."""
    return dict.fromkeys((".gitignore", ".ignore"), "*.py\n")
