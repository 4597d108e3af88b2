"""The program: a `Request` and paths on stdin, and each file's facts on the report channel."""

from __future__ import annotations

import ast
import gc
import json
import sys
import warnings
from importlib.util import decode_source
from pathlib import Path

from .bindings import find_bindings, find_exports, find_star_imports
from .disguises import find_disguises
from .docstrings import find_docstring_faults
from .facts import FileFacts, Request
from .hazards import find_hazards
from .prose import Writing
from .routines import find_routines
from .ruff_findings import (
    SYNTAX_ERROR,
    Diagnostic,
    finish_ruff,
    start_ruff,
    to_issue,
    without_directives,
)
from .source import MAX_NESTING, Source
from .spelled_out import find_spelled_out
from .type_hints import find_annotation_faults
from .units import find_units
from .usage import Usage

_REPORT_CHANNEL = 3
_PARSER_STACK = 1000
_ANALYSIS_STACK = 8 * MAX_NESTING
_TOO_DEEP = FileFacts(f"the code is nested more than {MAX_NESTING:,} levels deep")


def _read(path: str, request: Request) -> Source | FileFacts:
    """Parses a file, and rewrites it as plain UTF-8 so that ruff reads what Python does."""
    try:
        data = Path(path).read_bytes()
        text = decode_source(data)
        sys.setrecursionlimit(_PARSER_STACK)
        tree = ast.parse(text)
        sys.setrecursionlimit(_ANALYSIS_STACK)
        source = Source(path, text, tree)
        plain = data if request.obey_comments else without_directives(text).encode()
    except SyntaxError as error:
        return FileFacts(error.msg, error.lineno or 1)
    except (ValueError, LookupError) as error:
        return FileFacts(str(error))
    except (RecursionError, MemoryError):
        return _TOO_DEEP
    if plain != data:
        Path(path).write_bytes(plain)
    return source


def _analyse(source: Source, writing: Writing, request: Request) -> FileFacts:
    usage = Usage(source)
    try:
        return FileFacts(
            issues=(
                *find_disguises(source, usage, request),
                *find_spelled_out(source, usage, request),
                *find_docstring_faults(source),
                *find_annotation_faults(source),
            ),
            units=tuple(find_units(source, usage, writing, with_seams=request.with_seams)),
            bindings=find_bindings(source),
            star_imports=find_star_imports(source),
            exports=find_exports(source),
            routines=tuple(find_routines(source)),
            hazards=tuple(find_hazards(source)),
        )
    except RecursionError:
        return _TOO_DEEP


def _with_ruff(writing: Writing, facts: FileFacts, diagnostics: list[Diagnostic]) -> FileFacts:
    for diagnostic in diagnostics:
        if diagnostic.code in (SYNTAX_ERROR, "E902"):
            return FileFacts(diagnostic.message, diagnostic.line)
    if facts.error:
        return facts
    found = [writing.placed(to_issue(writing.source, diagnostic)) for diagnostic in diagnostics]
    return facts._replace(issues=(*found, *facts.issues))


def main(argv: list[str]) -> int:
    gc.disable()
    warnings.simplefilter("ignore")
    options, paths = json.load(sys.stdin)
    request = Request(*options)
    files = {path: _read(path, request) for path in paths}
    sys.setrecursionlimit(_ANALYSIS_STACK)
    sources = [file for file in files.values() if isinstance(file, Source)]
    ruff = start_ruff([s.path for s in sources], request) if sources and request.select else None
    writings = {source: Writing(source) for source in sources}
    facts = {source: _analyse(source, writings[source], request) for source in sources}
    diagnostics = finish_ruff(ruff) if ruff else {}
    report = [
        _with_ruff(writings[file], facts[file], diagnostics.get(path, []))
        if isinstance(file, Source)
        else file
        for path, file in files.items()
    ]
    text = json.dumps(report, default=sorted, ensure_ascii=False, separators=(",", ":"))
    with open(_REPORT_CHANNEL, "wb", closefd=False) as channel:
        channel.write(text.encode("utf-8", "replace"))
    return 0
