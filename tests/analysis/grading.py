"""The grader's own code in this process, on the real jail, so a defence is cheap to switch off."""

import asyncio
import os
from unittest import mock

from grader_service.analysis.defences import SWITCH
from grader_service.grades import Grades
from grader_service.jail import Jail
from grader_service.registry import Registry
from grader_service.settings import GraderSettings
from service_base.channels import open_channel
from service_base.sandbox_client import SandboxClient
from whetstone.v1.grader_pb2 import Submission


def grade_without(defences, sandbox, task, *trees):
    """The final GradeReport of each tree, with the named defences switched off."""

    async def run():
        async with open_channel(sandbox.address) as channel:
            grades = Grades(GraderSettings(), Registry(), Jail(SandboxClient(channel)))
            return [await grades.grade(Submission(final=True), task.tree, tree) for tree in trees]

    with mock.patch.dict(os.environ, {SWITCH: ",".join(defences)}):
        return asyncio.run(run())
