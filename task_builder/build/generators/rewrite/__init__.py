"""Rewrite tasks: functions have lost their bodies, which must be written again."""

from task_builder.build.generators.rewrite.tasks import RewriteGenerator

__all__ = ["RewriteGenerator"]
