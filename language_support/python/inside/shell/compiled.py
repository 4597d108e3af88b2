"""Bytecode of the task's own start, offered where Python and pytest look for a cache on disk.

Both then compile by themselves whatever has changed, so an error there shows no frame of ours.
"""

from __future__ import annotations

import marshal
import os
import warnings
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER, cache_from_source, source_hash
from pathlib import Path
from types import CodeType
from typing import Any

import pytest
from _pytest.assertion import rewrite

_MAX_BYTES = 14 << 20
_CHECKED_AGAINST_ITS_SOURCE = MAGIC_NUMBER + (0b11).to_bytes(4, "little")
_PASS_HOOK = "enable_assertion_pass_hook"

Cache = dict[str, bytes]
"""A module's `.pyc` by that file's path, and a rewritten test's hash and code by its source's."""


def offer(cache: Cache, configs: list[pytest.Config]) -> None:
    """`configs` holds the run's configuration, while it lasts."""
    read_file, read_rewritten = SourceFileLoader.get_data, rewrite._read_pyc

    def get_data(loader: SourceFileLoader, path: str) -> bytes:
        if str(path).endswith(".pyc") and path in cache and not os.path.lexists(path):
            return cache[path]
        return read_file(loader, path)

    def read_pyc(source: Path, pyc: Path, *details: Any) -> CodeType | None:
        known = cache.get(str(source), b"")
        is_usable = (
            known and configs and not (configs[0].getini(_PASS_HOOK) or os.path.lexists(pyc))
        )
        if is_usable and known.startswith(digest := source_hash(source.read_bytes())):
            code: CodeType = marshal.loads(known[len(digest) :])
            return code
        return read_rewritten(source, pyc, *details)

    SourceFileLoader.get_data = get_data  # type: ignore[method-assign,assignment]
    rewrite._read_pyc = read_pyc  # type: ignore[assignment]


def gather(arguments: list[str]) -> Cache:
    """What collecting these tests compiles. A file that draws a warning must draw it every time."""
    compile_module, rewrite_test = SourceFileLoader.source_to_code, rewrite._rewrite_test
    cache: Cache = {}
    room = _MAX_BYTES

    def keep(path: str, header: bytes, code: CodeType) -> None:
        nonlocal room
        if len(data := header + marshal.dumps(code)) <= room:
            cache[path], room = data, room - len(data) - len(path)

    def source_to_code(loader: Any, data: Any, path: Any, *details: Any, **options: Any) -> Any:
        with warnings.catch_warnings(record=True, action="always") as drawn:
            code = compile_module(loader, data, path, *details, **options)
        if isinstance(data, bytes) and not (drawn or options):
            keep(cache_from_source(path), _CHECKED_AGAINST_ITS_SOURCE + source_hash(data), code)
        return code

    def rewritten(source: Path, config: pytest.Config) -> Any:
        digest = source_hash(source.read_bytes())
        with warnings.catch_warnings(record=True, action="always") as drawn:
            result = rewrite_test(source, config)
        if not (drawn or config.getini(_PASS_HOOK)):
            keep(str(source), digest, result[1])
        return result

    SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign,assignment]
    rewrite._rewrite_test = rewritten  # type: ignore[assignment]
    pytest.main(["--collect-only", "--quiet", *arguments])
    return cache
