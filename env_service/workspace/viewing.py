"""`view_file`: a page of numbered lines."""

from __future__ import annotations

import asyncio
import shlex

from env_service.workspace.effect import Effect, RefusedError
from env_service.workspace.text import counted, decoded, is_binary, shown_path
from service_base.workspace_rules import resolve_path
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import ViewFile
from whetstone.v1.workspace_pb2 import Codebase

_CHUNK_BYTES = 1 << 16
_INLINE_BYTES = 1 << 18
_NOTE_CHARS = 150
_UTF8_MAX_BYTES = 4
_NEXT_PAGE = "view_file with line_start={}"


async def view_file(
    files: Tree, request: ViewFile, room: int, next_page: str = _NEXT_PAGE
) -> Effect:
    path = resolve_path(files, request.path)
    name = shown_path(path or ".")
    if (data := files.read(path)) is None:
        problem = "is a directory" if files.get(path) else "does not exist"
        raise RefusedError(f"{name} {problem}. Use list_directory to see the files.")
    if is_binary(data) or not data:
        about = f"is a binary file of {counted(len(data), 'byte')}" if data else "is empty"
        return Effect(f"{name} {about}.", codebase=Codebase(active_file=name))
    if len(data) > _INLINE_BYTES:
        return await asyncio.to_thread(_page, name, data, request, room, next_page)
    return _page(name, data, request, room, next_page)


def _page(name: str, data: bytes, request: ViewFile, room: int, next_page: str) -> Effect:
    line_ends = [
        data.count(b"\n", start, start + _CHUNK_BYTES)
        for start in range(0, len(data), _CHUNK_BYTES)
    ]
    total = sum(line_ends) + (not data.endswith(b"\n"))
    first, last = _range(name, request, total)
    room = max(room - 2 * len(name) - _NOTE_CHARS, room // 4)
    start = _line_offset(data, line_ends, first)
    # A line that this window cuts short is too long for the page in any case.
    lines = decoded(data[start : start + _UTF8_MAX_BYTES * (room + 1)]).split("\n")
    rows, note = _rows(lines[: last - first + 1], first, room), ""
    if rows:
        content = "\n".join(lines[: len(rows)]) + ("\n" if len(lines) > len(rows) else "")
    else:
        content = lines[0][:room]
        rows = [_row(first, content)]
        shown = len(content.encode())
        command = f"sed -n {first}p {shlex.quote(name)} | cut -b {shown + 1}-{shown + room}"
        note = f"\n[This line is cut. For more of it, run: {command}]"
    end = first + len(rows) - 1
    if end < last:
        note += f"\n[For more, {next_page.format(end + 1)}.]"
    endings = ", CRLF" if "\r\n" in content else ""
    return Effect(
        "\n".join([f"{name} (lines {first}-{end} of {total}{endings})", *rows]) + note,
        codebase=Codebase(
            active_file=name,
            file_content=content,
            file_line_start=first,
            file_line_end=end,
            total_file_lines=total,
        ),
    )


def _range(name: str, request: ViewFile, total: int) -> tuple[int, int]:
    first = request.line_start if request.HasField("line_start") else 1
    last = request.line_end if request.HasField("line_end") else total
    if not 1 <= first <= total:
        raise RefusedError(f"line_start must be from 1 to {total}, the last line of {name}.")
    if last < first:
        raise RefusedError(f"line_end must be at least {first}. Leave it out to read to the end.")
    return first, min(last, total)


def _line_offset(data: bytes, line_ends: list[int], number: int) -> int:
    """Where a line starts, given the count of line ends in each chunk."""
    skipped, chunk = number - 1, 0
    while skipped > line_ends[chunk]:
        skipped -= line_ends[chunk]
        chunk += 1
    offset = chunk * _CHUNK_BYTES
    for _ in range(skipped):
        offset = data.index(b"\n", offset) + 1
    return offset


def _rows(lines: list[str], first: int, room: int) -> list[str]:
    rows = []
    for number, line in enumerate(lines, first):
        row = _row(number, line)
        if (room := room - len(row) - 1) < 0:
            break
        rows.append(row)
    return rows


def _row(number: int, line: str) -> str:
    return f"{number:>4}| " + line.removesuffix("\r").removeprefix("\ufeff")
