"""Cuts a function out of its project, with the helpers, constants and imports that it needs."""

from __future__ import annotations

import ast
import builtins
import posixpath
import re
import symtable
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from language_support.python.inside.structure.references import local_name
from task_builder.build.generators.harmless.modules import Module
from task_builder.source.splicing import SourceText, spliced
from task_builder.source.syntax import Function, first_line, functions, last_line, parsed

SHORT_LINES = 8
_MOST_LINES = 70
_MOST_CHARS = 6000
# What these give depends on their arguments alone.
_PURE_MODULES = frozenset(
    re.findall(
        r"\S+",
        """abc base64 binascii bisect calendar codecs collections contextlib copy dataclasses
        datetime decimal enum fnmatch fractions functools heapq html io itertools json keyword math
        numbers operator posixpath re shlex statistics string struct sys textwrap types typing
        unicodedata urllib warnings zlib""",
    )
)
_IMPURE_BUILTINS = frozenset({"open", "id", "hash", "input", "print", "eval", "exec", "globals"})
_CHANGERS = frozenset({"append", "extend", "insert", "add", "update", "setdefault"})
_LAZY = "from __future__ import annotations"


class NotSelfContainedError(Exception):
    pass


@dataclass(frozen=True)
class Program:
    text: str
    name: str

    @cached_property
    def tree(self) -> ast.Module:
        return parsed(self.text)

    @cached_property
    def functions(self) -> list[Function]:
        return list(functions(self.tree))

    @cached_property
    def code_lines(self) -> int:
        """Without blank lines, comments and docstrings."""
        lines = self.text.split("\n")
        prose = {
            n for node in _docstrings(self.tree) for n in range(node.lineno, last_line(node) + 1)
        }
        return sum(
            text.strip()[:1] not in "#" and n not in prose for n, text in enumerate(lines, 1)
        )


def program_of(modules: Mapping[str, Module], path: str, name: str) -> Program | None:
    """None if it needs more than the standard library's pure parts, or too much of the project."""
    cutter = _Cutter(modules)
    try:
        cutter.need(modules[path], name)
        program = Program(cutter.text(), name)
        if program.code_lines <= SHORT_LINES:
            program = Program(_briefly(program), name)
    except (NotSelfContainedError, SyntaxError):
        return None
    is_small = program.code_lines <= _MOST_LINES and len(program.text) <= _MOST_CHARS
    return program if is_small else None


class _Cutter:
    def __init__(self, modules: Mapping[str, Module]) -> None:
        self._modules = modules
        self._origins: dict[str, str] = {}
        """By name, the file that defines it or the statement that imports it."""
        self._imports: dict[str, set[str]] = defaultdict(set)
        self._statements: dict[ast.stmt, str] = {}
        """Each comes after those that it needs."""
        self._is_lazy = False

    def text(self) -> str:
        imports = [
            f"{head}import {', '.join(sorted(n))}" for head, n in self._imports.items() if head
        ]
        imports = [*(f"import {name}" for name in sorted(self._imports[""])), *sorted(imports)]
        head = "\n".join([_LAZY] * self._is_lazy + imports)
        text, was_small = head, False
        for statement, own in self._statements.items():
            is_small = not hasattr(statement, "body")
            text += "\n" * (3 - is_small - (is_small and was_small)) + own
            was_small = is_small
        return text.lstrip("\n") + "\n"

    def need(self, module: Module, name: str) -> None:
        binders = [statement for statement in module.tree.body if name in _bound_by(statement)]
        binders = [statement for statement in binders if not _is_an_overload(statement)]
        if not binders and name in vars(builtins):
            return
        if len(binders) != 1 or name in _changed_in(module) or len(self._origins) > _MOST_LINES:
            raise NotSelfContainedError
        [statement] = binders
        if isinstance(statement, ast.Import | ast.ImportFrom):
            self._import(module, statement, name)
        elif self._is_new(name, module.path):
            self._take(module, statement)

    def _is_new(self, name: str, origin: str) -> bool:
        is_new = name not in self._origins
        if self._origins.setdefault(name, origin) != origin:
            raise NotSelfContainedError
        return is_new

    def _take(self, module: Module, statement: ast.stmt) -> None:
        own = module.of_lines(first_line(statement), last_line(statement))
        for node in ast.walk(statement):
            if isinstance(node, ast.Import | ast.ImportFrom) and not _is_pure(node):
                raise NotSelfContainedError
            if isinstance(node, ast.Global | ast.AsyncFunctionDef) or _is_impure_call(node):
                raise NotSelfContainedError
        needed = _globals_in(f"{_LAZY}\n{own}")
        for name in sorted(needed):
            self.need(module, name)
        # Annotations may name anything, and are then left unevaluated.
        for name in sorted(_globals_in(own) - needed - vars(builtins).keys()):
            found = (s for s in module.tree.body if name in _bound_by(s))
            if isinstance(binder := next(found, None), ast.Import | ast.ImportFrom) and _is_pure(
                binder
            ):
                self.need(module, name)
            else:
                self._is_lazy = True
        self._statements[statement] = own

    def _import(self, module: Module, statement: ast.Import | ast.ImportFrom, name: str) -> None:
        alias = next(alias for alias in statement.names if local_name(alias) == name)
        if isinstance(statement, ast.ImportFrom) and (other := self._own(module, statement)):
            if alias.asname not in (None, alias.name):
                raise NotSelfContainedError
            self.need(other, name)
        elif _is_pure(statement):
            head = f"from {statement.module} " if isinstance(statement, ast.ImportFrom) else ""
            self._is_new(name, head + alias.name)
            self._imports[head].add(ast.unparse(alias))
        else:
            raise NotSelfContainedError

    def _own(self, module: Module, statement: ast.ImportFrom) -> Module | None:
        """The project's module that it imports from."""
        tail = (statement.module or "").replace(".", "/")
        if statement.level:
            tail = posixpath.normpath(posixpath.join(module.path, "../" * statement.level, tail))
        elif _is_pure(statement):
            return None
        endings = f"/{tail}.py", f"/{tail}/__init__.py"
        found = [other for path, other in self._modules.items() if f"/{path}".endswith(endings)]
        return found[0] if len(found) == 1 and found[0] is not module else None


def _is_pure(statement: ast.Import | ast.ImportFrom) -> bool:
    if isinstance(statement, ast.ImportFrom):
        return not statement.level and (statement.module or "").partition(".")[0] in _PURE_MODULES
    return all(alias.name.partition(".")[0] in _PURE_MODULES for alias in statement.names)


def _is_impure_call(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name(name)):
            return name in _IMPURE_BUILTINS
        case ast.Attribute(_, name):
            return name in ("now", "today", "utcnow", "_getframe")
    return False


def _bound_by(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.Name(name, ast.Store()):
            yield name
        case ast.alias():
            yield local_name(node)
        case ast.comprehension() | ast.Lambda() | ast.Call() | ast.Dict():
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _bound_by(child)


@lru_cache(maxsize=256)
def _changed_in(module: Module) -> set[str]:
    """The names whose values some code of the file changes in place, as it may fill a table."""
    names = set()
    for node in ast.walk(module.tree):
        match node:
            case ast.Subscript(ast.Name(name), _, ast.Store()):
                names.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))) if method in _CHANGERS:
                names.add(name)
            case ast.Global(several):
                names.update(several)
    return names


def _is_an_overload(statement: ast.stmt) -> bool:
    marks = getattr(statement, "decorator_list", ())
    return any(ast.unparse(mark).endswith("overload") for mark in marks)


def _globals_in(text: str) -> set[str]:
    """Those that it reads and does not bind."""
    top = symtable.symtable(text, "", "exec")
    tables, names = [top], set[str]()
    for table in tables:
        tables += table.get_children()
        read = (s for s in table.get_symbols() if s.is_referenced() and not s.is_local())
        names |= {symbol.get_name() for symbol in read if symbol.is_global()}
    return names - {s.get_name() for s in top.get_symbols() if s.is_local()}


def _docstrings(tree: ast.AST) -> Iterator[ast.Expr]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            yield node


def _briefly(program: Program) -> str:
    """With only the first paragraph of each docstring, which would otherwise dwarf the code."""
    file, edits = SourceText(program.text), []
    for node in _docstrings(program.tree):
        summary, gap, _ = re.sub(r"\n +\n", "\n\n", file.of(node)).partition("\n\n")
        if gap:
            closing = f"\n{file.margin(node)}" * ("\n" in summary or summary[-1] in "\"'\\")
            edits.append(file.replacing(node, summary + closing + file.of(node)[-3:]))
    return spliced(program.text, edits)
