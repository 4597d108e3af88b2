"""What is kept of each rollout, and the file that lets an evaluation be resumed."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter, ValidationError

from whetstone.errors import InvalidRequestError

FORMAT = "whetstone.eval/1"


@dataclass
class Record:
    """One attempt at one sample of a task. `score` is None unless the attempt was graded."""

    task_id: str
    sample: Annotated[int, Field(ge=0)]
    episode_id: str = ""
    score: Annotated[float, Field(ge=0, le=1)] | None = None
    ending: str = ""
    error: str = ""
    steps: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    rate_limits: int = 0
    endpoint_failures: int = 0


@dataclass
class _Header:
    format: Literal["whetstone.eval/1"]
    settings: dict[str, Any]


_HEADER, _RECORD = TypeAdapter(_Header), TypeAdapter(Record)


class Journal:
    """JSON Lines: the settings, then a record for each attempt, appended as it ends."""

    def __init__(self, path: Path, settings: dict[str, Any]) -> None:
        self.path = path
        self.records: list[Record] = []
        self._settings = settings
        self._unwritten = json.dumps({"format": FORMAT, "settings": settings}) + "\n"
        path.parent.mkdir(parents=True, exist_ok=True)
        text = path.read_text("utf-8-sig", "replace") if path.exists() else ""
        if text.strip():
            self._load(text)
            self._unwritten = "" if text.endswith("\n") else "\n"
        path.open("a").close()  # Better to learn of a read-only folder before any tokens are spent.

    def _load(self, text: str) -> None:
        if _object(text.lstrip().partition("\n")[0]).get("format") != FORMAT:
            raise InvalidRequestError(f"{self.path} is not in the format {FORMAT}: change --out")
        for number, line in enumerate(text.split("\n"), 1):
            try:
                # Runs that began together, and files that were joined, leave several headers.
                if "format" in (row := _object(line)):
                    self._check(_HEADER.validate_python(row).settings)
                elif row:  # A line that a crash cut short is skipped, and its rollout played again.
                    self.records.append(_RECORD.validate_python(row))
            except ValidationError as error:
                fault = error.errors()[0]
                raise InvalidRequestError(
                    f"{self.path}, line {number}: {fault['loc'][0]}: {fault['msg']}"
                ) from None

    def _check(self, settings: dict[str, Any]) -> None:
        for name, value in self._settings.items():
            if (earlier := settings.get(name)) != value:
                raise InvalidRequestError(
                    f"{self.path} has results for {name}={earlier!r}, not {value!r}."
                    " Give the same settings to resume, or another --out."
                )

    def add(self, record: Record) -> None:
        with self.path.open("a", encoding="utf-8") as file:
            file.write(f"{self._unwritten}{json.dumps(asdict(record))}\n")
        self._unwritten = ""
        self.records.append(record)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.path.is_file() and not self.path.stat().st_size:
            self.path.unlink()


def _object(line: str) -> dict[str, Any]:
    try:
        value = json.loads(line)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
