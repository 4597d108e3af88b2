"""Asks the jail to make recorded calls, and reads its report, which the agent's code can write."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel, ValidationError

from language_support.python.inside.workspace import ROOT
from whetstone.tasks.calls import Call, Recording

BYTECODE_FILE = ".whetstone-bytecode"
_SECONDS_TO_START = 30
_SECONDS_FOR_A_CALL = 0.05
_MOST_SECONDS = 600


class _Line(BaseModel):
    call: int = -1
    exact: str = ""
    wordless: str = ""
    bytecode: dict[str, str] = {}


@dataclass
class Outcomes:
    digests: dict[int, tuple[str, str]] = field(default_factory=dict)
    """By the call's number: a digest of all that it did, and one that is blind to wording."""
    bytecode: dict[str, str] = field(default_factory=dict)
    """By absolute path, for the jail alone to read."""

    def bytecode_without(self, paths: Iterable[str]) -> bytes:
        """The content of a `BYTECODE_FILE`."""
        unwanted = {ROOT + path for path in paths}
        return json.dumps(
            {p: code for p, code in self.bytecode.items() if p not in unwanted}
        ).encode()

    def of(self, number: int, call: Call) -> str | None:
        """None if the call gave no outcome."""
        both = self.digests.get(number)
        return both and both[0 if call.wording else 1]


def cpu_seconds(recordings: Sequence[Recording]) -> float:
    count = sum(len(recording.calls) for recording in recordings)
    return min(_SECONDS_TO_START + _SECONDS_FOR_A_CALL * count, _MOST_SECONDS)


def request(
    recordings: Sequence[Recording],
    test_files: Sequence[str],
    python_path: Sequence[str],
    pytest_args: Sequence[str],
    *,
    has_bytecode: bool,
    backwards: bool = False,
    repeat: str = "",
) -> bytes:
    """A `repeat` mark gets past a cache of jobs."""
    # Which calls a bug changes is part of the answer.
    hidden = {"function": True, "calls": {"__all__": {"bugs", "wording"}}}
    return json.dumps(
        {
            "recordings": [recording.model_dump(exclude=hidden) for recording in recordings],  # type: ignore[arg-type]
            "files": test_files,
            "python_path": python_path,
            "args": pytest_args,
            "bytecode": BYTECODE_FILE if has_bytecode else "",
            "backwards": backwards,
            "repeat": repeat,
        }
    ).encode()


def read_outcomes(report: bytes) -> Outcomes:
    """Reading stops at a call's second outcome, so that a call cannot be given two tries."""
    outcomes = Outcomes()
    for text in report.split(b"\n")[:-1]:
        try:
            line = _Line.model_validate_json(text)
        except ValidationError:
            break
        if line.call in outcomes.digests:
            break
        outcomes.bytecode = line.bytecode
        outcomes.digests[line.call] = line.exact, line.wordless
    return outcomes
