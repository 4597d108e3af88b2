"""The passes over collections and the calls that each function makes, and in which loops."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from .extents import FIXED, Extent, Extents, FileExtents, shape_of_hint, widest
from .facts import MODULE, SHARED, Call, Operand, Pass, Routine, Work
from .idioms import (
    builds_on,
    cache_decorators,
    counter_and_bound,
    fills_table,
    keeps_results,
    moves_by_a_step,
    restarted_names,
)
from .source import Function, Source, ends_in_jump, last_name, parameters

_WORK: dict[str, Work] = {
    **dict.fromkeys(("sorted", "nsmallest", "nlargest", "median"), "sort"),
    **dict.fromkeys(("sum", "min", "max", "any", "all", "list", "tuple", "set", "dict"), "loop"),
    **dict.fromkeys(("frozenset", "Counter", "join", "fromkeys", "mean", "fsum"), "loop"),
    **dict.fromkeys(("countOf", "indexOf", "contains"), "search"),
}
_SEARCH_METHODS = frozenset({"index", "count", "remove", "__contains__"})
_APPLIERS = frozenset({"map", "filter", "filterfalse", "starmap", "reduce", "takewhile"})
_PAIRINGS = frozenset({"product", "combinations", "permutations", "combinations_with_replacement"})
_BUILT_INS = frozenset(dir(builtins))
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class _Walker:
    def __init__(self, file: FileExtents, function: Function | None) -> None:
        self.source = file.source
        self.function = function
        self.extents = Extents(file)
        self.passes: list[Pass] = []
        self.calls: list[Call] = []
        self.loops: list[tuple[int, ast.AST]] = []
        """The loops that may come round again, each with its level (0 if its length is fixed)."""
        self.arms: list[int] = []
        self.branches = 0
        self.callables: dict[str, ast.expr] = {}
        self.extended: set[tuple[str, bool]] = set()
        self.fed_back: ast.AST | None = None
        if function:
            self._declare(function)

    def _declare(self, function: Function) -> None:
        variables = self.extents.variables
        if outer := self.source.function[function]:
            for node in self.source.own(outer):
                if isinstance(node, ast.arg):
                    variables[node.arg] = Extent(0, frozenset({SHARED}))
                elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                    extent = self.extents.of(node.value)
                    variables[node.targets[0].id] = extent._replace(origins=frozenset({SHARED}))
        for parameter in parameters(function):
            shape = shape_of_hint(parameter.annotation)
            shape = "parameter" if shape == "unknown" else shape
            variables[parameter.arg] = Extent(0, frozenset({parameter.arg}), shape)

    def operand(self, extent: Extent) -> Operand:
        repeated = any(level > extent.level for level, _ in self.loops)
        return Operand(repeated, tuple(sorted(extent.origins)), extent.shape)

    def record(self, work: Work, node: ast.expr | ast.stmt, extent: Extent) -> None:
        over = self.operand(extent)
        if extent.level != FIXED and (over.repeated or over.origins):
            self.passes.append(Pass(work, node.lineno, node.col_offset, over))

    def bind(self, target: ast.AST, extent: Extent) -> None:
        if isinstance(target, ast.Name):
            if extent.level == FIXED and target.id in self.extents.file.grown:
                extent = Extent(self.extents.level, shape=extent.shape)
            self.extents.variables[target.id] = extent
        elif isinstance(target, ast.Tuple | ast.List):
            for part in target.elts:
                self.bind(part, extent.element or Extent(extent.level, extent.origins))

    @contextmanager
    def loop(self, node: ast.AST, extent: Extent) -> Iterator[None]:
        is_fixed = extent.level == FIXED
        self.extents.level += not is_fixed
        self.loops.append((0 if is_fixed else self.extents.level, node))
        for name in restarted_names(self.source, node) & self.extents.variables.keys():
            self.extents.variables[name] = self.extents.variables[name]._replace(
                level=self.extents.level, origins=frozenset()
            )
        yield
        self.loops.pop()
        self.extents.level -= not is_fixed

    @contextmanager
    def iteration(self, node: ast.AST, target: ast.AST | None, over: ast.expr) -> Iterator[None]:
        self.visit(over)
        extent = self.extents.of(over)
        if not (self.loops and fills_table(self.source, node, target, over, self.loops[-1][1])):
            self.record("loop", over, extent)
        with self.loop(node, extent):
            is_fixed = extent.level == FIXED
            item = (extent.element or extent) if is_fixed else Extent(self.extents.level)
            counter = last_name(over.func) if isinstance(over, ast.Call) and not is_fixed else ""
            if target:
                self.bind(target, item._replace(is_index=counter == "range"))
            if counter == "enumerate" and isinstance(target, ast.Tuple) and target.elts:
                self.bind(target.elts[0], item._replace(is_index=True))
            yield

    def block(self, statements: Sequence[ast.stmt], *, conditional: bool = False) -> None:
        loops, arms = self.loops, len(self.arms)
        if conditional and ends_in_jump(list(statements)):
            leaves = {ast.Continue: loops, ast.Break: loops[:-1]}
            self.loops = leaves.get(type(statements[-1]), [])
        for statement in statements:
            if statement not in self.source.unreachable:
                self.visit(statement)
        self.loops = loops
        del self.arms[arms:]

    def visit(self, node: ast.AST) -> None:
        match node:
            case ast.Name() | ast.Constant() | ast.FunctionDef() | ast.AsyncFunctionDef():
                pass
            case ast.For() | ast.AsyncFor():
                with self.iteration(node, node.target, node.iter):
                    self.block(node.body)
                self.block(node.orelse)
            case ast.While():
                self._while(node)
            case ast.If() | ast.IfExp():
                self._choice(node)
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.NamedExpr():
                self._assignment(node)
            case ast.Call():
                self._call(node)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                self._comprehension(node)
            case _:
                self._other(node)

    def _other(self, node: ast.AST) -> None:
        loops = self.loops
        match node:
            case ast.Compare(_, [ast.In() | ast.NotIn()], [pool]):
                self.record("search", node, self.extents.of(pool))
            case ast.Return(value):
                self.loops = []
                for name in self.extents.variables:
                    if value and builds_on(value, name):
                        grown = self.extents.variables[name]
                        self.record("concat", node, grown._replace(shape="parameter"))
            case ast.Raise():
                self.loops = []
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.match_case):
                self.branches += 1
                self.arms.append(self.branches)
                self.block(child.body, conditional=True)
                self.arms[-1] *= -1
            else:
                self.visit(child)
        self.loops = loops

    def _while(self, node: ast.While) -> None:
        """Only a counter that starts afresh makes a pass; a cursor that moves on does not."""
        counter, bound = counter_and_bound(self.source, node)
        start = self.extents.variables.get(counter)
        extent = Extent(self.extents.level)
        if bound and start and start.level >= self.extents.level and not start.origins:
            extent = self.extents.of(bound)
            self.record("loop", node, extent)
        with self.loop(node, extent):
            if start and extent.level != FIXED:
                self.extents.variables[counter] = Extent(self.extents.level, is_index=True)
            self.visit(node.test)
            self.block(node.body)
        self.block(node.orelse)

    def _choice(self, node: ast.If | ast.IfExp) -> None:
        self.visit(node.test)
        self.branches += 1
        branch = self.branches
        for arm, part in ((branch, node.body), (-branch, node.orelse)):
            self.arms.append(arm)
            if isinstance(part, list):
                self.block(part, conditional=True)
            else:
                self.visit(part)
            self.arms.pop()
        if isinstance(node, ast.If) and ends_in_jump(node.body):
            self.arms.append(-branch)

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
    ) -> None:
        outside = dict(self.extents.variables)
        with ExitStack() as loops:
            for part in node.generators:
                loops.enter_context(self.iteration(node, part.target, part.iter))
                for condition in part.ifs:
                    self.visit(condition)
            for result in (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,):
                self.visit(result)
        self.extents.variables = outside

    def _assignment(self, node: ast.Assign | ast.AnnAssign | ast.AugAssign | ast.NamedExpr) -> None:
        if node.value is None:
            return
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        target, value = targets[0], node.value
        before, after = self.extents.of(target), self.extents.of(value)
        name = ast.unparse(target) if isinstance(target, ast.Attribute) else last_name(target)
        is_deferred = isinstance(value, ast.Lambda) or last_name(_callee(value)) == "partial"
        if isinstance(target, ast.Name) and (is_deferred or isinstance(value, ast.Name)):
            self.callables[name] = value
        if before.shape == "text" and name in map(
            last_name, value.args if isinstance(value, ast.Call) else ()
        ):
            self.fed_back = value
        if not is_deferred:
            self.visit(value)
        if isinstance(node, ast.AugAssign):
            if isinstance(node.op, ast.Add) and "text" in (before.shape, after.shape):
                self._extended(name, node, before)
        elif builds_on(value, name) and {before.shape, after.shape} & {"text", "list"}:
            self._extended(name, node, before)
        else:
            for each in targets:
                self.bind(each, after._replace(shape="text") if self.fed_back is value else after)

    def _extended(self, name: str, node: ast.stmt | ast.expr, extent: Extent) -> None:
        """One finding for each variable, so that joining two `+=` into one removes nothing."""
        key = name, self.operand(extent).repeated
        if key not in self.extended:
            self.extended.add(key)
            self.record("concat", node, extent._replace(shape="text"))

    def _call(self, call: ast.Call) -> None:
        name = last_name(call.func)
        keys = [keyword.value for keyword in call.keywords if keyword.arg == "key"]
        if name in _APPLIERS and len(call.args) > 1:
            with self.iteration(call, None, call.args[1]):
                self._apply(call.args[0], call, [Extent(self.extents.level)])
            return
        for part in (call.func, *call.args, *(k.value for k in call.keywords if k.arg != "key")):
            self.visit(part)
        arguments = [self.extents.of(argument) for argument in call.args]
        subject = self._built_in_work(call, name, arguments)
        for key in keys:
            with self.loop(call, subject or widest(arguments)):
                self._apply(key, call, [Extent(self.extents.level)])
        self._apply(call.func, call, arguments)

    def _built_in_work(self, call: ast.Call, name: str, arguments: list[Extent]) -> Extent | None:
        if isinstance(call.func, ast.Attribute) and name in (*_SEARCH_METHODS, "sort"):
            extent = self.extents.of(call.func.value)
            if name in ("index", "count") and extent.shape not in ("text", "hashed"):
                extent = extent._replace(shape="list")
            self.record("sort" if name == "sort" else "search", call, extent)
            return extent
        if name in _PAIRINGS and arguments:
            sized = [extent for extent in arguments if extent.level != FIXED]
            twice = name != "product" or any(k.arg == "repeat" for k in call.keywords)
            for number, extent in enumerate(sized[:1] if twice else sized[1:]):
                over = self.operand(extent)._replace(repeated=True)
                self.passes.append(Pass("loop", call.lineno, call.col_offset + number, over))
        elif name in _WORK and arguments and name not in self.extents.file.functions:
            is_pairwise = name in ("min", "max", "join") and len(arguments) > 1
            first = call.args[0]
            is_counted = (
                isinstance(first, _COMPREHENSIONS) or last_name(_callee(first)) in _APPLIERS
            )
            if not is_pairwise and (_WORK[name] != "loop" or not is_counted):
                self.record(_WORK[name], call, arguments[0])
        return None

    def _apply(self, callee: ast.expr, call: ast.Call, arguments: list[Extent]) -> None:
        """Notes a call, looking through lambdas, partials and local names for them."""
        name = callee.id if isinstance(callee, ast.Name) else ""
        if name in self.callables:
            meant = self.callables.pop(name)
            self._apply(meant, call, arguments)
            self.callables[name] = meant
        elif isinstance(callee, ast.Lambda):
            outside = dict(self.extents.variables)
            given = zip(parameters(callee), arguments, strict=False)
            self.extents.variables.update((parameter.arg, extent) for parameter, extent in given)
            self.visit(callee.body)
            self.extents.variables = outside
        elif isinstance(callee, ast.Call) and last_name(callee.func) == "partial" and callee.args:
            held = [self.extents.of(argument) for argument in callee.args[1:]]
            self._apply(callee.args[0], callee, held + arguments)
        elif last_name(callee):
            self._note_call(callee, call, arguments)

    def _note_call(self, callee: ast.expr, call: ast.Call, arguments: list[Extent]) -> None:
        given = [(str(position), extent) for position, extent in enumerate(arguments)]
        given += [(k.arg, self.extents.of(k.value)) for k in call.keywords if k.arg]
        owner = callee.value if isinstance(callee, ast.Attribute) else None
        is_module = isinstance(owner, ast.Name) and owner.id in self.source.origins
        name = self.source.qualified(callee).rpartition(".")[2] or last_name(callee)
        if not owner and name in _BUILT_INS and name not in self.extents.file.functions:
            return
        self.calls.append(
            Call(
                name,
                self.operand(self.extents.of(owner)) if owner and not is_module else None,
                last_name(owner) in ("self", "cls"),
                call.lineno,
                call.col_offset,
                tuple((key, self.operand(e)) for key, e in given if e.level != FIXED),
                any(level for level, _ in self.loops),
                bool(self.loops),
                bool(self.function and moves_by_a_step(self.source, self.function, call)),
                self.fed_back is call,
                tuple(self.arms[-12:]),
            )
        )


def _callee(node: ast.expr) -> ast.expr | None:
    return node.func if isinstance(node, ast.Call) else None


def find_routines(source: Source) -> Iterator[Routine]:
    file = FileExtents(source)
    for function in source.functions:
        walker = _Walker(file, function)
        walker.block(function.body)
        caches, others = cache_decorators(source, function)
        yield Routine(
            function.name,
            source.scope[function],
            function.lineno,
            tuple(parameter.arg for parameter in parameters(function)),
            source.is_method(function),
            caches or keeps_results(source, function),
            others,
            tuple(walker.passes),
            tuple(walker.calls),
        )
    for name, value in source.globals.items():
        if isinstance(value, ast.Lambda):
            walker = _Walker(file, None)
            given = tuple(parameter.arg for parameter in parameters(value))
            walker.extents.variables = {p: Extent(0, frozenset({p}), "parameter") for p in given}
            walker.visit(value.body)
            work = tuple(walker.passes), tuple(walker.calls)
            yield Routine(name, MODULE, value.lineno, given, False, False, (), *work)
