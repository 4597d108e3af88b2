"""Lets recorded calls be made before a move, after it, and halfway through."""

from __future__ import annotations

import ast
from collections.abc import Collection
from dataclasses import replace

from task_builder.build.generators.restructure.code import Code
from task_builder.build.generators.restructure.imports import keeping
from task_builder.build.generators.restructure.reworks import Rework
from task_builder.build.preparation.project import Project
from task_builder.recording.jobs import Jobs
from task_builder.recording.recorder import Recorder


class RecorderAcrossAMove(Recorder):
    """Its drivers import a moved name from its new module, or failing that from its old one."""

    def __init__(self, project: Project, rework: Rework) -> None:
        super().__init__(project)
        code = rework.reference
        self._retested = rework.retested
        self._homes = {
            f"{code.file(change['source']).name}.{name}": code.file(home).name
            for change in rework.changes
            for home, names in change.get("to", {}).items()
            for name in names
        }

    def jobs(self, tests: Collection[str]) -> Jobs:
        jobs = super().jobs(tests)
        drivers = Code(jobs.drivers, (), self.project.python_path)
        for path in filter(jobs.drivers.get, self._retested):
            file, edits = drivers.file(path), []
            for node in (node for node in file.tree.body if isinstance(node, ast.ImportFrom)):
                lines = []
                for alias in node.names:
                    old = ast.unparse(keeping(node, [alias]))
                    home = self._homes.get(file.resolver.imported(node, alias))
                    new = f"from {home} import {ast.unparse(alias)}"
                    lines.append(
                        f"try:\n    {new}\nexcept ImportError:\n    {old}" if home else old
                    )
                edits.append(file.replacing(node, "\n".join(lines)))
            drivers = drivers.edited(path, edits)
        return replace(jobs, drivers=drivers.files)
