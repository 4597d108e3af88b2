"""Takes out docstrings and annotations."""

from __future__ import annotations

import ast
import io
import re
import tokenize
from collections.abc import Collection

from language_support.python.inside.analysis.source import last_name, parameters
from task_builder.build.generators.harmless.modules import Definition
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.splicing import Edit
from task_builder.source.syntax import last_line

# Other decorators may read the docstring or the annotations.
_INERT_DECORATORS = frozenset({"staticmethod", "classmethod", "property", "contextmanager"})


def is_strippable(found: Definition) -> bool:
    is_inert = all(last_name(d) in _INERT_DECORATORS for d in found.node.decorator_list)
    is_plain = isinstance(found.node, ast.FunctionDef)
    return is_plain and is_inert and bool(found.snippet.body) and bool(found.snippet.step)


def _is_public(found: Definition) -> bool:
    module = found.module
    names = [*module.path.removesuffix(".py").split("/"), *found.scope.split(".")]
    if any(name.startswith("_") and not name.endswith("__") for name in names):
        return False
    is_exported = re.search(rf"""['"]{found.scope.partition(".")[0]}['"]""", module.text)
    return "__all__" not in module.words or bool(is_exported)


def has_docstring_to_strip(found: Definition) -> bool:
    """Whether it has one, and a user could call it by its name."""
    has_one = '"""' not in (ast.get_docstring(found.node) or '"""')
    return has_one and _is_public(found) and not found.node.name.startswith("_")


def without_docstring(s: Snippet) -> Snippet:
    docstring = s.function.body[0]
    last = last_line(docstring)
    while not s.line(last + 1).strip():
        last += 1
    return s.edited(s.swap_lines(docstring.lineno, last))


def annotated(found: Definition) -> list[str]:
    """The parameters that have annotations. A type checker can infer the result's."""
    given = parameters(found.snippet.function)
    return [p.arg for p in given if p.annotation and p.arg not in ("self", "cls")]


def colon_of(s: Snippet) -> int:
    """Where the colon is that ends the signature."""
    depth = 0
    for token in tokenize.generate_tokens(io.StringIO(s.text).readline):
        if token.type == tokenize.OP:
            depth += (token.string in "([{") - (token.string in ")]}")
            if token.string == ":" and not depth and token.start[0] + 1 >= s.function.lineno:
                break
    return s.line_start(token.start[0] + 1) + token.start[1]


def without_annotations(s: Snippet, names: Collection[str], line_length: int) -> Snippet:
    edits = []
    for parameter in (p for p in parameters(s.function) if p.arg in names):
        start, end = s.span(parameter)
        equals = re.match(r"\s*=\s*", s.text[end:])
        bare = parameter.arg + "=" * bool(equals)
        edits.append(Edit(start, end + (equals.end() if equals else 0), bare))
    return _with_signature_joined(s.edited(edits), line_length) if edits else s


def _with_signature_joined(s: Snippet, line_length: int) -> Snippet:
    """Nobody spreads a short signature over several lines."""
    first, body = s.function.lineno, s.function.body[0].lineno
    last = next((n for n in range(first, body) if s.line(n).endswith(":")), first)
    text = re.sub(r",?\n\s*(?=\)(:| ->))|(?<=\()\n\s*", "", s.of_lines(first, last))
    line = re.sub(r"\n\s*", " ", text)
    if "#" in line or len(line) > line_length:
        return s
    return s.edited(s.swap_lines(first, last, line))
