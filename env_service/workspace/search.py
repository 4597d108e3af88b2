"""`search_codebase`: a linear-time search with a fixed budget of work."""

from __future__ import annotations

import asyncio
import codecs
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from fnmatch import translate

import re2

from env_service.workspace.checkout import without_git
from env_service.workspace.effect import Effect, RefusedError, within
from env_service.workspace.text import clipped, counted, decoded, is_binary, shown_path
from service_base.workspace_rules import WORKSPACE
from whetstone import limits
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import SearchCodebase

_QUERY_CHARS = 2000
_GLOB_CHARS = 200
_LINE_BYTES = 300
_NOTE_CHARS = 160
# RE2's worst case is bytes times instructions. A budget in those units, unlike one in seconds,
# stops the same search at the same place every time.
_WORK = 500_000_000

# Threads of their own, so that slow searches never hold up the store.
_searchers = ThreadPoolExecutor(2, "search")


async def search_codebase(files: Tree, request: SearchCodebase, room: int) -> Effect:
    loop = asyncio.get_running_loop()
    return Effect.answer(await loop.run_in_executor(_searchers, _search, files, request, room))


def _search(files: Tree, request: SearchCodebase, room: int) -> str:
    context = request.context_lines if request.HasField("context_lines") else 2
    most = request.max_results if request.HasField("max_results") else 50
    within("context_lines", context, 0, 100)
    within("max_results", most, 1, 1000)
    pattern, glob = _compiled(request), request.file_glob or "*.py"
    # `\C` alone can cross a line end, so with it every match may read to the end of the file.
    work_per_byte = pattern.programsize * (most if "\\C" in request.query else 1)
    page, searched = _Page(context, most, max(room - _NOTE_CHARS, room // 2)), 0
    wanted, work, files = _glob_pattern(glob), 0, without_git(files)
    sieve = _sieve(pattern) if files.size * work_per_byte > _WORK else None
    for path, entry in files.files():
        named = wanted.match(path) or wanted.match(path.rpartition("/")[2])
        data = _plain(entry.node.data) if named and not is_binary(entry.node.data) else None
        if data and sieve and not sieve.Match(data, potential=True):
            data = b""
        work += len(path) * len(wanted.pattern) + len(data or b"") * work_per_byte
        if work > _WORK:
            return page.text(
                f"Stopped before {shown_path(path)}: too much to search with this query."
                " Narrow file_glob, or use grep in run_shell."
            )
        if data is None:
            continue
        searched += 1
        if not page.add(path, data, pattern):
            return page.text(
                f"There are more matches than the {page.matches} shown."
                " Narrow query or file_glob, lower context_lines or raise max_results."
            )
    matches = counted(page.matches, "match", "matches")
    return page.text(f"{matches} in {counted(searched, 'file')} named like {shown_path(glob)}.")


def _compiled(request: SearchCodebase) -> re2._Regexp:
    if len(request.query) > _QUERY_CHARS:
        raise RefusedError(f"query must be at most {_QUERY_CHARS} characters.")
    options = re2.Options()
    options.case_sensitive = not request.case_insensitive
    options.never_nl = options.never_capture = True
    options.log_errors = False
    options.max_mem = limits.MIB
    try:
        re2.compile(request.query.encode(), options)  # So that errors quote only the query.
        return re2.compile(b"(?m)" + request.query.encode(), options)
    except re2.error as error:
        raise RefusedError(
            f"query is not a valid RE2 expression: {clipped(decoded(error.args[0]), 200)}."
            " Escape brackets with a backslash. Lookaround and backreferences are not supported."
        ) from None


def _sieve(pattern: re2._Regexp) -> re2.Filter:
    """Finds, at a cost that no query raises, whether a file has the words that a match needs."""
    sieve = re2.Filter()
    sieve.Add(pattern.pattern, pattern.options)
    sieve.Compile()
    return sieve


def _plain(data: bytes) -> bytes:
    data = data.removeprefix(codecs.BOM_UTF8)
    return data.replace(b"\r\n", b"\n") if b"\r" in data else data


def _glob_pattern(glob: str) -> re.Pattern[str]:
    """Matches what the glob names and all beneath it. One `{a,b}` group is expanded."""
    if len(glob) > _GLOB_CHARS:
        raise RefusedError(f"file_glob must be at most {_GLOB_CHARS} characters.")
    glob = glob.removeprefix(f"{WORKSPACE}/").removeprefix("./").rstrip("/").replace("**/", "*")
    forms = ["*" if glob in ("", ".") else glob]
    if group := re.fullmatch(r"([^{]*)\{([^}]*)\}(.*)", glob):
        forms = [group[1] + choice + group[3] for choice in group[2].split(",")]
    return re.compile("|".join(translate(form + tail) for form in forms for tail in ("", "/*")))


class _Page:
    """Matches with their context, laid out as grep does, under each file's name."""

    def __init__(self, context: int, most: int, room: int) -> None:
        self.matches = 0
        self._context = context
        self._most = most
        self._room = room
        self._files: dict[str, dict[int, str]] = {}

    def add(self, path: str, data: bytes, pattern: re2._Regexp) -> bool:
        """Adds a file's matches, and says whether all of them fit."""
        position, number = 0, 1
        while position < len(data) and (match := pattern.search(data, position)):
            start = data.rfind(b"\n", 0, match.start()) + 1
            if start == len(data):
                break
            number += data.count(b"\n", position, start)
            end = _line_end(data, start)
            rows = dict(self._context_rows(data, start, end, number))
            rows[number] = f"{number}:{_excerpt(data, start, end, match.start())}"
            if not self._take(shown_path(path), rows, number):
                return False
            position, number = end + 1, number + 1
        return True

    def text(self, summary: str) -> str:
        lines = []
        for name, rows in self._files.items():
            lines.append(name)
            for index, number in enumerate(sorted(rows)):
                if index and self._context and number - 1 not in rows:
                    lines.append("--")
                lines.append(rows[number])
        return "\n".join([*lines, f"[{summary}]"])

    def _take(self, name: str, rows: dict[int, str], matched: int) -> bool:
        known = self._files.get(name, {})
        self._room -= len("--\n") if known else len(name) + 1
        self._room -= sum(len(row) + 1 for number, row in rows.items() if number not in known)
        if self.matches == self._most or (self._room < 0 and self.matches):
            return False
        self._files[name] = {**rows, **known, matched: rows[matched]}
        self.matches += 1
        return True

    def _context_rows(
        self, data: bytes, start: int, end: int, number: int
    ) -> Iterator[tuple[int, str]]:
        for above in range(number - 1, max(number - self._context, 1) - 1, -1):
            stop, start = start - 1, data.rfind(b"\n", 0, start - 1) + 1
            yield above, f"{above}-{_excerpt(data, start, stop, start)}"
        for below in range(number + 1, number + self._context + 1):
            if (start := end + 1) >= len(data):
                break
            end = _line_end(data, start)
            yield below, f"{below}-{_excerpt(data, start, end, start)}"


def _line_end(data: bytes, start: int) -> int:
    end = data.find(b"\n", start)
    return len(data) if end < 0 else end


def _excerpt(data: bytes, start: int, end: int, focus: int) -> str:
    """A line, or the part of a long one that is around `focus`."""
    left = max(start, min(focus - _LINE_BYTES // 3, end - _LINE_BYTES))
    right = min(end, left + _LINE_BYTES)
    return "..." * (left > start) + decoded(data[left:right]) + "..." * (right < end)
