"""Repair tasks: a fault of two or three edits, each failing visible tests and hidden ones."""

from task_builder.build.generators.repair.tasks import RepairGenerator

__all__ = ["RepairGenerator"]
