"""Serves imports from an earlier run's bytecode, which also lets hidden tests leave the disk."""

from __future__ import annotations

import base64
import json
import marshal
import re
from collections.abc import Callable, Iterable
from importlib.machinery import SourceFileLoader
from importlib.util import source_hash
from pathlib import Path
from types import CodeType
from typing import Any

import pytest
from _pytest.assertion import rewrite

from .workspace import ROOT

_MAX_DUMP_BYTES = 8 << 20
_TASK_FOLDERS = (ROOT, "/dependencies/")
_NEEDS_ITS_SOURCE = re.compile(rb"getsource|linecache|doctest|multiprocessing|sys\.executable")


class Bytecode:
    def __init__(self) -> None:
        self.known: dict[tuple[str, bool], tuple[bytes, bytes]] = {}
        """(Source's hash, bytecode) by absolute path, and by whether its asserts were rewritten."""
        self.recording = False
        self._ready: dict[tuple[str, bytes], CodeType] = {}

    def install(self) -> None:
        compile_module, rewrite_test = SourceFileLoader.source_to_code, rewrite._rewrite_test

        def source_to_code(loader: Any, data: Any, path: Any, *args: Any, **options: Any) -> Any:
            def build() -> CodeType:
                return compile_module(loader, data, path, *args, **options)

            if args or options or not isinstance(data, bytes):
                return build()
            return self._code(str(path), data, False, build)

        def rewritten(fn: Path, config: pytest.Config) -> tuple[bytes, CodeType]:
            data = fn.read_bytes()
            code = self._code(str(fn), data, True, lambda: rewrite_test(fn, config)[1])
            return source_hash(data), code

        SourceFileLoader.source_to_code = source_to_code  # type: ignore[method-assign,assignment]
        rewrite._rewrite_test = rewritten

    def load(self, path: str) -> None:
        """Takes what an earlier run's `dump` gave, from this JSON file of the workspace, if any."""
        dumped = json.loads(Path(ROOT + path).read_bytes()) if path else {}
        for file, text in dumped.items():
            for is_test, entry in marshal.loads(base64.b64decode(text)).items():
                self.known[file, is_test] = entry
        self.recording = not path

    def dump(self) -> dict[str, str]:
        """By absolute path. It only saves time, so it is empty if it would crowd a report."""
        if sum(len(code) for _, code in self.known.values()) > _MAX_DUMP_BYTES:
            return {}
        files: dict[str, dict[bool, object]] = {}
        for (file, is_test), entry in sorted(self.known.items()):
            files.setdefault(file, {})[is_test] = entry
        return {file: base64.b64encode(marshal.dumps(files[file])).decode() for file in files}

    def offer(self, path: str, source: bytes, code: CodeType) -> None:
        self._ready[path, source_hash(source)] = code

    def conceal(self, paths: Iterable[str]) -> None:
        """Blanks each of these files whose bytecode can stand in for it."""
        for path in paths:
            file = Path(ROOT + path)
            keys = {(str(file), False), (str(file), True)} & self.known.keys()
            if keys and not _NEEDS_ITS_SOURCE.search(source := file.read_bytes()):
                blank = b"\n" * source.count(b"\n")
                file.write_bytes(blank)
                for key in keys:
                    self.known[key] = source_hash(blank), self.known[key][1]

    def _code(
        self, path: str, source: bytes, test: bool, build: Callable[[], CodeType]
    ) -> CodeType:
        if not path.startswith(_TASK_FOLDERS):
            return build()
        digest = source_hash(source)
        known, data = self.known.get((path, test), (b"", b""))
        if known == digest:
            code: CodeType = marshal.loads(data)
            return code
        code = (None if test else self._ready.get((path, digest))) or build()
        if self.recording:
            self.known[path, test] = digest, marshal.dumps(code)
        return code
