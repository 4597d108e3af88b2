"""Review tasks: pull requests that claim to change nothing, of which about half hold a bug."""

from task_builder.build.generators.review.tasks import ReviewGenerator

__all__ = ["ReviewGenerator"]
