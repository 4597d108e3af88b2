"""Trainers' ways into Whetstone: a module for each, over a shared `Rollout` and dataset."""

from whetstone.adapters.dataset import task_rows
from whetstone.adapters.rollout import Options, Rollout

__all__ = ["Options", "Rollout", "task_rows"]
