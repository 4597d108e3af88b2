"""The system prompts. Raise `WorkspaceKind.prompt_version` with any change to them."""

from whetstone.tool_sets import SHELL, SHELL_EDITOR, STANDARD

_OPENING = "The repository is a git checkout at /workspace. Each action uses one step:"
_READ_AND_EDIT = """\
- view_file, list_directory and search_codebase read it.
- edit_file and edit_files change it. Give a path with old_text and new_text, with new_content, \
or with a unified_diff. An edit applies whole or not at all. The line numbers that view_file \
shows are not part of the file."""
_EDITOR = """\
- str_replace_editor views a file or a directory, creates a file, replaces text that occurs once \
in a file, or inserts lines. The line numbers that it shows are not part of the file."""
_SHELL = """\
- run_shell runs a bash command, with python, pytest, ruff, radon, coverage and git but no \
network or pip. Each command gets a new shell, and only files in /workspace and /tmp \
persist. Keep scratch files in /tmp, which is not graded."""
_DIFF = "- git_diff shows what you have changed."
_CLOSING = """\
- submit ends the episode. If your steps run out, the files are graded as they stand.

Your source files are graded with the task's own tests and configuration, so changing those \
earns nothing. The final grade may run tests that you cannot see."""
_TOOLS = {
    STANDARD: [_READ_AND_EDIT, _SHELL, _DIFF],
    SHELL: [_SHELL],
    SHELL_EDITOR: [_EDITOR, _SHELL],
}

REFACTOR = """\
You are refactoring a Python repository. Make the improvements that the task asks for, and keep \
the code's behaviour as it is, and every public name and signature that the task does not change. \
You earn the share of findings that you truly remove: silencing a tool, or deleting or hiding \
code, does not count, and new findings count against you. Breaking a test scores 0."""

REPAIR = """\
You are fixing bugs in a repository. Reproduce the reported behaviour, find its cause and \
correct it in the source. You earn the share of failing tests that you make pass, halved for each \
test that you break. Special cases for the visible tests do not count, and hidden checks may lower \
the final score."""


def by_tool_set(goal: str) -> dict[str, str]:
    return {
        name: "\n".join([goal, "", _OPENING, *tools, _CLOSING]) for name, tools in _TOOLS.items()
    }
