"""Changes to what a function takes or returns, each made in its body and at its calls alike.

None of them is a mere renaming or reordering, so a call has to be worked out afresh.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from random import Random

from language_support.python.inside.analysis.source import last_name
from task_builder.build.generators.harmless.names import local_variables, renamed, synonyms, unused
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.build.generators.restructure.code import UnfitError
from task_builder.build.generators.restructure.constants import with_constant
from task_builder.build.generators.restructure.expressions import (
    HOLE,
    as_an_operand,
    expression,
    filled,
    is_boolean,
    is_constant,
    negated,
    variables,
)
from task_builder.build.generators.restructure.forms import Form, Parameter, Site
from task_builder.source.syntax import first_line, last_line

Twist = Callable[[Form, Parameter], Form | None]

_POSITION = re.compile(r"(\w+_)?(pos|position|index|idx|offset|start|col|column|level|depth)")
_PURE_BUILTINS = frozenset({"len", "str", "int", "float", "list", "tuple", "set", "type", "abs"})


def invert(form: Form, p: Parameter) -> Form | None:
    s, new = form.snippet, f"no_{p.name.removeprefix('is_')}"
    uses = _plain_uses(s, p.name)
    is_a_flag = p.default in ("True", "False") or p.annotation == "bool" or p == Parameter(p.name)
    if not (uses and is_a_flag and all(_is_tested(s, use) for use in uses)) or new in s.words:
        return None
    tests = [s.parent[use] if isinstance(s.parent[use], ast.UnaryOp) else use for use in uses]
    edits = [s.replacing(t, new if t not in uses else f"not {new}") for t in tests]  # type: ignore[arg-type]
    return _retaken(
        form,
        [p],
        [p._replace(name=new, default=p.default and negated(p.default))],
        lambda given: {new: negated(given[p.name])} if p.name in given else {},
        f"`{new}` takes the place of `{p.name}`, and means the opposite.",
        s.edited(edits),
        fake=_with_first(s, f"{p.name} = {new}"),
    )


def count_from_one(form: Form, p: Parameter) -> Form | None:
    if p.default or not _POSITION.fullmatch(p.name) or p.annotation not in ("", "int"):
        return None
    return _retaken(
        form,
        [p],
        [p],
        lambda given: {p.name: filled(f"{HOLE} + 1", given[p.name])},
        f"`{p.name}` is counted from 1, so it is one more than it was. Results are as before.",
        _bound(form.snippet, p.name, f"{p.name} - 1"),
        fake=form.snippet,
    )


def leave_to_callers(form: Form, p: Parameter) -> Form | None:
    """The body needs only one or two things about the argument, so callers pass those."""
    s, uses = form.snippet, _plain_uses(form.snippet, p.name)
    parts = [part for use in uses if (part := _part_taken(s, use))]
    names = {ast.unparse(part): f"{p.name}_{_word_for(part)}" for part in parts}
    values = [site.given.get(p.name, "") for site in form.sites]
    if p.default or not parts or len(parts) < len(uses) or len(set(names.values())) < len(names):
        return None
    is_repeatable = all(re.fullmatch(r"[\w.]+", value) for value in values)
    if len(names) > 1 + is_repeatable or s.words.intersection(names.values()):
        return None
    what = " and ".join(f"`{name}`" for name in names.values())
    return _retaken(
        form,
        [p],
        [Parameter(name, by_keyword=p.by_keyword) for name in names.values()],
        lambda given: {name: filled(text, given[p.name], p.name) for text, name in names.items()},
        f"It no longer takes `{p.name}`, but only what it needs of that: {what}.",
        s.edited(s.replacing(part, names[ast.unparse(part)]) for part in parts),
        fake=_with_first(s, f"{p.name} = {next(iter(names.values()))}"),
    )


def leave_first_step(form: Form, p: Parameter) -> Form | None:
    """The body begins by working a value out from the argument, so callers do that."""
    s, uses = form.snippet, form.snippet.uses(p.name)
    match s.body[0]:
        case ast.Assign([ast.Name(new)], value) if not p.default and len(s.body) > 2:
            text, first = ast.unparse(value), s.body[0]
        case _:
            return None
    inside = [use for use in uses if value in s.ancestors(use)]
    is_needed = new != p.name and (len(inside) < len(uses) or new in s.otherwise_bound)
    if is_needed or len(inside) != 1 or variables(text) != [p.name]:
        return None
    return _retaken(
        form,
        [p],
        [Parameter(new, by_keyword=p.by_keyword)],
        lambda given: {new: filled(text, given[p.name], p.name)},
        f"Its first statement, which works `{new}` out, becomes its callers' job: they pass the"
        " result.",
        s.edited(s.swap_lines(first.lineno, last_line(first))),
        fake=_with_first(s, f"{p.name} = {new}"),
    )


def take_from_callers(form: Form, p: Parameter) -> Form | None:
    """Every call works the argument out in the same way, so the body does that."""
    s, values = form.snippet, [site.given.get(p.name, "") for site in form.sites]
    if not all(values):
        return None
    if len(set(values)) == 1 and is_constant(values[0]) and values[0] != p.default:
        note = f"`{p.name}` goes. It acts as if that were what all its callers pass now."
        return _retaken(form, [p], [], lambda given: {}, note, _bound(s, p.name, values[0]))
    used = [variables(value) for value in values]
    if any(
        len(names) != 1 or names[0] in ("?", value)
        for names, value in zip(used, values, strict=True)
    ):
        return None
    patterns = {filled(value, HOLE, names[0]) for names, value in zip(used, values, strict=True)}
    new = unused(s, [used[0][0].replace("self", "owner"), "source"])
    is_local = all(
        n[0] not in x.use.file.resolver.imports for n, x in zip(used, form.sites, strict=True)
    )
    if len(patterns) > 1 or not new or not is_local:
        return None
    value = filled(patterns.pop(), new)
    return _retaken(
        form,
        [p],
        [Parameter(new, by_keyword=p.by_keyword)],
        lambda given: {new: variables(given[p.name])[0]},
        f"Its callers all work `{p.name}` out in the same way, from one value. It takes that value"
        f" as `{new}` instead, and does the work itself.",
        _bound(s, p.name, value),
        fake=_with_first(s, f"{p.name} = {new}"),
    )


def pair(form: Form, p: Parameter) -> Form | None:
    later = form.parameters[form.parameters.index(p) + 1 :]
    if p.default or not later or later[0].default:
        return None
    other = later[0]
    new = f"{p.name}_{other.name}"
    return _retaken(
        form,
        [p, other],
        [Parameter(new, by_keyword=p.by_keyword)],
        lambda given: {new: f"({given[p.name]}, {given[other.name]})"},
        f"`{p.name}` and `{other.name}` come as one tuple, in that order.",
        _with_first(form.snippet, f"{p.name}, {other.name} = {new}"),
    )


def reverse_results(form: Form) -> Form | None:
    s, values = form.snippet, _returned(form.snippet)
    targets = [getattr(site.parent, "targets", [None])[0] for site in form.sites]
    tuples = [each for each in (*values, *targets) if isinstance(each, ast.Tuple)]
    if not values or len(tuples) < len(values) + len(targets):
        return None
    members = [member for each in tuples for member in each.elts]
    if len({len(t.elts) for t in tuples}) > 1 or any(isinstance(m, ast.Starred) for m in members):
        return None
    edits = [
        s.replacing(each, ast.unparse(ast.Tuple(each.elts[::-1]))[1:-1])
        for each in tuples[: len(values)]
    ]
    return replace(
        form,
        snippet=s if form.faked == "result" else s.edited(edits),
        result="reversed",
        notes=(*form.notes, "The values that it returns come in the opposite order."),
        fakeable=(*form.fakeable, "result"),
    )


def negate_result(form: Form) -> Form | None:
    s, values = form.snippet, _returned(form.snippet)
    if not values or not all(map(is_boolean, values)):
        return None
    edits = [s.replacing(value, negated(ast.unparse(value))) for value in values]
    return replace(form, snippet=s.edited(edits), result="negated")


def leave_last_step(form: Form) -> Form | None:
    """The body ends by doing something to one variable, so callers do that."""
    s, values = form.snippet, _returned(form.snippet)
    names = variables(text := ast.unparse(values[0])) if len(values) == 1 else []
    if len(names) != 1 or names[0] not in local_variables(s) or text == names[0]:
        return None
    if sum(values[0] in s.ancestors(use) for use in s.uses(names[0])) > 1:
        return None
    return replace(
        form,
        snippet=s if form.faked == "result" else s.edited(s.swap(values[0], names[0])),
        result="unfinished",
        last_step=filled(text, HOLE, names[0]),
        notes=(
            *form.notes,
            f"It returns `{names[0]}` as it is, and leaves the rest to its callers.",
        ),
        fakeable=(*form.fakeable, "result"),
    )


OF_PARAMETERS: Sequence[Twist] = (
    invert,
    count_from_one,
    leave_to_callers,
    leave_first_step,
    take_from_callers,
)
OF_RESULTS = (negate_result, leave_last_step)


def twisted(form: Form, chance: Random, results: Sequence[Callable[[Form], Form | None]]) -> Form:
    """With up to three twists, and its parameters in another order. Raises UnfitError."""
    start, count, unused_twists = form, 0, chance.sample(OF_PARAMETERS, len(OF_PARAMETERS))
    for p in chance.sample(form.parameters, len(form.parameters)):
        for twist in unused_twists if count < 2 else ():
            if new := twist(form, p):
                form, count = new, count + 1
                unused_twists.remove(twist)
                break
    if new := next(filter(None, (twist(form) for twist in results)), None):
        form, count = new, count + 1
    if not count:
        raise UnfitError
    # A script can undo this one, so it only adds to another.
    untouched = [p for p in form.parameters if p in start.parameters] if count < 2 else []
    form = next(filter(None, (pair(form, p) for p in untouched)), form)
    return replace(form, parameters=tuple(chance.sample(form.parameters, len(form.parameters))))


def with_other_names(form: Form) -> Form:
    for p in form.parameters:
        s = form.snippet
        taken = {each.name for each in form.parameters}
        new = unused(s, (name for name in synonyms(p.name) if name not in taken))
        if new and _is_unshadowed(s, p.name) and (edits := renamed(s, p.name, new)):

            def given_as(
                given: Mapping[str, str], old: str = p.name, new: str = new
            ) -> Mapping[str, str]:
                return {new: given[old]} if old in given else {}

            form = _retaken(form, [p], [p._replace(name=new)], given_as, "", s.edited(edits))
    return form


def _retaken(
    form: Form,
    old: Sequence[Parameter],
    new: Sequence[Parameter],
    arguments: Callable[[Mapping[str, str]], Mapping[str, str]],
    note: str,
    snippet: Snippet,
    fake: Snippet | None = None,
) -> Form:
    """`fake` is a body that takes the new parameters, and treats them as it did the old."""
    gone, place = {p.name for p in old}, form.parameters.index(old[0])
    kept = [p for p in form.parameters if p not in old]
    sites = [
        Site(use, {k: v for k, v in given.items() if k not in gone} | dict(arguments(given)))
        for use, given in form.sites
    ]
    return replace(
        form,
        snippet=fake if fake and form.faked == old[0].name else snippet,
        parameters=(*kept[:place], *new, *kept[place:]),
        sites=tuple(sites),
        notes=(*form.notes, note),
        fakeable=(*form.fakeable, *[old[0].name] * bool(fake)),
    )


def _is_unshadowed(s: Snippet, name: str) -> bool:
    return not any(isinstance(node, ast.arg) and node.arg == name for node in s.everything)


def _plain_uses(s: Snippet, name: str) -> list[ast.Name]:
    """None if it is assigned, or if any use cannot be edited."""
    uses = s.uses(name)
    is_plain = all(isinstance(use.ctx, ast.Load) and use in s.nodes for use in uses)
    return uses if is_plain and _is_unshadowed(s, name) else []


def _is_tested(s: Snippet, node: ast.AST) -> bool:
    above = s.parent[node]
    if isinstance(above, ast.BoolOp):
        return _is_tested(s, above)
    is_under_not = isinstance(above, ast.UnaryOp) and isinstance(above.op, ast.Not)
    return is_under_not or getattr(above, "test", None) is node


def _part_taken(s: Snippet, use: ast.Name) -> ast.expr | None:
    """Such as `p.name`, `p[0]`, `p.lower()` or `len(p)`."""
    part = s.parent[use]
    if isinstance(part, ast.Attribute) and getattr(s.parent[part], "func", None) is part:
        part = s.parent[part]
    match part:
        case ast.Attribute(_, _, ast.Load()) | ast.Subscript(_, ast.Constant(int()), ast.Load()):
            return part
        case ast.Call(ast.Name(name), [_], []) if name in _PURE_BUILTINS:
            return part
        case ast.Call(ast.Attribute(owner)) if owner is use and len(s.uses(use.id)) == 1:
            is_used = not isinstance(s.parent[part], ast.Expr)
            return part if is_used and variables(ast.unparse(part)) == [use.id] else None
    return None


def _word_for(part: ast.expr) -> str:
    if isinstance(part, ast.Subscript):
        return ast.unparse(part.slice)
    named = part.func if isinstance(part, ast.Call) else part
    return last_name(named).strip("_")


def _with_first(s: Snippet, statement: str) -> Snippet:
    line = first_line(s.body[0])
    return s.edited(s.swap_lines(line, line - 1, s.indent(s.body[0]) + statement))


def _bound(s: Snippet, name: str, value: str) -> Snippet:
    """The body, where `name` has this value. It is written in place if that reads naturally."""
    uses = _plain_uses(s, name)
    is_repeated = any(isinstance(n, ast.For | ast.While) for u in uses for n in s.ancestors(u))
    if isinstance(constant := expression(value), ast.Constant):
        s = with_constant(s, name, constant)
    elif len(uses) == 1 and not is_repeated:
        return s.edited(s.swap(uses[0], as_an_operand(value)))
    return _with_first(s, f"{name} = {value}") if s.uses(name) else s


def _returned(s: Snippet) -> list[ast.expr]:
    """None unless every way out, other than an exception, returns a value."""
    own = [node for node in s.everything if s.is_own(node)]
    values = [node.value for node in own if isinstance(node, ast.Return)]
    is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own)
    is_closed = isinstance(s.body[-1], ast.Return | ast.Raise) and all(values)
    is_plain = isinstance(s.function, ast.FunctionDef) and not is_generator
    return [value for value in values if value] if is_closed and is_plain else []
