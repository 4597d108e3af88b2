"""Places a file's hunks by their context, and makes the changes."""

from __future__ import annotations

import hashlib
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import groupby, pairwise
from typing import NamedTuple

from sandbox_service.patches.anchors import Numbering
from sandbox_service.patches.budget import Allowance
from sandbox_service.patches.model import FileDiff, Hunk, Line
from sandbox_service.patches.refusals import NOT_UTF8, PatchError, excerpt
from sandbox_service.patches.text import (
    ending_at,
    find_runs,
    nearest_miss,
    visible_lines,
    would_garble,
)


class _Change(NamedTuple):
    start: int
    end: int
    hunk_number: int
    added: list[bytes]


def apply_hunks(data: bytes, diff: FileDiff, searched: Allowance) -> bytes:
    hunks = diff.hunks
    if would_garble(data, "".join(x.text for h in hunks for x in h.lines if x.sign == "+")):
        raise PatchError(NOT_UTF8)
    verbatim = _made_by_git_from(data, diff.old_blob_id)
    shows_bom = verbatim or any(x.text.startswith("\ufeff") for h in hunks for x in h.old[:1])
    bom = BOM_UTF8 if data.startswith(BOM_UTF8) and not shows_bom else b""
    body = data[len(bom) :]
    visible, lines = visible_lines(body), BytesIO(body).readlines()
    if hunks[0].in_order:
        Numbering(visible, searched).number(hunks)

    terminated = not body or body.endswith(b"\n")
    changes: list[_Change] = []
    for hunk, start in zip(hunks, _place(hunks, visible), strict=True):
        changes += _changes(hunk, start, lines, verbatim)
        if _lacks_newline(hunk.old) != _lacks_newline(hunk.new):
            if start + len(hunk.old) != len(lines):
                raise PatchError(
                    f'Hunk {hunk.number} has a "No newline" marker, but the file goes on after'
                    f" it. {excerpt(visible, start + len(hunk.old))}"
                )
            terminated = _lacks_newline(hunk.old)
    _check_apart(changes := sorted(changes), visible)
    result = _joined(lines, changes, terminated, ending_at(body, len(body)))
    return result if result.startswith(bom) else bom + result


def _made_by_git_from(data: bytes, blob_id: str) -> bool:
    if not blob_id:
        return False
    blob = b"blob %d\0%s" % (len(data), data)
    return hashlib.sha1(blob, usedforsecurity=False).hexdigest().startswith(blob_id)


def _lacks_newline(side: Sequence[Line]) -> bool:
    return bool(side) and not side[-1].terminated


def _place(hunks: Sequence[Hunk], lines: list[str]) -> Iterator[int]:
    """Each hunk's first line in the file as it was before any of them."""
    runs = [[line.visible for line in hunk.old] for hunk in hunks]
    stated = [_stated_start(hunk, run, lines) for hunk, run in zip(hunks, runs, strict=True)]
    sought = [run for run, start in zip(runs, stated, strict=True) if start is None]
    found = iter(find_runs(lines, sought) if sought else ())
    for hunk, run, start in zip(hunks, runs, stated, strict=True):
        starts = next(found) if start is None else [start]
        if not starts:
            miss = nearest_miss(lines, run, (hunk.old_start or 1) - 1)
            raise PatchError(f"Hunk {hunk.number} does not match the file. {miss}")
        if len(starts) > 1:
            raise PatchError(
                f"Hunk {hunk.number} matches more than once, first at lines {starts[0] + 1} and"
                f" {starts[1] + 1}. Give it more context, or its exact line number."
                f" {excerpt(lines, starts[0])}"
            )
        yield starts[0]


def _stated_start(hunk: Hunk, run: list[str], lines: list[str]) -> int | None:
    """Where the hunk says that it goes, if it matches there."""
    if not run:
        return _insertion_point(hunk, lines)
    claims = [len(lines) - len(run)] if _lacks_newline(hunk.old) else []
    claims += [max(hunk.old_start - 1, 0)] if hunk.old_start is not None else []
    return next((at for at in claims if at >= 0 and lines[at : at + len(run)] == run), None)


def _insertion_point(hunk: Hunk, lines: list[str]) -> int:
    if not lines:
        return 0
    after = hunk.old_start or 0
    if hunk.stated_counts and hunk.stated_counts[0] == 0 and after <= len(lines):
        return after
    raise PatchError(
        f"Hunk {hunk.number} has no context to place it by. Include a line next to the new ones."
        f" {excerpt(lines, after)}"
    )


def _changes(hunk: Hunk, start: int, lines: list[bytes], verbatim: bool) -> Iterator[_Change]:
    verbatim = verbatim or _spells_out_endings(hunk, start, lines)
    at_end = start + len(hunk.old) == len(lines)
    unterminated = hunk.new[-1] if at_end and _lacks_newline(hunk.new) else None
    at = start
    for is_context, group in groupby(hunk.lines, key=lambda line: line.sign == " "):
        block = list(group)
        end = at + sum(line.sign != "+" for line in block)
        if not is_context:
            ending = _ending_near(lines, at if end > at else at - 1)
            added = [
                line.text.encode() + b"\n" * (line is not unterminated)
                if verbatim or line is unterminated
                else line.visible.encode() + ending
                for line in block
                if line.sign == "+"
            ]
            yield _Change(at, end, hunk.number, added)
        at = end


def _spells_out_endings(hunk: Hunk, start: int, lines: list[bytes]) -> bool:
    """Whether the hunk's own line endings are deliberate, judged by those it quotes."""
    agreements = [
        line.text.endswith("\r") == lines[index].endswith(b"\r\n")
        for index, line in enumerate(hunk.old, start)
        if lines[index].endswith(b"\n")
    ]
    return all(agreements) if agreements else any(x.text.endswith("\r") for x in hunk.new)


def _ending_near(lines: list[bytes], index: int) -> bytes:
    index = max(index, 0)
    if index and not lines[index].endswith(b"\n"):
        index -= 1
    return b"\r\n" if lines and lines[index].endswith(b"\r\n") else b"\n"


def _check_apart(changes: list[_Change], lines: list[str]) -> None:
    for one, other in pairwise(changes):
        if other.start < one.end or one.start == other.end:
            raise PatchError(
                f"Hunks {one.hunk_number} and {other.hunk_number} both change line"
                f" {other.start + 1}. Merge them. {excerpt(lines, other.start)}"
            )


def _joined(lines: list[bytes], changes: list[_Change], terminated: bool, ending: bytes) -> bytes:
    pieces = []
    at = 0
    for change in changes:
        pieces += [lines[at : change.start], change.added]
        at = change.end
    result: list[bytes] = []
    for piece in filter(None, [*pieces, lines[at:]]):
        if result and not result[-1].endswith(b"\n"):
            result[-1] += ending
        result += piece
    if result and terminated and not result[-1].endswith(b"\n"):
        result[-1] += ending
    elif result and not terminated and result[-1].endswith(b"\n"):
        result[-1] = result[-1][:-1].removesuffix(b"\r")
    joined = BytesIO()  # bytes.join would take 80 bytes of scratch space for each line.
    joined.writelines(result)
    return joined.getvalue()
