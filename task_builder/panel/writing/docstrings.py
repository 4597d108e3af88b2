"""Writes docstrings that show some calls, and reads the calls that others show."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Sequence
from textwrap import indent

from language_support.python.inside.analysis.source import last_name, parameters
from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.panel.writing.observing import Example
from task_builder.source.syntax import first_line, parsed_or_empty
from whetstone.trees import Tree

_SESSION = re.compile(r"(?m)^[ \t]*>>> .*(?:\n.*\S.*)*")
_PROMPTED = re.compile(r"(?m)^[ \t]*>>> (.*(?:\n[ \t]*\.\.\. .*)*)")
_CONTINUATION = re.compile(r"\n[ \t]*\.\.\. ")
_MOST_CALLS_READ = 300
_MOST_SETTING_UP = 6


def documented_calls(files: Tree, name: str) -> list[str]:
    """Each `>>>` expression, after the statements before it. Those with `name` come first."""
    contents = (entry.node.data for _, entry in files.files())
    texts = [data.decode(errors="replace").replace("\r", "") for data in contents if b">>>" in data]
    calls = []
    for session in (found for text in texts for found in _SESSION.findall(text)):
        before: list[str] = []
        for source in _PROMPTED.findall(session):
            match parsed_or_empty(_CONTINUATION.sub("\n", source)).body:
                case [ast.Expr() as call]:
                    calls.append("\n".join([*before[-_MOST_SETTING_UP:], ast.unparse(call)]))
                case statements:
                    before += map(ast.unparse, statements)
    return sorted(dict.fromkeys(calls), key=lambda call: name not in call)[:_MOST_CALLS_READ]


def documented(
    s: Snippet, summary: str, raises: Collection[str], examples: Sequence[Example]
) -> Snippet:
    """`s` has no docstring. Of `raises`, those that it raises itself are listed."""
    names = [p.arg for p in parameters(s.function) if p.arg not in ("self", "cls")]
    errors = (node.exc for node in s.everything if isinstance(node, ast.Raise))
    own = {last_name(getattr(error, "func", error)) for error in errors}
    imports = sorted({line for example in examples for line in example.imports})
    sections = {
        "Args": [f"{name}: See the examples." for name in names],
        "Raises": [
            f"{name}: If the input is refused." for name in sorted(own.intersection(raises))
        ],
        "Examples": [f">>> {line}" for line in imports]
        + [f">>> {example.call}\n{example.shown}".rstrip() for example in examples],
    }
    parts = (
        f"{t}:\n{indent(chr(10).join(lines), '    ')}" for t, lines in sections.items() if lines
    )
    text = "\n\n".join([summary, *parts])
    quoted = "r" * ("\\" in text) + f'"""{text}\n"""'
    line = first_line(s.body[0])
    while s.line(line - 1).lstrip().startswith("#") or not s.line(line - 1).strip():
        line -= 1
    return s.edited(s.swap_lines(line, line - 1, indent(quoted, s.indent(s.body[0]))))
