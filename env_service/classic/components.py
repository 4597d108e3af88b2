"""Reads the classic parts of a grader's result."""

from __future__ import annotations

from whetstone.v1.grader_pb2 import GraderResult

_PREFIX = "classic_"


def classic_components(result: GraderResult) -> dict[str, float]:
    return {
        name.removeprefix(_PREFIX): value
        for name, value in result.components.items()
        if name.startswith(_PREFIX)
    }
