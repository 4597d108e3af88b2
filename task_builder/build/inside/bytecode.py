"""Compiles each file of a project once, however many runs import it."""

from __future__ import annotations

import marshal
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from importlib.util import source_hash
from pathlib import Path
from types import CodeType
from typing import Any

from _pytest.assertion import rewrite

_PROJECT = ("/workspace/", "/dependencies/")

known: dict[tuple[str, bytes, bool], bytes] = {}
"""By path, the source's hash, and whether its asserts were rewritten."""


def install() -> None:
    compile_module: Any = SourceFileLoader.source_to_code
    rewrite_test = rewrite._rewrite_test

    def source_to_code(loader: Any, data: Any, path: Any, **options: Any) -> CodeType:
        return _code(str(path), data, False, lambda: compile_module(loader, data, path, **options))

    def rewritten(path: Path, config: Any) -> tuple[bytes, CodeType]:
        data = path.read_bytes()
        code = _code(str(path), data, True, lambda: rewrite_test(path, config)[1])
        return source_hash(data), code

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign,assignment]
    rewrite._rewrite_test = rewritten  # type: ignore[assignment]


def _code(path: str, source: object, is_test: bool, build: Callable[[], CodeType]) -> CodeType:
    if not (path.startswith(_PROJECT) and isinstance(source, bytes)):
        return build()
    key = path, source_hash(source), is_test
    if key not in known:
        known[key] = marshal.dumps(build())
    code: CodeType = marshal.loads(known[key])
    return code
