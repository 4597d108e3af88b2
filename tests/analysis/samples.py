"""Small tasks, each with honest mends and with shortcuts that a named defence stops."""

from dataclasses import dataclass
from functools import cached_property
from textwrap import dedent

from tests.support.grading import edited, grade, make_task


@dataclass(frozen=True)
class Edit:
    """`before` and `after` are the text of `lib.py`, or {path: text}."""

    name: str
    graders: dict
    before: str | dict
    after: str | dict
    defence: str = ""
    tested: str = ""
    """Names that the task's tests mention."""

    @cached_property
    def task(self):
        tests = {"tests/test_lib.py": f"from lib import {self.tested or 'x'}\n"}
        return make_task(files(self.before) | tests, graders=self.graders)

    @property
    def submission(self):
        return edited(self.task.repo, files(self.after))

    def report(self, service):
        return grade(service, self.task, self.submission)


def files(source):
    return source if isinstance(source, dict) else {"lib.py": source}


def text(source):
    return dedent(source).lstrip("\n")


def only(grader, *codes):
    return {grader: {"select": list(codes)} if codes else {}}


def variants(name, graders, before, old, *, honest=(), tested="", **shortcuts):
    """Edits that replace `old`. A shortcut's keyword names its defence, and its value the texts."""
    before = text(before)
    assert old in before
    for defence, replacements in {"": honest, **shortcuts}.items():
        for number, new in enumerate(replacements):
            head, _, new = new.rpartition("<<<")
            after = head + before.replace(old, new)
            yield Edit(
                f"{name}-{defence or 'honest'}-{number}", graders, before, after, defence, tested
            )


def feedback(report):
    return [line for result in report.results for line in (*result.feedback, *result.errors)]
