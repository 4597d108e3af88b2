"""Edits to a tree of files. They apply whole and exactly, or not at all."""

from sandbox_service.patches.apply import apply_patches
from sandbox_service.patches.refusals import PatchError

__all__ = ["PatchError", "apply_patches"]
