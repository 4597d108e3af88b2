"""Debug tasks: a function cut out of its project, with a fault, and its recorded calls as cases."""

from task_builder.build.generators.debug.tasks import DebugGenerator

__all__ = ["DebugGenerator"]
