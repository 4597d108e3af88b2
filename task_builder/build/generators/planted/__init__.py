"""Lint and style tasks: faults planted in a real file, whose original is the reference."""

from task_builder.build.generators.planted.lint import LintGenerator
from task_builder.build.generators.planted.style import StyleGenerator

__all__ = ["LintGenerator", "StyleGenerator"]
