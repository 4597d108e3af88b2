"""What a task's code runs on: the recipe in `scenario.yaml`, and the lock that building writes."""

from __future__ import annotations

import hashlib
from datetime import date
from typing import Self

from pydantic import Field, model_validator

from whetstone.tasks.documents import Document

RUNTIME_LOCK = "runtime.lock"
LOCK_FORMAT = 1
DIGEST_PATTERN = r"^sha256:[0-9a-f]{64}$"


class Recipe(Document):
    python: str = ""
    requirements: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    """From conda-forge."""
    as_of: date | None = None
    image: str = ""
    workdir: str = ""

    @model_validator(mode="after")
    def _names_one_sort(self) -> Self:
        if bool(self.image) == bool(self.python or self.packages):
            raise ValueError("give `python` or `packages`, or else `image`")
        if self.requirements and not self.python:
            raise ValueError("`requirements` needs `python`")
        return self

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()


class RuntimeLock(Document):
    format: int = Field(default=LOCK_FORMAT, ge=1, le=LOCK_FORMAT)
    digest: str = Field(pattern=DIGEST_PATTERN)
    """Of the runtime's OCI manifest."""
    recipe: str
    """The digest of the recipe that was built."""
    workdir: str = "/workspace"
    """Where jobs find the workspace."""
    versions: dict[str, str] = Field(default_factory=dict)
    """By name, the programs and packages in it, such as `python`, `pytest` and `nodejs`."""
