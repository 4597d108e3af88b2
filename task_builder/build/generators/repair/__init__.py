"""Repair tasks: one to three planted bugs, each of which fails visible tests and hidden ones."""

from task_builder.build.generators.repair.tasks import RepairGenerator

__all__ = ["RepairGenerator"]
