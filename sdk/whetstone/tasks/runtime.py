"""What a task's code runs on: the recipe in `scenario.yaml`, and the lock that building writes."""

from __future__ import annotations

import hashlib
import re
from datetime import date
from posixpath import normpath
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from whetstone.tasks.documents import Document

RUNTIME_LOCK = "runtime.lock"
LOCK_FORMAT = 1
DIGEST_PATTERN = r"^sha256:[0-9a-f]{64}$"


_SYSTEM_FOLDERS = re.compile(
    r"/(bin|etc|lib|lib64|opt|sbin|usr|usr/(bin|lib|local)|var)?|/(dev|proc|sys|tmp|opt/runtime)(/.*)?"
)


def checked_workdir(path: str) -> str:
    plain = normpath("/" + path.lstrip("/"))
    if not path.startswith("/") or _SYSTEM_FOLDERS.fullmatch(plain):
        raise ValueError(f"{path!r} must be a folder of the project's own, such as /testbed")
    return plain


def _within_workspace(path: str) -> str:
    plain = normpath(path)
    if plain.split("/")[0] in ("", ".", ".."):
        raise ValueError(f"{path!r} must be a path within the workspace")
    return plain


class Recipe(Document):
    python: str = Field(default="", pattern=r"^(3\.\d+(\.\d+)?)?$")
    requirements: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    """From conda-forge."""
    as_of: date | None = None
    image: str = ""
    workdir: Annotated[str, AfterValidator(lambda path: path and checked_workdir(path))] = ""
    keep: tuple[Annotated[str, AfterValidator(_within_workspace)], ...] = ()
    """What else of an image's checkout the tests need, such as generated files."""
    env: dict[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")], str] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _names_one_sort(self) -> Self:
        if bool(self.image) == bool(self.python or self.packages):
            raise ValueError("give `python` or `packages`, or else `image`")
        if self.requirements and not self.python:
            raise ValueError("`requirements` needs `python`")
        if self.keep and not self.image:
            raise ValueError("`keep` needs `image`")
        return self

    @property
    def python_minor(self) -> str:
        return ".".join(self.python.split(".")[:2])

    @property
    def summary(self) -> str:
        parts = [self.image, self.python and f"python={self.python}", *self.packages]
        listed = " ".join(filter(None, [*parts, *self.requirements]))
        return f"{listed} as of {self.as_of}" if self.as_of else listed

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

    def encoded(self) -> bytes:
        """The text of `runtime.lock`."""
        return f"{self.model_dump_json(indent=2)}\n".encode()
