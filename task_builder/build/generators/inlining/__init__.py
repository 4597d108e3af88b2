"""Complexity tasks made by inlining helpers into their caller. The original is the reference."""

from task_builder.build.generators.inlining.tasks import InliningGenerator

__all__ = ["InliningGenerator"]
