"""Restructure tasks: a stated change across a project's files, which keeps its behaviour."""

from task_builder.build.generators.restructure.tasks import RestructureGenerator

__all__ = ["RestructureGenerator"]
