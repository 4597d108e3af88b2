"""Review tasks: pull requests, of which some hold a bug that a test confirms."""

from task_builder.build.generators.review.tasks import ReviewGenerator

__all__ = ["ReviewGenerator"]
