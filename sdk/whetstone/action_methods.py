"""A typed method for every action, shared by the sync and async episodes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

from whetstone.actions import ActionLike
from whetstone.v1.actions_pb2 import Patch

Reply = TypeVar("Reply")


class ActionMethods(ABC, Generic[Reply]):
    """Arguments often come straight from a model, so a bad one uses a step and never raises."""

    @abstractmethod
    def step(self, action: ActionLike) -> Reply: ...

    def _act(self, action_type: str, **params: object) -> Reply:
        return self.step({"action_type": action_type, "params": params})

    def view_file(
        self, path: str, line_start: int | None = None, line_end: int | None = None
    ) -> Reply:
        """Shows a file, or a range of its lines."""
        return self._act("view_file", path=path, line_start=line_start, line_end=line_end)

    def list_directory(
        self, path: str = ".", recursive: bool = False, max_depth: int | None = None
    ) -> Reply:
        """Lists a directory."""
        return self._act("list_directory", path=path, recursive=recursive, max_depth=max_depth)

    def search_codebase(
        self,
        query: str,
        file_glob: str | None = None,
        case_insensitive: bool = False,
        context_lines: int | None = None,
        max_results: int | None = None,
    ) -> Reply:
        """Searches files, line by line, with a regular expression."""
        return self._act(
            "search_codebase",
            query=query,
            file_glob=file_glob,
            case_insensitive=case_insensitive,
            context_lines=context_lines,
            max_results=max_results,
        )

    def git_diff(
        self, paths: list[str] | tuple[str, ...] | None = None, stat_only: bool = False
    ) -> Reply:
        """Shows what has changed since the task began."""
        return self._act("git_diff", paths=paths, stat_only=stat_only)

    def edit_file(
        self,
        path: str | None = None,
        *,
        new_content: str | None = None,
        old_text: str | None = None,
        new_text: str | None = None,
        unified_diff: str | None = None,
        patch: Patch | Mapping[str, object] | str | None = None,
    ) -> Reply:
        """Changes one file. A lone argument of several lines is taken as a unified diff."""
        edit = {
            "new_content": new_content,
            "old_text": old_text,
            "new_text": new_text,
            "unified_diff": unified_diff,
            "patch": patch,
        }
        alone = all(value is None for value in edit.values())
        if alone and (not isinstance(path, str) or "\n" in path):
            return self._act("edit_file", patch=path)
        return self._act("edit_file", path=path, **edit)

    def edit_files(self, patches: Iterable[Patch | Mapping[str, object] | str]) -> Reply:
        """Applies several edits, all or none."""
        many = isinstance(patches, Iterable) and not isinstance(patches, str | Mapping)
        return self._act("edit_files", patches=list(patches) if many else patches)

    def run_shell(
        self, command: str, timeout_sec: int | None = None, workdir: str | None = None
    ) -> Reply:
        """Runs a bash command in the jail."""
        return self._act("run_shell", command=command, timeout_sec=timeout_sec, workdir=workdir)

    def str_replace_editor(
        self,
        command: str,
        path: str,
        view_range: list[int] | tuple[int, int] | None = None,
        file_text: str | None = None,
        old_str: str | None = None,
        new_str: str | None = None,
        insert_line: int | None = None,
        insert_text: str | None = None,
    ) -> Reply:
        """The editor of the `shell_editor` tool set: view, create, str_replace or insert."""
        return self._act(
            "str_replace_editor",
            command=command,
            path=path,
            view_range=view_range,
            file_text=file_text,
            old_str=old_str,
            new_str=new_str,
            insert_line=insert_line,
            insert_text=insert_text,
        )

    def submit(self, note: str | None = None) -> Reply:
        """Ends the episode and has the work graded."""
        return self._act("submit", note=note)

    def submit_fix(self, fixed_code: str, explanation: str | None = None) -> Reply:
        """Tries a corrected program against a debug task's cases."""
        return self._act("submit_fix", fixed_code=fixed_code, explanation=explanation)

    def inspect_function(self, function_name: str) -> Reply:
        """Shows a function's source."""
        return self._act("inspect_function", function_name=function_name)

    def run_test(self, test_id: str) -> Reply:
        """Runs one of a bug hunt's tests."""
        return self._act("run_test", test_id=test_id)

    def propose_fix(self, function_name: str, new_code: str) -> Reply:
        """Replaces a function."""
        return self._act("propose_fix", function_name=function_name, new_code=new_code)

    def flag_bug(
        self,
        line_number: int,
        bug_category: str | int,
        *,
        file: str | None = None,
        severity: str | int | None = None,
        comment: str | None = None,
    ) -> Reply:
        """Reports a bug in the current pull request."""
        return self._act(
            "flag_bug",
            line_number=line_number,
            bug_category=bug_category,
            file=file,
            severity=severity,
            comment=comment,
        )

    def flag_security(
        self,
        line_number: int,
        security_category: str | int,
        *,
        file: str | None = None,
        severity: str | int | None = None,
        comment: str | None = None,
    ) -> Reply:
        """Reports a vulnerability in the current pull request."""
        return self._act(
            "flag_security",
            line_number=line_number,
            security_category=security_category,
            file=file,
            severity=severity,
            comment=comment,
        )

    def add_comment(
        self, comment: str, *, file: str | None = None, line_number: int | None = None
    ) -> Reply:
        """Comments on the current pull request."""
        return self._act("add_comment", comment=comment, file=file, line_number=line_number)

    def assign_reviewer(
        self, reviewer_role: str | int, escalation_reason: str | None = None
    ) -> Reply:
        """Routes the current pull request to one reviewer."""
        return self._act(
            "assign_reviewer", reviewer_role=reviewer_role, escalation_reason=escalation_reason
        )

    def request_changes(self, comment: str | None = None) -> Reply:
        """Rejects the current pull request and moves to the next."""
        return self._act("request_changes", comment=comment)

    def approve(self, comment: str | None = None) -> Reply:
        """Approves the current pull request and moves to the next."""
        return self._act("approve", comment=comment)

    def skip(self, comment: str | None = None) -> Reply:
        """Moves to the next pull request without a verdict."""
        return self._act("skip", comment=comment)
