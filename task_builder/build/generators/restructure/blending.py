"""Writes a function's body into one of its callers, so that the seams do not show."""

from __future__ import annotations

import ast
import re
from collections.abc import Container, Iterator, Sequence
from functools import reduce
from random import Random

from task_builder.build.generators.harmless.branches import expand_conditional
from task_builder.build.generators.harmless.expressions import is_one_line, put
from task_builder.build.generators.harmless.names import renamed, unused
from task_builder.build.generators.harmless.rewriting import long_lines, tidied
from task_builder.build.generators.harmless.snippets import Snippet, shifted
from task_builder.build.generators.harmless.statements import expand_comprehension
from task_builder.build.generators.inlining.calls import bound_names, can_be_inlined, inlined
from task_builder.build.generators.inlining.returns import falls_through
from task_builder.build.generators.restructure.code import UnfitError, calls_of
from task_builder.build.generators.restructure.constants import specialised, with_constant
from task_builder.source.syntax import last_line

_HARMLESS_CHANGES = 5
_MOST_LINES_REPEATED = 8
_RENAMINGS = {"return_early": "matches", "should_return": "applies", "inner_self": "owner"}
_COMMENT = re.compile(r"(?m)^[ \t]*#.*\n")
_CONDITIONAL = (ast.BoolOp, ast.IfExp, ast.Lambda, ast.comprehension)


def blended(caller: Snippet, function: Snippet, chance: Random, line_length: int) -> Snippet:
    """The caller, with a reworded body in the place of one call. Raises UnfitError."""
    if not (can_be_inlined(function) and caller.is_editable):
        raise UnfitError
    function = Snippet(_COMMENT.sub("", function.text))
    name = function.function.name
    for s in _spellings(caller, name):
        for call in calls_of(s, name):
            if not _is_plain_call(s, call, function):
                continue
            body, _ = tidied(specialised(function, call), chance, _HARMLESS_CHANGES, line_length)
            # Each way out gets a branch, for the caller's next statement to go into.
            body = body.edited(expand_conditional(body, body.body[-1]) or ())
            if edits := inlined(s, call, body):
                targets = map(ast.unparse, getattr(s.parent[call], "targets", ()))
                return _smoothed(s.edited(edits), caller, set(targets), line_length)
    raise UnfitError


def _smoothed(s: Snippet, caller: Snippet, targets: set[str], line_length: int) -> Snippet:
    variables = sorted(bound_names(s) - caller.words | targets)
    s = reduce(_without_alias, variables, s)
    foreign = {line.strip() for line in s.lines} - {line.strip() for line in caller.lines}
    for variable in variables:
        s = _without_variable(s, variable, line_length)
    s = _with_a_shared_ending(s, foreign)
    # These names made sense only in a function of its own.
    for old, new in _RENAMINGS.items():
        s = s if new in s.words else s.edited(renamed(s, old, new) or ())
    return s


def _is_plain_call(s: Snippet, call: ast.Call, function: Snippet) -> bool:
    """Whether the parameters get just what the call shows."""
    receiver = ast.unparse(getattr(call.func, "value", call.func))
    decorators = list(map(ast.unparse, function.function.decorator_list))
    if decorators:
        return decorators == ["staticmethod"] or (decorators, receiver) == (["classmethod"], "cls")
    return isinstance(call.func, ast.Name) or receiver.partition(".")[0] in bound_names(s)


def _spellings(s: Snippet, name: str) -> Iterator[Snippet]:
    """The function, then forms of it in which a call is nearer to being a statement."""
    yield s
    for call in calls_of(s, name):
        around = s.ancestors(call)
        statement = next(node for node in around if isinstance(node, ast.stmt))
        inner = around[: around.index(statement)]
        if edits := expand_comprehension(s, statement) or expand_conditional(s, statement):
            yield from _spellings(s.edited(edits), name)
            continue
        is_certain = not any(isinstance(n, _CONDITIONAL) or hasattr(n, "generators") for n in inner)
        earlier = (n for n in ast.walk(statement) if isinstance(n, ast.Call) and n in s.nodes)
        is_first = all(s.end(other) > s.start(call) for other in earlier)
        new = unused(s, ["outcome", "answer"])
        if new and is_certain and is_first and not hasattr(statement, "body"):
            line = f"{s.indent(statement)}{new} = {ast.unparse(call)}"
            above = s.swap_lines(statement.lineno, statement.lineno - 1, line)
            yield s.edited([*above, *s.swap(call, new)])


def _without_alias(s: Snippet, name: str) -> Snippet:
    """Writes `other` for a variable that begins as `name = other`, where the two cannot part."""
    uses = sorted(s.uses(name), key=lambda use: use.lineno)
    match s.parent[uses[0]] if uses else None:
        case ast.Assign([target], ast.Name(other)) as first if target is uses[0]:
            later = [use for use in s.uses(other) if use.lineno > first.lineno]
        case _:
            return s
    around = s.ancestors(first)
    is_constant = all(isinstance(use.ctx, ast.Load) for use in (*uses[1:], *later))
    is_spare = not later and other in bound_names(s) - {"self", "cls"}
    is_spare &= not any(isinstance(above, ast.For | ast.While) for above in around)
    is_leading = s.after(first) and uses[-1].lineno <= last_line(s.after(first)[-1])
    if is_leading and (is_constant or is_spare) and (edits := renamed(s, name, other)):
        return s.edited([*s.swap_lines(first.lineno, first.lineno), *edits[1:]])
    return s


def _without_variable(s: Snippet, name: str, line_length: int) -> Snippet:
    """Drops a constant that nothing reads. A value that is only handed on is used where made."""
    stores = [s.parent[use] for use in s.uses(name) if isinstance(use.ctx, ast.Store)]
    match [use for use in s.uses(name) if isinstance(use.ctx, ast.Load)], stores:
        case [], [ast.Assign([ast.Name()], ast.Constant()) as idle] if len(s.block_of(idle)) > 1:
            return s.edited(s.swap_lines(idle.lineno, last_line(idle)))
        case [read], _ if read in s.nodes:
            user = next(node for node in s.ancestors(read) if isinstance(node, ast.stmt))
        case _:
            return s
    block = s.block_of(user)
    ends = list(_ends(block[: block.index(user)]))
    around = s.ancestors(read)[: s.ancestors(read).index(user)]
    repeated = (len(ends) - 1) * (last_line(user) - user.lineno + 1)
    if (
        set(ends) != set(stores)
        or repeated > _MOST_LINES_REPEATED
        or (hasattr(user, "body") and not isinstance(user, ast.If))
        or any(isinstance(node, _CONDITIONAL) or hasattr(node, "generators") for node in around)
    ):
        return s
    edits = s.swap_lines(user.lineno, last_line(user))
    for end in ends:
        match end:
            case ast.Assign([ast.Name()], value) if is_one_line(end):
                text = _with_value(s, user, read, value)
            case _:
                return s
        if text is None or (not text and len(s.block_of(end)) == 1):
            return s
        text = shifted(text, s.indent(user), s.indent(end))
        edits.append(s.replacing_lines(end.lineno, end.lineno, text))
    new = s.edited(edits)
    return s if long_lines(new, line_length) > long_lines(s, line_length) else new


def _with_value(s: Snippet, user: ast.stmt, read: ast.Name, value: ast.expr) -> str | None:
    """The statement's lines, with the value for the variable. None if that would read oddly."""
    start, end = s.line_start(user.lineno), s.line_start(last_line(user) + 1)
    if not isinstance(value, ast.Constant):
        [edit] = put(s, read, s.of(value))
        return s.text[start : edit.start] + edit.new + s.text[edit.end : end]
    # The `pass` keeps the body from becoming empty.
    head = f"{s.indent(s.function)}def alone():\n"
    alone = Snippet(f"{head}{s.indent(user)}pass\n{s.text[start:end]}")
    alone = with_constant(alone, read.id, value)
    return None if alone.uses(read.id) else alone.text.partition("pass\n")[2]


def _with_a_shared_ending(s: Snippet, foreign: Container[str]) -> Snippet:
    """Each of the body's last branches gets what follows it, up to a statement of the caller's.

    No run of statements is then the body and nothing else. `foreign` has the body's lines.
    """

    def is_foreign(node: ast.stmt) -> bool:
        return s.line(node.lineno).strip() in foreign

    for node in sorted((n for n in s.nodes if isinstance(n, ast.If)), key=lambda n: -n.lineno):
        own = next((each for each in s.after(node) if not is_foreign(each)), None)
        if not (own and is_foreign(node)):
            continue
        first, last, indent = last_line(node) + 1, last_line(own), s.indent(node)
        text, ends = s.of_lines(first, last).lstrip("\n"), list(_ends([node]))
        is_open = not node.orelse
        repeated = (len(ends) - 1) * (text.count("\n") + 1)
        if not 0 < repeated <= _MOST_LINES_REPEATED or ends.count(None) > is_open:
            continue
        edits = []
        for end in filter(None, ends):
            lines = shifted(text, indent, s.indent(end))
            edits += s.swap_lines(last_line(end) + 1, last_line(end), lines)
        if not is_open:
            edits += s.swap_lines(first, last)
        elif falls_through([own]):
            edits += s.swap_lines(
                first, last, f"{indent}else:", shifted(text, indent, indent + s.step)
            )
        return s.edited(edits)
    return s


def _ends(block: Sequence[ast.stmt]) -> Iterator[ast.stmt | None]:
    """The last statement of each way through, or None for a way that has none."""
    match block[-1:]:
        case [ast.If(_, body, orelse)]:
            yield from (*_ends(body), *_ends(orelse))
        case [ast.Raise() | ast.Return() | ast.Break() | ast.Continue()]:
            return
        case last:
            yield next(iter(last), None)
