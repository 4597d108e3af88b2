"""The grade of a task's untouched start, which a pack carries so that a reset need not wait."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

import grpc
from google.protobuf.message import DecodeError
from pydantic import BaseModel, ConfigDict, ValidationError

from service_base.calls import outgoing_metadata
from service_base.channels import inner_error
from service_base.sandbox_client import SandboxClient
from whetstone.tasks import Task
from whetstone.v1.grader_pb2 import GradeReport, ListGradersRequest

if TYPE_CHECKING:
    from whetstone.v1.grader_pb2_grpc import GraderServiceAsyncStub


class _Note(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    format: Literal[1] = 1
    key: str
    report: bytes


class Versions(BaseModel):
    """What a grade depends on, besides its task."""

    graders: dict[str, str]
    tools: dict[str, str]

    @staticmethod
    async def asked_of(
        sandbox: SandboxClient, grader: GraderServiceAsyncStub, token: str
    ) -> Versions:
        metadata = outgoing_metadata(token)
        try:
            listed = await grader.ListGraders(ListGradersRequest(), timeout=30, metadata=metadata)
        except grpc.RpcError as error:
            raise inner_error(error) from None
        described = await sandbox.describe()
        return Versions(graders=dict(listed.graders), tools=dict(described.tool_versions))

    def key_for(self, task: Task) -> str:
        """The task's digest covers its runtime's."""
        graders = {name: self.graders.get(name) for name in task.scenario.grader_configs}
        text = json.dumps([task.tree.digest.hex(), graders, self.tools], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()


def note_name(task_id: str) -> str:
    return f"start/{task_id}"


def notes_for(task: Task, report: GradeReport, versions: Versions) -> dict[str, str]:
    """`report` is a step's grade of the start. The task must have had a final grade too."""
    note = _Note(key=versions.key_for(task), report=report.SerializeToString(deterministic=True))
    return {note_name(task.id): note.model_dump_json()} if report.repeatable else {}


def report_in(note: str, task: Task, versions: Versions) -> GradeReport | None:
    """None if it was made for anything else, or by a release that writes it otherwise."""
    with suppress(ValidationError, DecodeError):
        if (read := _Note.model_validate_json(note)).key == versions.key_for(task):
            return GradeReport.FromString(read.report)
    return None
