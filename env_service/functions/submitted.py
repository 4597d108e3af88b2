"""Finds the code in what a model sent, by its text alone: nothing here parses Python."""

from __future__ import annotations

import io
import re
import textwrap
from collections.abc import Iterator

MAX_CODE_CHARS = 200_000
TOO_LONG = f"The code is over the limit of {MAX_CODE_CHARS:,} characters."

_FENCE = re.compile(r"[ \t]*+(`{3,}+|~{3,}+)([^`]*)")
_LONG_STRING = re.compile(r"""(?<!['"])("{3}|'{3}).*?\1""", re.DOTALL)
_PYTHON_TAGS = ("", "py", "python", "python3")


def as_text(data: bytes) -> str:
    """A task's file without its BOM, and with plain line ends."""
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "replace").read()


def extract_code(sent: str, function: str) -> str:
    """The text itself or, if it is Markdown, its last Python block that defines `function`."""
    text = as_text(sent.encode())
    blocks = list(_fenced_blocks(text))
    python = [code for tag, code in blocks if tag in _PYTHON_TAGS] or [code for _, code in blocks]
    definition = re.compile(rf"^[ \t]*def[ \t]+{re.escape(function)}\b", re.MULTILINE)
    defining = [code for code in python if definition.search(code)]
    if defining:
        text = defining[-1]
    elif python and not definition.search(text):
        text = max(python, key=len)
    if text.lstrip("\n").startswith((" ", "\t")):
        text = textwrap.dedent(text)
    return text.strip("\n") + "\n"


def _fenced_blocks(text: str) -> Iterator[tuple[str, str]]:
    """Each block's language and content. A fence within a triple-quoted string is content."""
    opening: re.Match[str] | None = None
    lines: list[str] = []
    masked = _LONG_STRING.sub(lambda string: "\n" * string[0].count("\n"), text)
    for line, unquoted in zip(text.split("\n"), masked.split("\n"), strict=True):
        fence = _FENCE.fullmatch(unquoted)
        if fence and not opening:
            opening, lines = fence, []
        elif fence and opening and fence[1].startswith(opening[1]) and not fence[2].strip():
            yield opening[2].strip().lower(), "\n".join(lines)
            opening = None
        else:
            lines.append(line)
    if opening:
        yield opening[2].strip().lower(), "\n".join(lines)
