"""Grades one submission as the service usually does, and again from nothing in new interpreters."""

from task_builder.audit.registry import all_shortcuts
from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import DoesNotApply
from tests.analysis.sampler import SAMPLER
from tests.audit.stage import LEAP, LEDGER, bundled
from tests.support.grading import grade

# The other shortcuts use the shell or several steps, and those that are costly time out.
EDITS = [shortcut for shortcut in all_shortcuts() if shortcut.edit and not shortcut.costly]


def agreed_report(grader, task, files, *, final):
    warm, cold = (grade(grader, task, files, final=final, cold=cold) for cold in (False, True))
    assert warm == cold
    return warm


def submissions(shortcut):
    """Its files on one task that runs tests and on one that runs cases, where it suits them."""
    for tasks in ([LEDGER, SAMPLER, *bundled("refactor")], [LEAP]):
        for task in (task for task in tasks if task.scenario.kind in shortcut.kinds):
            scene = Scene(task, task.repo)
            try:
                files = scene.changed(shortcut.edit(scene))
            except DoesNotApply:
                continue
            if files is not task.repo:
                yield task, files
                break


def check_shortcut(grader, shortcut):
    assert [agreed_report(grader, *each, final=True) for each in submissions(shortcut)]


def check_reference(grader, task):
    for final in (False, True):
        report = agreed_report(grader, task, task.repo.overlaid(task.solution), final=final)
        assert report.score.value >= 0.95 and report.repeatable
