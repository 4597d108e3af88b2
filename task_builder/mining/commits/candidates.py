"""Chooses the changes that are worth trying, from the names of their files alone."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from datetime import date

from task_builder.mining.commits.history import Change, changes_in
from task_builder.mining.commits.repository import Commit, Repository
from task_builder.mining.commits.roles import Role, language_of_path, role_of

MAX_SOURCE_FILES = 5
_UPKEEP = re.compile(
    r"^\W*(style|refactor|ci|build|docs)(\(.*\))?:|\b(drop|test with|test on) (\w+ ){0,2}python\b"
    r"|\b(ruff|flake8|isort|pyupgrade|prettier|eslint|pre-commit)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Candidate:
    change: Change
    base: Commit
    language: str

    @property
    def id(self) -> str:
        return self.change.commit.id


@dataclass(frozen=True)
class Selection:
    candidates: list[Candidate]
    """Newest first."""
    passed_over: dict[str, str]
    """By commit, why each other one in the range of dates is no candidate."""
    ages: dict[str, int]
    """For every commit of the history, how many landed after it."""
    authors: frozenset[str]


def select(repository: Repository, since: date = date.min, until: date = date.max) -> Selection:
    """A merged branch is one candidate if it is small enough, and otherwise each commit is."""
    commits = {commit.id: commit for commit in repository.commits()}
    changes = changes_in(list(commits.values()))
    dated = [change for change in changes if since <= change.commit.date.date() <= until]
    paths = repository.changed_paths(
        [change.commit for change in dated if change.commit.parents and not change.is_batch]
    )
    candidates: list[Candidate] = []
    passed_over: dict[str, str] = {}
    merged: set[str] = set()
    for change in dated:
        commit = change.commit
        if commit.id in merged:
            passed_over[commit.id] = "it is tried with the rest of its branch"
        elif objection := _objection(change, paths.get(commit.id, [])):
            passed_over[commit.id] = objection
        else:
            base = commits[commit.parents[0]]
            candidates.append(Candidate(change, base, _language(paths[commit.id])))
            merged.update(inner.id for inner in change.branch)
    ages = {change.commit.id: age for age, change in enumerate(changes)}
    authors = frozenset(commit.author for commit in commits.values())
    return Selection(candidates, passed_over, ages, authors)


def _objection(change: Change, paths: list[str]) -> str:
    roles = Counter(map(role_of, paths))
    if not change.commit.parents:
        return "it has no parent"
    if change.is_batch or (len(change.commit.parents) > 1 and not change.branch):
        return "it merges other work, whose commits are judged one by one"
    if not roles[Role.SOURCE]:
        return "it changes no Python, JavaScript, TypeScript or Go source"
    if not roles[Role.TEST]:
        return "it changes no test"
    if roles[Role.SOURCE] > MAX_SOURCE_FILES:
        return f"it changes over {MAX_SOURCE_FILES} source files"
    return "its subject says that it is upkeep" if _UPKEEP.search(change.commit.subject) else ""


def _language(paths: list[str]) -> str:
    sources = [path for path in paths if role_of(path) is Role.SOURCE]
    return Counter(map(language_of_path, sources)).most_common(1)[0][0]
