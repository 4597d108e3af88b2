"""/refactoring: OpenEnv's protocol, in the shapes that its typed client validates."""

from __future__ import annotations

from fastapi import APIRouter

from gateway.compatible.dialect import CompatibleDialect
from gateway.plain import Json
from gateway.routes import openenv_routes
from service_base.workspace_rules import WORKSPACE
from whetstone.v1.episode_pb2 import EpisodeState, StepResult


class Refactoring(CompatibleDialect):
    prefix = "/refactoring"
    description = "Refactor a repository without breaking its tests."
    kinds = ("refactor",)
    observations = ("workspace",)
    default_task = "lint-cleanup"

    def observation(self, result: StepResult) -> Json:
        seen = super().observation(result)
        if grader := seen.get("grader"):
            penalties = sorted(grader["penalties"].items())
            grader["penalties"] = [f"{name}: {amount:g}" for name, amount in penalties]
        return seen

    def state(self, state: EpisodeState) -> Json:
        required = {"sandbox_path": WORKSPACE, "baseline_commit": state.task_digest}
        return super().state(state) | required

    def schemas(self) -> Json:
        schemas = super().schemas()
        grader = schemas["observation"]["properties"]["grader"]["properties"]
        grader["penalties"] = {"type": "array", "items": {"type": "string"}}
        return schemas


def routes() -> APIRouter:
    return openenv_routes(Refactoring())
