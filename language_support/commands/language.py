"""What is common to the languages whose tests run only by command."""

from __future__ import annotations

from collections.abc import Collection

from language_support.language import Exclusion, ModuleNames, TestRequest
from language_support.reports import Outcomes, SuiteRun
from whetstone.grading import GradeContext, ToolError
from whetstone.tasks import Task
from whetstone.trees import Tree


class _AnyName:
    def objection(self, path: str, kept: Tree) -> Exclusion | None:
        return None


class CommandLanguage:
    def is_build_script(self, path: str) -> bool:
        return False

    def is_manifest(self, path: str) -> bool:
        """Here the runner reads the manifests, so they count as configuration."""
        return False

    def module_names(self, task: Task, not_sources: Collection[str]) -> ModuleNames:
        """Installed packages are found in folders of their own, so no source can hide one."""
        return _AnyName()

    def unused_among(self, added: Collection[str], files: Tree) -> list[str]:
        return []

    def runs_by_command(self, task: Task) -> bool:
        return True

    def run_tests(self, context: GradeContext, request: TestRequest) -> SuiteRun:
        raise ToolError("only Python's tests can run without a command")

    def make_calls(
        self, context: GradeContext, files: Tree, compiled: bytes, *, fresh: bool = False
    ) -> Outcomes:
        raise ToolError("calls/: only a Python task can have recorded calls")
