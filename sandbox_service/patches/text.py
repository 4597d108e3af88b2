"""A file's lines as an agent sees them, and the search for runs of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from sandbox_service.patches.refusals import UNREADABLE, clipped, excerpt


def visible_lines(data: bytes) -> list[str]:
    """Lines without their endings. Only LF and CRLF end a line."""
    lines = data.decode(errors="replace").replace("\r\n", "\n").split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def ending_at(data: bytes, offset: int) -> bytes:
    """The ending of the line at `offset`, or of the one before if it has none."""
    newline = data.find(b"\n", offset)
    if newline < 0:
        newline = data.rfind(b"\n")
    return b"\r\n" if newline > 0 and data[newline - 1] == ord("\r") else b"\n"


def would_garble(data: bytes, new_text: str) -> bool:
    """Whether the text writes back the placeholder that a view shows for bytes outside UTF-8."""
    return UNREADABLE in new_text and data.decode(errors="replace").encode() != data


def find_runs(lines: Sequence[str], runs: Sequence[Sequence[str]]) -> list[list[int]]:
    """The first two starts of each non-empty run, in one pass over the lines (Aho-Corasick).

    A search per run would take hunks x lines on a file of repeated lines.
    """
    children, last_states = _trie(runs)
    fallback = [0] * len(children)
    by_depth = list(children[0].values())
    for parent in by_depth:
        for line, child in children[parent].items():
            state = fallback[parent]
            while state and line not in children[state]:
                state = fallback[state]
            fallback[child] = children[state].get(line, 0)
            by_depth.append(child)

    ends: list[list[int]] = [[] for _ in children]
    state = 0
    for end, line in enumerate(lines, 1):
        while state and line not in children[state]:
            state = fallback[state]
        state = children[state].get(line, 0)
        if len(ends[state]) < 2:
            ends[state].append(end)
    for state in reversed(by_depth):
        ends[fallback[state]] = sorted(ends[fallback[state]] + ends[state])[:2]
    return [[end - len(run) for end in ends[s]] for run, s in zip(runs, last_states, strict=True)]


def _trie(runs: Sequence[Sequence[str]]) -> tuple[list[dict[str, int]], list[int]]:
    children: list[dict[str, int]] = [{}]
    last_states = []
    for run in runs:
        state = 0
        for line in run:
            state = children[state].setdefault(line, len(children))
            if state == len(children):
                children.append({})
        last_states.append(state)
    return children, last_states


def nearest_miss(lines: Sequence[str], wanted: Sequence[str], default: int) -> str:
    """Shows where `wanted` comes closest to the file, and its first line that differs."""
    offsets = {line.strip(): offset for offset, line in enumerate(wanted) if line.strip()}
    votes = Counter(
        index - offsets[bare]
        for index, line in enumerate(lines)
        if (bare := line.strip()) in offsets
    )
    start = max(0, max(votes, key=lambda at: (votes[at], -abs(at - default)), default=default))
    for index, line in enumerate(wanted, start):
        if index >= len(lines):
            return f"It expects {clipped(line)!r} past the last line. {excerpt(lines, index)}"
        if lines[index] != line:
            spacing = " (only white space differs)" if lines[index].split() == line.split() else ""
            return (
                f"It expects {clipped(line)!r} at line {index + 1}{spacing}."
                f" {excerpt(lines, index)}"
            )
    return excerpt(lines, start)
