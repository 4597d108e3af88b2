"""The model of a task's `calls/` folder: inputs on which a submission must act as the original."""

from __future__ import annotations

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from whetstone import limits
from whetstone.errors import BrokenTaskError
from whetstone.tasks.documents import problems_in

FORMAT = 1
CALLS = "calls/calls.json"
DRIVERS = "calls/drivers"
"""Test files without their checks, laid over `repo/` when the calls are made."""
ORIGINAL = "calls/original"
"""Of a repair: the files that, laid over `repo/`, give the right outcomes."""


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Call(_Part):
    seed: int = Field(ge=0)
    changes: tuple[tuple[int, int, int | str, str], ...] = ()
    """Each is a site, which visit to it, the argument's position or keyword, and an expression."""
    wording: bool = True
    """Whether the wording of an exception must be the same too."""
    bugs: tuple[str, ...] = ()
    """The task's bugs that change its outcome."""


class Recording(_Part):
    """The calls that reach one function."""

    function: str = ""
    sites: tuple[int, ...] = ()
    """The places in the drivers whose results are compared."""
    shapes: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """The public attributes that are compared, by class."""
    seeds: tuple[str, ...] = ()
    """Each is a driver's pytest id, or an expression that calls the project directly."""
    calls: tuple[Call, ...] = ()
    withheld_only: bool = False
    """Only the values that the tests expect are compared, as `==` would compare them."""

    @model_validator(mode="after")
    def _seeds_are_known(self) -> Self:
        if any(call.seed >= len(self.seeds) for call in self.calls):
            raise ValueError("calls: one names a seed that is not there")
        return self


class RecordedCalls(_Part):
    format: int = Field(default=FORMAT, ge=1)
    mutants: int = Field(default=0, ge=0)
    caught: int = Field(default=0, ge=0)
    """How many of the mutants fail the final grade, by its tests or by its calls."""
    conclusive: bool = False
    """The calls alone would refuse a forged pass, so the diff scan and line coverage need not."""
    test_files: tuple[str, ...] = ()
    recordings: tuple[Recording, ...] = ()

    @field_validator("format")
    @classmethod
    def _is_readable(cls, version: int) -> int:
        if version > FORMAT:
            raise ValueError(f"this release reads formats up to {FORMAT}; upgrade Whetstone")
        return version

    @property
    def calls(self) -> list[Call]:
        return [call for recording in self.recordings for call in recording.calls]

    @property
    def strength(self) -> float | None:
        return self.caught / self.mutants if self.mutants else None


def parse_calls(data: bytes, source: str = CALLS) -> RecordedCalls:
    if len(data) > limits.CALLS_BYTES:
        raise BrokenTaskError(f"{source}: larger than {limits.CALLS_BYTES // limits.MIB} MiB")
    try:
        return RecordedCalls.model_validate_json(data.decode("utf-8-sig", "replace"))
    except ValidationError as error:
        raise BrokenTaskError(f"{source}: {problems_in(error)}") from None
