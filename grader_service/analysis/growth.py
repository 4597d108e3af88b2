"""Finds work that grows faster than its input, following calls between a project's functions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from grader_service.analysis.project import Project
from language_support.python.inside.analysis.facts import SHARED, Call, Operand, Pass, Routine

_RULES = {
    "loop": ("WC101", "A whole collection is walked on each turn of a loop"),
    "sort": ("WC102", "The same collection is sorted on each turn of a loop"),
    "search": ("WC103", "A list is searched from its start on each turn of a loop"),
    "concat": ("WC104", "A string or list is copied and extended on each turn of a loop"),
}
_BUILT_IN_METHODS = frozenset(name for kind in (str, list, dict, set) for name in dir(kind))
_MAX_CALL_DEPTH = 60
_MAX_PASSES_FOLLOWED = 16
_MAX_CYCLE = 200


class Growth(NamedTuple):
    path: str
    scope: str
    line: int
    code: str
    message: str
    through: tuple[str, str, int] | None = None
    """The path, scope and line of the work, if a call leads to it."""


@dataclass(eq=False)
class _Node:
    path: str
    routine: Routine
    calls: list[tuple[Call, _Node]] = field(default_factory=list)
    lists: set[str] = field(default_factory=set)
    """The parameters that some caller gives a list."""
    remembers: bool = False
    summary: list[tuple[str, _Site]] | None = None

    def is_list(self, operand: Operand) -> bool:
        is_given_list = operand.shape == "parameter" and not self.lists.isdisjoint(operand.origins)
        return operand.shape == "list" or is_given_list


class _Site(NamedTuple):
    node: _Node
    work: Pass


def _bound(call: Call, callee: Routine) -> dict[str, Operand]:
    """A call's arguments by the parameter that receives them."""
    names = callee.parameters[callee.is_method :]
    bound = {
        names[int(key)] if key.isdigit() and int(key) < len(names) else key: operand
        for key, operand in call.arguments
    }
    if call.receiver and callee.is_method and callee.parameters:
        bound[callee.parameters[0]] = call.receiver
    bound[SHARED] = Operand(call.in_loop, (SHARED,), "unknown")
    return bound


def _link(project: Project) -> list[_Node]:
    nodes = [_Node(path, r) for path, facts in project.files.items() for r in facts.routines]
    named: dict[str, list[_Node]] = defaultdict(list)
    for node in nodes:
        name = node.routine.name
        owner = node.routine.scope.rpartition(".")[0].rpartition(".")[2]
        named[owner if name == "__init__" and owner else name].append(node)
    for node in nodes:
        wrappers = (other for name in node.routine.decorators for other in named.get(name, ()))
        node.remembers = node.routine.remembers or any(w.routine.remembers for w in wrappers)
        for call in node.routine.calls:
            if call.name in named and (callee := _callee(node, call, named[call.name])):
                node.calls.append((call, callee))
    pending = list(nodes)
    while pending:
        node = pending.pop()
        for call, callee in node.calls:
            given = {name for name, o in _bound(call, callee.routine).items() if node.is_list(o)}
            if not given <= callee.lists:
                callee.lists |= given
                pending.append(callee)
    return nodes


def _callee(caller: _Node, call: Call, candidates: list[_Node]) -> _Node | None:
    """The nearest function of that name, if there is just one."""
    if call.receiver and not call.on_self and call.name in _BUILT_IN_METHODS:
        return None
    if call.receiver:
        candidates = [node for node in candidates if "." in node.routine.scope]
    scope = caller.routine.scope

    def distance(node: _Node) -> tuple[bool, ...]:
        theirs = node.routine.scope
        return (
            node.routine.is_method != bool(call.receiver),
            node.path != caller.path,
            not call.receiver and theirs != scope,
            not call.receiver and theirs != call.name,
            call.on_self and theirs.rpartition(".")[0] != scope.rpartition(".")[0],
        )

    ranked = sorted(candidates[:50], key=distance)
    is_clear = len(ranked) == 1 or (ranked and distance(ranked[0]) < distance(ranked[1]))
    return ranked[0] if is_clear else None


def _counts(node: _Node, work: Pass) -> bool:
    return work.work != "search" or node.is_list(work.over)


def _steps_through(node: _Node) -> Call | None:
    """The call by which a function loops through recursion, if it does."""
    return next((call for call, callee in node.calls if callee is node and call.steps), None)


def _summary(node: _Node, depth: int = 0) -> list[tuple[str, _Site]]:
    """The passes that one call makes, each with the parameter that it runs over."""
    if node.summary is None:
        node.summary = []
        if node.remembers or depth > _MAX_CALL_DEPTH:
            return []
        passes = [work for work in node.routine.passes if _counts(node, work)]
        if call := _steps_through(node):
            over = Operand(False, node.routine.parameters[node.routine.is_method :], "unknown")
            passes.append(Pass("loop", call.line, call.column, over))
        found = [(name, _Site(node, work)) for work in passes for name in work.over.origins]
        for call, callee in node.calls:
            for operand, site in _passes_behind(call, callee, depth + 1):
                found += [(name, site) for name in operand.origins]
        node.summary = list(dict.fromkeys(found))[:_MAX_PASSES_FOLLOWED]
    return node.summary


def _passes_behind(call: Call, callee: _Node, depth: int = 0) -> Iterator[tuple[Operand, _Site]]:
    if summary := _summary(callee, depth):
        bound = _bound(call, callee.routine)
        for name, site in summary:
            # A helper that returns `text + more` is a fault only if its result is fed back.
            needs_feedback = site.work.work == "concat" and site.work.over.shape == "parameter"
            if name in bound and (call.feeds_back or not needs_feedback):
                yield bound[name], site


def _repeated_work(node: _Node, follow_calls: bool) -> Iterator[Growth]:
    place = node.path, node.routine.scope
    recurs = not node.remembers and _steps_through(node) and not _branches_out(node)
    for work in node.routine.passes:
        by_recursion = recurs and work.over.origins and work.work != "concat"
        if (work.over.repeated or by_recursion) and _counts(node, work):
            yield Growth(*place, work.line, *_RULES[work.work])
    reported = set[_Site]()
    for call, callee in node.calls if follow_calls else ():
        behind = _passes_behind(call, callee) if callee is not node else ()
        for site in (site for o, site in behind if o.repeated and site not in reported):
            reported.add(site)
            code, message = _RULES[site.work.work]
            where = f"{site.node.path}:{site.work.line}"
            through = site.node.path, site.node.routine.scope, site.work.line
            yield Growth(*place, call.line, code, f"{message}, by `{call.name}` ({where})", through)


def _leads_back(start: _Node, goal: _Node) -> bool:
    """Whether calls lead from `start` to `goal` with no cache on the way."""
    seen, pending = {start}, [start]
    while pending and len(seen) < _MAX_CYCLE:
        node = pending.pop()
        if node is goal:
            return True
        for _, callee in () if node.remembers else node.calls:
            if callee not in seen:
                seen.add(callee)
                pending.append(callee)
    return False


def _branches_out(node: _Node, follow_calls: bool = True) -> bool:
    returning = [
        call
        for call, callee in node.calls[:_MAX_CYCLE]
        if call.steps and (follow_calls or callee is node) and _leads_back(callee, node)
    ]
    return any(call.fans_out for call in returning) or any(
        not any(-arm in second.arms for arm in first.arms)
        for first, second in combinations(returning, 2)
    )


def find_growth(project: Project, *, follow_calls: bool) -> list[Growth]:
    found: list[Growth] = []
    for node in _link(project):
        found += _repeated_work(node, follow_calls)
        if not node.remembers and _branches_out(node, follow_calls):
            message = f"`{node.routine.name}` branches into itself and does not keep its results"
            found.append(Growth(node.path, node.routine.scope, node.routine.line, "WC105", message))
    return found
