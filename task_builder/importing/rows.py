"""Reads the lines of a file of function tasks. A bad line spoils only itself."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationError, model_validator

from whetstone import limits
from whetstone.errors import InvalidRequestError
from whetstone.tasks import Case
from whetstone.tasks.documents import AnyCase, Document, Word, problems_in
from whetstone.tasks.scenario import Difficulty

MAX_CASES = 500
MAX_LINE_CHARS = limits.TASK_FILE_BYTES


class Row(Document):
    format: Literal[1] = 1
    id: str = ""
    name: str = ""
    description: str = ""
    function: str = ""
    buggy: str = Field(min_length=1)
    fix: str = Field(min_length=1)
    cases: tuple[Case, ...] = Field(min_length=1, max_length=MAX_CASES)
    hidden_cases: tuple[Case, ...] = Field(default=(), max_length=MAX_CASES)
    tolerance: float = Field(default=0, ge=0)
    """For each case that states none."""
    difficulty: Annotated[Difficulty, AnyCase] = "medium"
    split: Word = "train"

    @model_validator(mode="after")
    def _has_a_function(self) -> Self:
        if not self.called:
            raise ValueError("function: name it, since `buggy` does not define exactly one")
        return self

    @property
    def called(self) -> str:
        """The function that a case calls, unless it names another."""
        defined = re.findall(r"^def +(\w+)", self.buggy, re.MULTILINE)
        return self.function or self.cases[0].function or (defined[0] if len(defined) == 1 else "")


def read_rows(path: Path) -> Iterator[tuple[int, Row | str]]:
    """Each line's number, and its row or what is wrong with it."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARS + 1), ""), 1):
                if len(line) > MAX_LINE_CHARS:
                    raise InvalidRequestError(
                        f"{path}: line {number} is over {MAX_LINE_CHARS // limits.MIB} MiB"
                    )
                if line.strip():
                    yield number, _parse(line)
    except UnicodeError:
        raise InvalidRequestError(f"{path} is not UTF-8 text; save it as that") from None
    except OSError as error:
        raise InvalidRequestError(f"{path}: {error.strerror}") from None


def _parse(line: str) -> Row | str:
    if not line.lstrip().startswith("{"):
        return "expected one JSON object on each line"
    try:
        return Row.model_validate_json(line)
    except ValidationError as error:
        return problems_in(error)
