"""The programs in `inside/`, as the sandbox takes them."""

from __future__ import annotations

import functools
from pathlib import Path

from whetstone.folders import read_folder
from whetstone.grading import Program
from whetstone.trees import Tree

_PACKAGE = "whetstone_python"


@functools.cache
def program(module: str, *, in_runtime: bool = False) -> Program:
    """`module` is a dotted name within `inside/`, such as `suite.entry`."""
    files = Tree.from_files({_PACKAGE: read_folder(Path(__file__).with_name("inside"))})
    return Program(files, f"{_PACKAGE}.{module}", in_runtime)


@functools.cache
def program_of(folder: str, module: str) -> Program:
    """One folder of `inside/` alone, for a job that is not to read the others."""
    files = program(module).files.subtree(f"{_PACKAGE}/{folder}")
    return Program(
        Tree.from_files({f"{_PACKAGE}_{folder}": files}), f"{_PACKAGE}_{folder}.{module}"
    )
