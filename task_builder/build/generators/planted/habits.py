"""Bad habits of layout and naming. Each rule gives the edits for one node, or None."""

from __future__ import annotations

import ast
import re

from task_builder.build.generators.harmless.expressions import is_one_line
from task_builder.build.generators.harmless.names import renamed, unused
from task_builder.build.generators.harmless.rewriting import first_store
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.splicing import Edit
from task_builder.source.syntax import last_line

_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Raise, ast.Continue, ast.Break)
_SHORT_LINE = 79
_LONGEST_LINE = 160
_BUILTIN_FOR = {
    word: builtin
    for builtin, words in {
        "list": "items values parts lines result results ret tokens children rows chunks entries",
        "dict": "attrs mapping options params table",
        "str": "text string s",
        "type": "kind cls typ klass",
        "id": "key ident label",
        "len": "length size",
        "sum": "total count",
        "max": "end hi high limit maximum stop",
        "min": "lo low minimum",
        "next": "nxt following",
        "iter": "it iterator",
        "input": "data src source",
        "format": "fmt template",
        "object": "obj target",
        "chr": "c ch char",
    }.items()
    for word in words.split()
}
_LIST_WORDS = frozenset({"items", "parts", "values", "result", "size", "count", "n", "rows"})


def camel_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])_([a-z])", lambda found: found[1].upper(), name)


def use_camel_case(s: Snippet, node: ast.AST) -> list[Edit] | None:
    old = first_store(s, node)
    return renamed(s, old, new) if old and (new := unused(s, [camel_case(old)])) else None


def use_ambiguous_name(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """Cuts a name such as `line` or `level` down to `l`."""
    old = first_store(s, node)
    fits = old in _LIST_WORDS or any(word.startswith("l") for word in old.split("_"))
    return renamed(s, old, "l") if fits and "l" not in s.words else None


def shadow_builtin(s: Snippet, node: ast.AST) -> list[Edit] | None:
    old = first_store(s, node)
    new = _BUILTIN_FOR.get(old.rpartition("_")[2])
    if new == "list" and not old.endswith("s"):
        value = getattr(s.parent[node], "value", None)
        new = new if isinstance(value, ast.List | ast.ListComp) else None
    return renamed(s, old, new) if new and new not in s.words else None


def put_body_beside_test(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.If(_, [only], []) if isinstance(only, _SIMPLE) and s.has_plain_head(node):
            line = f"{s.line(node.lineno)} {s.of(only)}"
            if is_one_line(only) and not s.has_comment(node) and len(line) <= _SHORT_LINE:
                return s.swap_lines(node.lineno, last_line(node), line)
    return None


def join_with_semicolon(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if not isinstance(node, ast.Assign | ast.AugAssign):
        return None
    match s.after(node):
        case [ast.Assign() | ast.AugAssign() as other, *_] if last_line(other) == node.lineno + 1:
            line = f"{s.line(node.lineno)}; {s.of(other)}"
            if not s.has_comment(node, other) and len(line) <= _SHORT_LINE:
                return s.swap_lines(node.lineno, last_line(other), line)
    return None


def unwrap_statement(s: Snippet, node: ast.AST) -> list[Edit] | None:
    if not isinstance(node, _SIMPLE) or is_one_line(node) or s.has_comment(node):
        return None
    text = re.sub(r"(?<=[(\[{])\n\s*", "", s.of(node))
    text = re.sub(r"\n\s*", " ", re.sub(r",?\n\s*(?=[)\]}])", "", text))
    length = node.col_offset + len(text)
    if not 90 < length <= _LONGEST_LINE:
        return None
    edits = s.swap(node, text)
    # Dropping the comma of a tuple with one item would change it.
    return edits if ast.dump(s.edited(edits).function) == ast.dump(s.function) else None


def leave_debug_comment(s: Snippet, node: ast.AST) -> list[Edit] | None:
    match node:
        case ast.Assign([ast.Name(name)], ast.Call() | ast.BinOp() | ast.Subscript()):
            shown = (f"print({name})", f'print("{name}:", {name})', f"print(repr({name}))")
            comment = f"# {shown[(len(name) + node.lineno) % len(shown)]}"
        case ast.For(ast.Name(name)):
            head = s.line(node.lineno)
            if not head.endswith(":") or node.body[0].lineno != node.lineno + 1:
                return None
            comment = f"{s.indent(node.body[0])}# print({name})"
            return s.swap_lines(node.lineno, node.lineno, head, comment)
        case _:
            return None
    last = last_line(node)
    return s.swap_lines(last, last, s.line(last), s.indent(node) + comment)


def leave_unused_variable(s: Snippet, node: ast.AST) -> list[Edit] | None:
    """The remains of something that was taken out."""
    match node:
        case ast.ExceptHandler(ast.expr() as caught, None) if is_one_line(caught):
            name, line = unused(s, ["e", "exc"]), s.line(node.lineno)
            if name and line.endswith(":"):
                return s.swap_lines(node.lineno, node.lineno, f"{line[:-1]} as {name}:")
        case ast.Expr(ast.Call(ast.Name() | ast.Attribute(ast.Name("self")))) if is_one_line(node):
            if name := unused(s, ["result", "status"]):
                return s.swap(node, f"{name} = {s.of(node)}")
        case ast.For() | ast.While() if not s.line(node.lineno - 1).lstrip().startswith("#"):
            choices = [("count", "0"), ("found", "False"), ("previous", "None"), ("seen", "set()")]
            name, value = choices[len(s.line(node.lineno)) % len(choices)]
            if unused(s, [name]):
                lines = f"{s.indent(node)}{name} = {value}", s.line(node.lineno)
                return s.swap_lines(node.lineno, node.lineno, *lines)
    return None
