"""Git repositories that tests make for themselves."""

import os
import subprocess
from datetime import datetime, timedelta
from textwrap import dedent

from task_builder.mining.commits.history import Change
from task_builder.mining.commits.parts import split_change
from task_builder.mining.commits.repository import Commit
from task_builder.mining.statements.composing import Brief
from whetstone.trees import Tree

AUTHOR = "Test Author"


class History:
    """Each commit is a day later than the one before."""

    def __init__(self, folder, first_day="2024-07-02"):
        self.folder, self.day = folder, datetime.fromisoformat(f"{first_day}T12:00Z")
        folder.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments):
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull}
        for who in ("AUTHOR", "COMMITTER"):
            env[f"GIT_{who}_NAME"], env[f"GIT_{who}_EMAIL"] = AUTHOR, "author@example.org"
            env[f"GIT_{who}_DATE"] = self.day.isoformat()
        command = ["git", *arguments]
        return subprocess.check_output(command, cwd=self.folder, env=env, text=True).strip()

    def commit(self, message, files=None, append=None, replace=None):
        """`files` are written, `append` is added to them, and `replace` maps paths to pairs."""
        texts = {path: dedent(text) for path, text in (files or {}).items()}
        for path, (old, new) in (replace or {}).items():
            assert old in (self.folder / path).read_text()
            texts[path] = (self.folder / path).read_text().replace(old, new)
        for path, text in (append or {}).items():
            texts[path] = (texts.get(path) or (self.folder / path).read_text()) + dedent(text)
        for path, text in texts.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(text)
        self.git("add", "--all")
        return self._made("commit", "--quiet", "--allow-empty", "-m", message)

    def merge(self, branch, message, into="main"):
        self.git("checkout", "--quiet", into)
        return self._made("merge", "--quiet", "--no-ff", "-m", message, branch)

    def branch(self, name):
        self.git("checkout", "--quiet", "-b", name)

    def _made(self, *arguments):
        self.git(*arguments)
        self.day += timedelta(days=1)
        return self.git("rev-parse", "HEAD")


def tree(files):
    return Tree.from_files({path: dedent(text).encode() for path, text in files.items()})


def brief_of(message, before, after):
    """`after` holds only the files that change."""
    parts = split_change(tree(before), tree(before | after))
    commit = Commit("1" * 40, ("0" * 40,), datetime.now(), AUTHOR, message)
    return Brief.of("shop", Change(commit), parts, {AUTHOR})
