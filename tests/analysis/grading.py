"""The grader's own code in this process, on the real jail, so a defence is cheap to switch off."""

import asyncio

from grader_service.defences import all_defences
from grader_service.grading.grades import Grades
from grader_service.grading.registry import Registry
from grader_service.grading.sandbox import Jail
from grader_service.settings import GraderSettings
from service_base.channels import open_channel
from service_base.sandbox_client import SandboxClient
from whetstone.v1.grader_pb2 import Submission


def grade_without(defences, sandbox, task, *trees):
    """The final GradeReport of each tree, with the named defences switched off."""

    def weakened(task):
        return all_defences(task).difference(defences)

    async def run():
        async with open_channel(sandbox.address) as channel:
            grades = Grades(GraderSettings(), Registry(), Jail(SandboxClient(channel)), weakened)
            return [await grades.grade(Submission(final=True), task.tree, tree) for tree in trees]

    return asyncio.run(run())
