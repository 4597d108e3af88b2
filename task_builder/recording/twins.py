"""A source file as an honest refactoring might leave it. No call may tell the two apart."""

from __future__ import annotations

import ast
import re

from task_builder.source.syntax import parsed
from whetstone.trees import Tree

_PRIVATE = re.compile(rb"\b_[A-Za-z]\w*[A-Za-z0-9]\b")


def twin_of(files: Tree, path: str, *, renamed: bool) -> bytes:
    """With other line numbers, layout and docstrings, and optionally other private names."""
    module = parsed(files.read(path) or b"")
    names = _own_private_names(files, path, module) if renamed else set()
    for node in list(ast.walk(module)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            if ast.get_docstring(node) is None:
                node.body.insert(0, ast.Expr(ast.Constant("")))
            docstring = node.body[0].value  # type: ignore[attr-defined]
            docstring.value += " Reworded."
        for field in ("id", "attr", "name", "arg"):
            if getattr(node, field, None) in names:
                setattr(node, field, f"{getattr(node, field)}_renamed")
    return f"\n\n\n{ast.unparse(module)}\n".encode()


def _own_private_names(files: Tree, path: str, module: ast.Module) -> set[str]:
    """Those that the file defines, and that no string and no other file mentions."""
    defined, quoted = set(), []
    for node in ast.walk(module):
        match node:
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                defined.add(name)
            case ast.Name(name, ast.Store()) | ast.Attribute(_, name, ast.Store()):
                defined.add(name)
            case ast.Constant(str(text)) | ast.alias(text):
                quoted.append(text.encode(errors="replace"))
            case ast.Global(names) | ast.Nonlocal(names) | ast.MatchClass(_, _, names):
                quoted += [name.encode() for name in names]
    others = (e.node.data for p, e in files.files() if p.endswith(".py") and p != path)
    taken = {word.decode() for text in (*quoted, *others) for word in _PRIVATE.findall(text)}
    return {name for name in defined - taken if _PRIVATE.fullmatch(name.encode())}
