"""Adds and removes a module's imports."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable, Iterator, Sequence

from language_support.python.inside.structure.references import bound_by, local_name
from task_builder.build.generators.restructure.code import Code, File, UnfitError
from task_builder.source.splicing import Edit
from task_builder.source.syntax import last_line

Import = ast.Import | ast.ImportFrom


def top_imports(file: File) -> Iterator[tuple[Import, ast.alias, bool]]:
    """Each with whether it is only for type checkers."""
    for node in file.tree.body:
        is_for_types = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
        for inner in node.body if isinstance(node, ast.If) and is_for_types else [node]:
            if isinstance(inner, Import):
                yield from ((inner, alias, is_for_types) for alias in inner.names)


def own_names(file: File) -> set[str]:
    """All that the module binds, other than by a plain import."""
    plain = {statement for statement, _, _ in top_imports(file)}
    names, waiting = set[str](), [node for node in file.tree.body if node not in plain]
    for node in waiting:
        if isinstance(node, Import):
            names.update(map(local_name, node.names) if node not in plain else ())
        elif bound := bound_by(node):
            names.update(bound)
        else:
            waiting += [n for n in ast.iter_child_nodes(node) if not isinstance(n, ast.expr)]  # type: ignore[misc]
    return names


def from_import(file: File, module: str, aliases: Sequence[ast.alias]) -> ast.ImportFrom:
    """Relative, where the module lies beside the file or below it."""
    package = file.name if file.is_package else file.name.rpartition(".")[0]
    if package and f"{module}.".startswith(f"{package}."):
        return ast.ImportFrom(module[len(package) + 1 :] or None, list(aliases), 1)
    return ast.ImportFrom(module, list(aliases), 0)


def text_of(statement: Import, file: File, margin: str = "") -> str:
    line = ast.unparse(statement)
    if len(margin + line) <= file.line_length or isinstance(statement, ast.Import):
        return line
    names = "".join(f"{margin}    {ast.unparse(alias)},\n" for alias in statement.names)
    return f"{line.partition(' import ')[0]} import (\n{names}{margin})"


def end_of_imports(file: File) -> int:
    """The last line of its docstring and opening imports, or of its opening comments."""
    end = 0
    for number, node in enumerate(file.tree.body):
        is_docstring = number == 0 and ast.get_docstring(file.tree) is not None
        if isinstance(node, Import) or is_docstring:
            end = last_line(node)
        elif end and not (isinstance(node, ast.Assign) and bound_by(node)[0].startswith("__")):
            break
    while file.line(end + 1).startswith("#") and not file.tree.body[:end]:
        end += 1
    return end


def importing(code: Code, path: str, module: str, alias: ast.alias) -> Code:
    """With `from module import alias`, unless the name stands for that already."""
    file, target = code.file(path), f"{module}.{alias.name}"
    if module == file.name or _is_there(file, local_name(alias), target):
        return code
    for statement, other, is_for_types in top_imports(file):
        is_alike = file.resolver.imported(statement, other) == f"{module}.{other.name}"
        is_early = statement.lineno <= end_of_imports(file) and not is_for_types
        if isinstance(statement, ast.ImportFrom) and is_alike and is_early and other.name != "*":
            names = sorted([*statement.names, alias], key=lambda each: each.name)
            longer = ast.ImportFrom(statement.module, names, statement.level)
            return code.edited(path, [file.replacing(statement, text_of(longer, file))])
    return _with_lines(code, path, text_of(from_import(file, module, [alias]), file))


def with_names(code: Code, path: str, source: File, names: Iterable[str]) -> Code:
    """Lets the file at `path` use these names as `source` does."""
    own = own_names(source)
    known = {local_name(found[1]): found for found in top_imports(source)}
    wanted = set(names) if path != source.path else set()
    for name in [*filter(wanted.__contains__, known), *sorted(wanted - known.keys())]:
        if name in own:
            code = importing(code, path, source.name, ast.alias(name))
        elif name in known:
            code = _with_import(code, path, source, *known[name])
        elif not hasattr(builtins, name) or name in own_names(code.file(path)):
            raise UnfitError
    return code


def _with_import(
    code: Code, path: str, source: File, statement: Import, alias: ast.alias, is_for_types: bool
) -> Code:
    file, name = code.file(path), local_name(alias)
    target = source.resolver.imports[name]
    if target == f"{file.name}.{name}" or _is_there(file, name, target):
        return code
    module = target.rpartition(".")[0]
    single: Import = ast.Import([alias])
    if isinstance(statement, ast.ImportFrom):
        if not is_for_types:
            return importing(code, path, module, alias)
        single = from_import(file, module, [alias])
    if not is_for_types:
        return _with_lines(code, path, ast.unparse(single))
    code = importing(code, path, "typing", ast.alias("TYPE_CHECKING"))
    return _with_lines(code, path, f"\nif TYPE_CHECKING:\n    {ast.unparse(single)}")


def _is_there(file: File, name: str, target: str) -> bool:
    """Raises UnfitError if the name stands for something else."""
    imported = any(local_name(alias) == name for _, alias, _ in top_imports(file))
    if name in own_names(file) or (imported and file.resolver.imports[name] != target):
        raise UnfitError
    return imported


def _with_lines(code: Code, path: str, text: str) -> Code:
    file = code.file(path)
    end = end_of_imports(file)
    return code.edited(path, [file.replacing_lines(end + 1, end, f"{text}\n")])


def restated(file: File, statement: Import, statements: Sequence[Import]) -> Edit:
    """Puts these in its place. One with no names is left out."""
    margin = file.margin(statement)
    if margin.strip():
        raise UnfitError
    if texts := [text_of(each, file, margin) for each in statements if each.names]:
        return file.replacing(statement, f"\n{margin}".join(texts))
    if getattr(file.parent[statement], "body", ()) == [statement] and margin:
        return file.replacing(statement, "pass")
    return file.replacing_lines(statement.lineno, last_line(statement), "")


def keeping(statement: Import, aliases: Iterable[ast.alias]) -> Import:
    if isinstance(statement, ast.Import):
        return ast.Import(list(aliases))
    return ast.ImportFrom(statement.module, list(aliases), statement.level)


def without_stale_imports(code: Code, before: Code) -> Code:
    """Drops each import that its file used before, and uses no more."""
    for path in before.differing(code):
        file = code.file(path)
        stale = before.file(path).variables - file.variables
        stale -= {
            u.reference.target for n in stale for u in file.uses.get(n, ()) if _is_string(u.node)
        }
        statements = [node for node in ast.walk(file.tree) if isinstance(node, Import)]
        kept = {s: [a for a in s.names if local_name(a) not in stale] for s in statements}
        edits = [restated(file, s, [keeping(s, kept[s])]) for s in kept if kept[s] != s.names]
        code = code.edited(path, edits)
    return code


def _is_string(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant)
