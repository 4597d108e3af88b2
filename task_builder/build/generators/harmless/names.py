"""Renames a function's variables, and finds names that a person might have chosen."""

from __future__ import annotations

import ast
import builtins
from collections.abc import Iterable

from task_builder.build.generators.harmless.snippets import Snippet
from task_builder.source.splicing import Edit

_SYNONYMS = """
    result res outcome; ret rv retval; out output; value val; values vals; index idx position pos;
    i idx; j inner_idx; n num; k key; v val; c ch char; s text; m match; x item;
    item element elem entry; items elements entries; key entry_key; keys all_keys;
    name label; names labels; line row_text; lines all_lines; text content; data payload;
    count total; length size; start begin; end stop; prev previous; cur curr current;
    last final; first initial; parts pieces; part piece; token tok; tokens toks; msg message;
    err error; func fn; args arguments; arg argument; attrs attributes; attr attribute;
    buf buffer; tmp temp; obj target; node current_node; child child_node; parent parent_node;
    pattern regex; fmt template; seq sequence; it iterator; col column; cols columns;
    row record; rows records; width span; level depth; offset shift; prefix lead; suffix tail;
    chunk block; chunks blocks; marker mark; indent indentation; ver version; sep separator;
    opts options; params parameters; cls klass; seen visited; rest remainder; body contents;
    path location; url link; title heading; sig signature; ts timestamp; tz zone; doc document
"""
_GROUPS = [group.split() for group in _SYNONYMS.split(";")]
# A long name gives way to a short one only within its own group, so `idx` never becomes `i`.
_OTHER_NAMES: dict[str, list[str]] = {}
for _group in _GROUPS:
    for _name in _group:
        _OTHER_NAMES.setdefault(_name, [n for n in _group if n != _name and len(n) > 1])


def synonyms(name: str) -> list[str]:
    """Other names for the same thing, made by changing one word."""
    words = name.split("_")
    return [
        "_".join([*words[:place], other, *words[place + 1 :]])
        for place, word in enumerate(words)
        for other in _OTHER_NAMES.get(word, ())
        if len(words) == 1 or ("_" not in other and len(word) > 1)
    ]


def unused(s: Snippet, names: Iterable[str]) -> str | None:
    return next((n for n in names if n not in s.words and not hasattr(builtins, n)), None)


def local_variables(s: Snippet) -> list[str]:
    """Those of the function itself that only assignments and loops bind."""
    stored = (
        node.id
        for node in s.nodes
        if isinstance(node, ast.Name)
        and isinstance(node.ctx, ast.Store)
        and s.is_own(node)
        and not any(isinstance(above, ast.comprehension) for above in s.ancestors(node))
    )
    return [name for name in dict.fromkeys(stored) if name not in s.otherwise_bound]


def renamed(s: Snippet, old: str, new: str) -> list[Edit] | None:
    """None where an f-string hides the name's position, or prints it as `{name=}` does."""
    uses = s.uses(old)
    spans = {s.span(use) for use in uses}
    if len(spans) < len(uses) or any(s.text[start:end] != old for start, end in spans):
        return None
    if any(isinstance(s.parent[use], ast.FormattedValue) for use in uses) and any(
        s.text[end:].lstrip(" ").startswith(("=}", "=!", "=:", "= }")) for _, end in spans
    ):
        return None
    return [Edit(start, end, new) for start, end in sorted(spans)]
