"""The program: a request on stdin, and each file's structure on the report channel."""

from __future__ import annotations

import ast
import json
import sys
import warnings
from pathlib import Path

from .definitions import Describer
from .facts import Structure
from .references import Resolver

_REPORT_CHANNEL = 3
_STACK = 10_000


def main(argv: list[str]) -> int:
    """Of the references, it reports those to `names`, and every `import *`."""
    request = json.load(sys.stdin)
    names, modules = {*request["names"], "*"}, set(request["modules"])
    found = []
    for path, module in request["files"].items():
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(Path(path).read_bytes())
        except (SyntaxError, ValueError):
            found.append(Structure())
            continue
        sys.setrecursionlimit(_STACK)
        resolver = Resolver(tree, module, is_package=path.endswith("__init__.py"))
        references = tuple(each for each, _ in resolver.references() if each.name in names)
        found.append(Structure(tuple(Describer(resolver, modules).definitions()), references))
    with open(_REPORT_CHANNEL, "w") as report:
        json.dump(found, report)
    return 0
