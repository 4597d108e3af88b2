"""What a Go project says about itself."""

from __future__ import annotations

import re
from collections import Counter

from whetstone.trees import Tree

_IMPORTS = re.compile(rb'^import\s*(\([^)]*\)|[\w.]*\s*"[^"\n]*")', re.MULTILINE)


def go_imports(project: Tree) -> list[str]:
    return sorted(
        {
            name.decode()
            for path, entry in project.files()
            if path.endswith(".go") and not re.search(r"(^|/)([_.]|vendor/|testdata/)", path)
            for block in _IMPORTS.findall(entry.node.data)
            for name in re.findall(rb'"(\w[\w./~-]*)"', block)
        }
    )


def go_version(project: Tree) -> str:
    found = re.search(rb"^go[ \t]+(\d+(\.\d+)*)", project.read("go.mod") or b"", re.MULTILINE)
    return found[1].decode() if found else ""


def module_name(project: Tree) -> str:
    """From go.mod. A project that is older than modules shows its name where it imports itself."""
    if manifest := project.read("go.mod"):
        found = re.search(rb'^module\s+"?([\w./~-]+)', manifest, re.MULTILINE)
        return found[1].decode() if found else ""
    sources = (e.node.data for n, e in project.entries.items() if n.endswith(".go") and e.is_file)
    packages = Counter(
        name for data in sources for name in re.findall(rb"(?m)^package (\w+)", data)
    )
    if not packages:
        return ""
    own = packages.most_common(1)[0][0].decode().removesuffix("_test")
    return next((n for n in go_imports(project) if "." in n and n.endswith(f"/{own}")), own)
