"""An import-linter contract: code that runs in the jail imports only what the jail has."""

from __future__ import annotations

import sys

from grimp import ImportGraph
from importlinter import Contract, ContractCheck, output

from language_support.python import tools

_IN_THE_JAIL = sys.stdlib_module_names | tools.MODULES


class InsideContract(Contract):
    """A package named `inside` may import itself, the standard library and the jail's tools."""

    def check(self, graph: ImportGraph, verbose: bool) -> ContractCheck:
        strays = [
            f"{module} imports {imported}"
            for module in sorted(graph.modules)
            if "inside" in module.split(".")
            for imported in sorted(graph.find_modules_directly_imported_by(module))
            if imported not in _IN_THE_JAIL and _home(imported) != _home(module)
        ]
        return ContractCheck(kept=not strays, metadata={"strays": strays})

    def render_broken_contract(self, check: ContractCheck) -> None:
        for stray in check.metadata["strays"]:
            output.print_error(stray)


def _home(module: str) -> str:
    return f"{module}.".partition(".inside.")[0]
