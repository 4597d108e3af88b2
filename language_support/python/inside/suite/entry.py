"""The program's entry. Importing it is the warm parent's work, and `main` is one job's."""

from __future__ import annotations

import base64
import json
import os
import sys
from pathlib import Path

import pytest
from _pytest.config import ConftestImportFailure

from ..bytecode import Bytecode
from ..warm import blank_config, cause_of, run_pytest
from ..workspace import ROOT, prepare_process, repeatable
from .channel import Channel
from .equality import Equality
from .notes import SHARED, Notes
from .recorder import Recorder
from .request import Request
from .selection import Selection
from .sources import Sources
from .tampering import Snapshot
from .tracing import Tracing
from .watch import watch

_config = blank_config()
_bytecode = Bytecode()
_bytecode.install()
_equality = Equality()
_equality.install()
_snapshot = Snapshot()


def main(argv: list[str]) -> int:
    request = Request(**json.load(sys.stdin))
    channel = Channel()
    notes = _load_notes(request)
    sources = Sources(request, notes, _bytecode)
    selected = sources.selection()
    channel.send(syntax_errors=sources.syntax_errors, partial=selected is not None)
    tracing = Tracing(request.sources, enabled=request.trace)
    if not request.notes:
        tracing.watch_for_escapes()
    suspects = request.changed if request.notes else request.sources
    if "equality_probes" in request.defences:
        _equality.enable(request.sources, suspects, request.seed)

    def finish() -> None:
        tracing.credit(SHARED)
        ending = {
            "coverage": sources.coverage(tracing, selected) if request.trace else {},
            "tampered": sorted(map(repeatable, recorder.tampered)),
            "equal_to_everything": sorted(map(repeatable, _equality.found)),
            "canaries_passed": recorder.canaries_passed,
            "rewritten_tests": recorder.rewritten_tests,
        }
        if not request.notes:
            sources.take_notes(tracing)
            ending["notes"] = base64.b64encode(notes.dump()).decode()
        channel.send(ending=ending)
        os._exit(0)  # Nothing that pytest or the task's code does on the way out can matter.

    selection = Selection(request, notes, selected)
    recorder = Recorder(request, channel, notes, selection, tracing, _snapshot, _equality, finish)
    if selected == 0:
        finish()
    prepare_process(request.python_path)
    if "hidden_runner" in request.defences:
        _snapshot.hide_runner()
    if "runtime_watch" in request.defences:
        watch(suspects, request.sources, channel.send, strings=request.is_refactoring)
    try:
        run_pytest(_config, selection.arguments(request.args), [selection, recorder])
    except ConftestImportFailure as failure:
        recorder.report_load_failure(
            str(failure.path).removeprefix(ROOT), cause_of(failure), skipped=False
        )
    except pytest.UsageError as error:
        print(*error.args, file=sys.stderr)
    return 1


def _load_notes(request: Request) -> Notes:
    file = Path(ROOT + request.notes)
    notes = Notes.load(file.read_bytes()) if request.notes else Notes()
    _bytecode.known, _bytecode.recording = notes.code, not request.notes
    if request.notes and request.final:
        file.unlink()
        _bytecode.conceal(request.conceal)
    return notes
