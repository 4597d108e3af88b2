"""Asks the jail to make recorded calls, and reads its report, which the agent's code can write."""

from __future__ import annotations

import base64
import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel, ValidationError

from whetstone.tasks.calls import Call, Recording

BYTECODE_FILE = ".whetstone-bytecode"
_SECONDS_TO_START = 30
_SECONDS_FOR_A_CALL = 0.05
_MOST_SECONDS = 600


class _Line(BaseModel):
    call: int = -1
    exact: str = ""
    wordless: str = ""
    bytecode: str = ""


@dataclass
class Outcomes:
    digests: dict[int, tuple[str, str]] = field(default_factory=dict)
    """By the call's number: a digest of all that it did, and one that is blind to wording."""
    bytecode: bytes = b""
    """For the jail alone to read, from `BYTECODE_FILE`."""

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
    secret: Sequence[str] = (),
    backwards: bool = False,
    repeat: str = "",
) -> bytes:
    """`secret` paths are left out of the bytecode. A `repeat` mark gets past a cache of jobs."""
    # Which calls a bug changes is part of the answer.
    hidden = {"function": True, "calls": {"__all__": {"bugs", "wording"}}}
    return json.dumps(
        {
            "recordings": [recording.model_dump(exclude=hidden) for recording in recordings],  # type: ignore[arg-type]
            "files": test_files,
            "python_path": python_path,
            "args": pytest_args,
            "bytecode": BYTECODE_FILE if has_bytecode else "",
            "secret": secret,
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
            outcomes.bytecode = base64.b64decode(line.bytecode)
        except (ValidationError, ValueError):
            break
        if line.call in outcomes.digests:
            break
        outcomes.digests[line.call] = line.exact, line.wordless
    return outcomes
