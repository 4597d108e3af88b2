"""Finds the code in what a model sent, by its text alone: nothing here parses Python."""

from __future__ import annotations

import io
import re
import textwrap
from collections.abc import Iterator

MAX_CODE_CHARS = 200_000
TOO_LONG = f"The code is over the limit of {MAX_CODE_CHARS:,} characters."

_FENCE = re.compile(r"([ \t]*)(`{3,}+|~{3,}+)([^`]*)")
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
    quote = ""
    for line in text.split("\n"):
        fence = None if quote else _FENCE.fullmatch(line)
        if fence and not opening:
            opening, lines = fence, []
        elif fence and opening and fence[2].startswith(opening[2]) and not fence[3].strip():
            yield opening[3].strip().lower(), "\n".join(lines)
            opening = None
        else:
            lines.append(line)
            for mark in re.findall("\"\"\"|'''", line):
                quote = "" if mark == quote else quote or mark
    if opening:
        yield opening[3].strip().lower(), "\n".join(lines)
