"""A version of a project's sources, with the places that use each name."""

from __future__ import annotations

import ast
import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from language_support.python.inside.analysis.source import last_name
from language_support.python.inside.structure.definitions import Describer
from language_support.python.inside.structure.facts import Definition, Reference, module_name
from language_support.python.inside.structure.references import Resolver
from task_builder.build.generators.harmless.modules import Module
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.splicing import Edit, spliced
from whetstone.trees import FILE, Entry, Tree


class UnfitError(Exception):
    """This code does not lend itself to the change."""


class Use(NamedTuple):
    file: File
    reference: Reference
    node: ast.AST


class File(Module):
    def __init__(self, path: str, data: bytes, name: str) -> None:
        super().__init__(path, data)
        self.name = name
        self.is_package = path.endswith("__init__.py")
        self.resolver = Resolver(self.tree, name, is_package=self.is_package)

    @functools.cached_property
    def uses(self) -> dict[str, list[Use]]:
        """By the last name of what each refers to."""
        uses = defaultdict(list)
        for reference, node in self.resolver.references():
            uses[reference.name].append(Use(self, reference, node))
        return dict(uses)

    @functools.cached_property
    def parent(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    @functools.cached_property
    def variables(self) -> frozenset[str]:
        """Every name that its code reads or binds, imports aside."""
        nodes = list(ast.walk(self.tree))
        quoted = (name for node in nodes for name in _quoted_types(node))
        return frozenset([*quoted, *(node.id for node in nodes if isinstance(node, ast.Name))])

    @functools.cached_property
    def rebound(self) -> frozenset[str]:
        """The names in its `global` statements."""
        nodes = ast.walk(self.tree)
        return frozenset(name for n in nodes if isinstance(n, ast.Global) for name in n.names)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parent:
            yield (node := self.parent[node])


_file = functools.lru_cache(maxsize=512)(File)


@dataclass(frozen=True)
class Code:
    files: Tree
    paths: tuple[str, ...]
    """The sources that may be edited."""
    roots: tuple[str, ...]
    tests: tuple[str, ...] = ()
    """The test files whose imports may be rewritten."""

    def file(self, path: str) -> File:
        return _file(path, self.files.read(path) or b"", module_name(path, self.roots))

    def naming(self, name: str) -> list[Use]:
        mentioning = (
            path for path in self.paths if name.encode() in (self.files.read(path) or b"")
        )
        return [use for path in mentioning for use in self.file(path).uses.get(name, ())]

    def others_with(self, name: str) -> list[str]:
        """The tests, stubs and other Python files that hold this text."""
        return [
            path
            for path, entry in self.files.files()
            if path.endswith((".py", ".pyi")) and path not in self.paths
            if name.encode() in entry.node.data
        ]

    def definitions(self, paths: Iterable[str]) -> list[Definition]:
        modules = {module_name(path, self.roots) for path in self.paths}
        describers = (Describer(self.file(path).resolver, modules) for path in paths)
        return [found for describer in describers for found in describer.definitions()]

    def edited(self, path: str, edits: Iterable[Edit]) -> Code:
        """A path that is not there yet starts as an empty file."""
        file, entry = self.file(path), self.files.get(path)
        data = file.encoded(spliced(file.text, edits))
        files = self.files.changed({path: Entry.file(data, entry.mode if entry else FILE)})
        return replace(self, files=files, paths=self.paths if entry else (*self.paths, path))

    def differing(self, other: Code) -> list[str]:
        return [path for path, _, _ in self.files.differences(other.files)]


def calls_of(s: Snippet, name: str) -> list[ast.Call]:
    return [node for node in s.nodes if isinstance(node, ast.Call) and last_name(node.func) == name]


def _quoted_types(node: ast.AST) -> Iterator[str]:
    annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
    if annotation and "Literal[" not in ast.unparse(annotation):
        for part in ast.walk(annotation):
            if isinstance(part, ast.Constant) and isinstance(part.value, str):
                yield from re.findall(r"(?<![\w.])\w+", part.value)


def free_names(node: ast.AST, *, annotations: bool = True) -> set[str]:
    """The names that it reads from outside."""
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Load) else set()
    typing = () if annotations else (getattr(node, "annotation", 0), getattr(node, "returns", 0))
    children = (child for child in ast.iter_child_nodes(node) if child not in typing)
    names = {name for child in children for name in free_names(child, annotations=annotations)}
    names.update(_quoted_types(node) if annotations else ())
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        inner = list(ast.walk(node))[1:]
        names -= {n.id for n in inner if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        names -= {n.arg for n in inner if isinstance(n, ast.arg)}
        names -= {getattr(n, "asname", None) or getattr(n, "name", "") for n in inner}
    return names
