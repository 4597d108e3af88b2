"""Lets an action name files as the shell shows them, where a runtime has them at /testbed, say."""

from __future__ import annotations

import functools

from service_base.workspace_rules import WORKSPACE
from whetstone.tasks import Task
from whetstone.v1.actions_pb2 import Action, ListDirectory, Patch, StrReplaceEditor, ViewFile


def workspace_folder(task: Task) -> str:
    return task.runtime.workdir if task.runtime else WORKSPACE


def usual_path(task: Task, path: str) -> str:
    folder = workspace_folder(task)
    return WORKSPACE + path.removeprefix(folder) if f"{path}/".startswith(f"{folder}/") else path


def with_usual_paths(action: Action, task: Task) -> Action:
    if workspace_folder(task) == WORKSPACE:
        return action
    usual = functools.partial(usual_path, task)
    moved = Action()
    moved.CopyFrom(action)
    parts: list[ViewFile | ListDirectory | Patch | StrReplaceEditor]
    parts = [moved.view_file, moved.list_directory, moved.str_replace_editor]
    parts += [moved.edit_file.patch, *moved.edit_files.patches]
    for part in parts:
        if part.path:
            part.path = usual(part.path)
    if moved.run_shell.workdir:
        moved.run_shell.workdir = usual(moved.run_shell.workdir)
    if moved.git_diff.paths:
        moved.git_diff.paths[:] = [usual(path) for path in moved.git_diff.paths]
    return moved
