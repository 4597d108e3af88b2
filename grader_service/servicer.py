"""The RPCs of grader.proto."""

from __future__ import annotations

from grader_service.defences import DefencesFor
from grader_service.grading.grades import Grades
from grader_service.grading.registry import Registry
from grader_service.grading.sandbox import Jail
from grader_service.settings import GraderSettings
from service_base.access import Access
from service_base.calls import Context, handles_calls
from service_base.content import ContentCache
from service_base.exchange import IncomingCall
from service_base.sandbox_client import SandboxClient
from whetstone import limits
from whetstone.v1 import grader_pb2, grader_pb2_grpc


@handles_calls
class GraderServicer(grader_pb2_grpc.GraderServiceServicer):
    def __init__(
        self,
        settings: GraderSettings,
        registry: Registry,
        sandbox: SandboxClient,
        defences_for: DefencesFor,
    ) -> None:
        self.access = Access.for_services(settings)
        self._registry = registry
        self._content = ContentCache(settings.content_cache_mb * limits.MIB)
        self._grades = Grades(settings, registry, Jail(sandbox), defences_for)

    async def Grade(  # type: ignore[override]
        self, requests: object, context: Context
    ) -> None:
        call = IncomingCall(context, grader_pb2.GradeResponse, self._content)
        submission: grader_pb2.Submission = await call.open()
        task, files = await call.trees(submission.task, submission.files)
        await call.reply(await self._grades.grade(submission, task, files))

    async def ListGraders(
        self, request: grader_pb2.ListGradersRequest, context: Context
    ) -> grader_pb2.ListGradersResponse:
        return grader_pb2.ListGradersResponse(graders=self._registry.versions)
