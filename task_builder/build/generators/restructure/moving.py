"""Moves definitions to another module, with all that they need, and updates their importers."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Collection, Sequence
from itertools import product
from random import Random

from language_support.python.inside.structure.references import bound_by
from task_builder.build.generators.restructure.code import Code, File, UnfitError, Use, free_names
from task_builder.build.generators.restructure.imports import (
    end_of_imports,
    from_import,
    importing,
    keeping,
    own_names,
    restated,
    with_names,
    without_stale_imports,
)
from task_builder.source.syntax import first_line, last_line

_MOST_STATEMENTS = 12
_MOST_LINES = 300
_OF_THEIR_MODULE = frozenset({"__name__", "__file__", "globals"})


def group_of(code: Code, path: str, anchor: str) -> list[str]:
    """The definition, then those of its module that it needs. Raises UnfitError."""
    file, names = code.file(path), [anchor]
    own = own_names(file)
    for name in names:
        needed = free_names(_statement(file, name), annotations=False)
        names += sorted(needed.intersection(own).difference(names))
        if needed & _OF_THEIR_MODULE or len(names) > _MOST_STATEMENTS:
            raise UnfitError
    statements = [_statement(file, name) for name in names]
    is_closed = all(free_names(each) & own <= set(names) for each in statements)
    lines = sum(last_line(each) - first_line(each) + 1 for each in statements)
    if not is_closed or lines > _MOST_LINES or not all(_is_free(code, file, n) for n in names):
        raise UnfitError
    return names


def _statement(file: File, name: str) -> ast.stmt:
    binding = [node for node in file.tree.body if name in bound_by(node)]
    if len(binding) != 1 or bound_by(binding[0]) != [name] or binding[0].col_offset:
        raise UnfitError
    return binding[0]


def _is_free(code: Code, file: File, name: str) -> bool:
    """Whether all that knows where it lives is code that can be rewritten."""
    dotted = f"{file.name}.{name}"
    if name in file.rebound:
        return False
    for use in code.naming(name):
        if use.reference.use == "string" and (use.file is file or use.reference.target == dotted):
            return False
    is_starred = any(use.reference.target == f"{file.name}.*" for use in code.naming("*"))
    if is_starred and not name.startswith("_") and "__all__" not in file.values:
        return False
    try:
        uses = [use for p in code.others_with(name) for use in code.file(p).uses.get(name, ())]
    except (SyntaxError, ValueError):
        return False
    return all(
        use.file.path in code.tests and use.reference.target == dotted and _is_by_top_import(use)
        for use in uses
        if use.reference.target in (dotted, name)
    )


def _is_by_top_import(use: Use) -> bool:
    node = use.node.func if isinstance(use.node, ast.Call) else use.node
    if isinstance(node, ast.alias):
        return use.file.parent[node] in use.file.tree.body
    return isinstance(node, ast.Name)


def home_for(code: Code, path: str, names: Sequence[str], chance: Random, *, new: bool) -> str:
    """A module beside this one that uses the names and nothing else of it, or else a new one."""
    file, folder = code.file(path), posixpath.dirname(path)
    for other in () if new else dict.fromkeys(use.file for use in code.naming(names[0])):
        targets = (use.reference.target for uses in other.uses.values() for use in uses)
        taken = {t.rpartition(".")[2] for t in targets if t.rpartition(".")[0] == file.name}
        is_beside = posixpath.dirname(other.path) == folder and other is not file
        is_alike = _defers_annotations(other) == _defers_annotations(file)
        if is_beside and is_alike and not other.is_package and taken and taken <= set(names):
            return other.path
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\WA-Z_]+", names[0])]
    stems = ["_".join(words[-2:]), "_".join(words)]
    if "." not in file.name and not file.is_package:
        stems = [f"{file.name}_{stem}" for stem in stems]
    for prefix, stem in product(chance.sample(["", "_"], 2), stems):
        home = posixpath.join(folder, f"{prefix}{stem}.py")
        # A package's attribute of the same name would be lost when the module is imported.
        is_taken = code.naming(prefix + stem) or code.files.get(home.removesuffix(".py"))
        if not (is_taken or code.files.get(home) or prefix + stem in names):
            return home
    raise UnfitError


def _defers_annotations(file: File) -> bool:
    return file.resolver.imports.get("annotations") == "__future__.annotations"


def moved(code: Code, path: str, names: Collection[str], home: str) -> Code:
    before, source = code, code.file(path)
    statements = sorted((_statement(source, name) for name in names), key=first_line)
    spans = [_lines_of(source, statement) for statement in statements]
    if not code.files.get(home):
        opening = "from __future__ import annotations\n" * _defers_annotations(source)
        code = code.edited(home, [code.file(home).replacing_lines(1, 0, opening)])
    for other in (*before.paths, *before.tests):
        code = _repointed(code, other, source.name, names, home) if other != path else code
    needed = {name for statement in statements for name in free_names(statement)}
    code = with_names(code, home, source, needed.difference(names))
    file = code.file(home)
    if own_names(file).intersection(names):
        raise UnfitError
    text = "".join(f"\n\n{source.of_lines(*span).strip(chr(10))}\n" for span in spans)
    end = end_of_imports(file) if before.files.get(home) else len(file.lines)
    code = code.edited(home, [file.replacing_lines(end + 1, end, text)])
    code = code.edited(path, [source.replacing_lines(*span, "") for span in spans])
    for name in sorted(code.file(path).variables.intersection(names)):
        code = importing(code, path, file.name, ast.alias(name))
    return without_stale_imports(code, before)


def _lines_of(file: File, statement: ast.stmt) -> tuple[int, int]:
    """With the comments and blank lines above it."""
    first = first_line(statement)
    while first > 1 and file.line(first - 1).startswith("#"):
        first -= 1
    while first > 1 and not file.line(first - 1).strip():
        first -= 1
    return first, last_line(statement)


def _repointed(code: Code, path: str, old: str, names: Collection[str], home: str) -> Code:
    """The file takes the names from their new module."""
    if not any(name.encode() in (code.files.read(path) or b"") for name in names):
        return code
    file, new = code.file(path), code.file(home).name
    uses = [u for n in names for u in file.uses.get(n, ()) if u.reference.target == f"{old}.{n}"]
    aliases = [use.node for use in uses if isinstance(use.node, ast.alias)]
    edits, qualified = [], set()
    for statement in dict.fromkeys(file.parent[alias] for alias in aliases):
        assert isinstance(statement, ast.ImportFrom)
        going = [alias for alias in statement.names if alias in aliases]
        if path == home and any(alias.asname for alias in going):
            raise UnfitError
        staying = keeping(statement, (alias for alias in statement.names if alias not in going))
        taken = from_import(file, new, going if path != home else [])
        edits.append(restated(file, statement, [staying, taken]))
    for use in uses:
        node = use.node.func if isinstance(use.node, ast.Call) else use.node
        if isinstance(node, ast.Attribute):
            edits.append(file.replacing(node, node.attr))
            qualified.add(node.attr)
    code = code.edited(path, edits)
    for name in sorted(qualified):
        code = importing(code, path, new, ast.alias(name))
    return code
