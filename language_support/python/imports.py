"""What Python files define and import, found by searching their text and never by parsing it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from whetstone.trees import Tree

_IMPORT = re.compile(
    rb"\bfrom[ \t]+([\w.]+)[ \t]+import\b|\bimport[ \t]*(\([^()]*\)|(?:[^\n#;\\]|\\\r?\n)*)"
)
_IMPORT_CALL = re.compile(rb"""(?:import_module|__import__)\(\s*["']([\w.]+)""")
_DISCOVERY = re.compile(rb"iter_modules|walk_packages")
_LISTING = re.compile(rb"glob\(|listdir|iterdir|scandir|os\.walk")
_LOADING = re.compile(rb"import_module|__import__|spec_from_file|run_path")
_QUOTED = re.compile(rb"""["']([\w./:]+)["']""")
_DEFINITION = re.compile(r"\b(?:def|class)\s+(\w+)")
_WORD = re.compile(r"\w+")


def defined_names(source: bytes) -> set[str]:
    return set(_DEFINITION.findall(source.decode(errors="replace")))


def imported_words(source: bytes) -> set[str]:
    """Every name in an import statement, or in the string that an import function is given."""
    found = [*_IMPORT_CALL.findall(source)]
    position = 0
    while match := _IMPORT.search(source, position):
        found.append(match[1] or match[2])
        position = match.end(1) if match[1] else match.end()
    return set(_WORD.findall(b" ".join(found).decode(errors="replace")))


def imported_among(candidates: Collection[str], importers: Iterable[str], files: Tree) -> set[str]:
    """The candidates whose module name an importer imports, at any remove."""
    by_name: dict[str, list[str]] = {}
    for path in candidates:
        name = path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]
        by_name.setdefault(name, []).append(path)
    found: set[str] = set()
    waiting = list(importers)
    while waiting and by_name:
        for name in imported_words(files.read(waiting.pop()) or b"") & by_name.keys():
            found.update(by_name[name])
            waiting += by_name.pop(name)
    return found


def unused_among(added: Collection[str], files: Tree) -> list[str]:
    """The added files that nothing else may load. Where that is in doubt, a file is used."""
    others = [p for p, _ in files.files() if p.endswith(".py") and p not in added]
    texts = [files.read(path) or b"" for path in others]
    strings = b" ".join(found for text in texts for found in _QUOTED.findall(text))
    quoted = set(_WORD.findall(strings.decode()))
    discovers = any(
        _DISCOVERY.search(text) or (_LISTING.search(text) and _LOADING.search(text))
        for text in texts
    )

    def may_be_loaded_by_name(path: str) -> bool:
        folder, _, name = path.rpartition("/")
        if name in ("__init__.py", "__main__.py"):
            return not folder or any(other.startswith(f"{folder}/") for other in others)
        is_named = name.removesuffix(".py") in quoted
        return name.encode() in strings or (bool(folder) and (discovers or is_named))

    loaded = list(filter(may_be_loaded_by_name, added))
    used = {*loaded, *imported_among(added, [*others, *loaded], files)}
    return [path for path in added if path not in used]
