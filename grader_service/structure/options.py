"""The `structure` grader's options in `scenario.yaml`."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from whetstone.grading import ToolError
from whetstone.tasks import GraderConfig
from whetstone.tasks.scenario import RepoPath

Names = Annotated[tuple[str, ...], Field(min_length=1)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)


class _Change(_Strict):
    weight: float = Field(default=1, gt=0)
    tests: tuple[str, ...] = ()
    """The change earns nothing while one of these fails."""
    unchanged: tuple[str, ...] = ()
    """Nor while the code of one of these definitions differs from the start's."""
    scaled_by_others: bool = False
    """Its share is multiplied by the share earned of the changes without this key."""


class Move(_Change):
    sort: Literal["move"]
    source: RepoPath
    to: dict[RepoPath, Names] = Field(min_length=1)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(name for names in self.to.values() for name in names)


class Signature(_Change):
    sort: Literal["signature"]
    function: str
    parameters: str

    @property
    def names(self) -> tuple[str, ...]:
        return (self.function,)


class Retirement(_Change):
    sort: Literal["retire"]
    functions: Names
    successor: str

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.functions, self.successor)


StatedChange = Annotated[Move | Signature | Retirement, Field(discriminator="sort")]


class Options(_Strict):
    changes: tuple[StatedChange, ...] = Field(min_length=1)
    max_growth: int = Field(default=20, ge=0)

    @field_validator("changes")
    @classmethod
    def _one_stands_alone(cls, changes: tuple[StatedChange, ...]) -> tuple[StatedChange, ...]:
        if all(change.scaled_by_others for change in changes):
            raise ValueError("at least one change must be without `scaled_by_others`")
        return changes


def options_in(config: GraderConfig) -> Options:
    try:
        return Options.model_validate(config.options)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, ("graders", "structure", *first["loc"])))
        raise ToolError(f"scenario.yaml: {key}: {first['msg']}") from None
