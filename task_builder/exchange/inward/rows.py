"""Reads SWE-bench and SWE-smith rows from files and folders. A bad row spoils only itself."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from whetstone.errors import BrokenTaskError, InvalidRequestError
from whetstone.extras import require_extra
from whetstone.limits import MIB
from whetstone.tasks.documents import folded, problems_in, read_yaml
from whetstone.trees import printable

MAX_ROW_CHARS = 16 * MIB
MAX_JSON_BYTES = 512 * MIB
FOLDER_MARK = "task.yaml"
FOLDER_FILES = {
    "problem_statement": "problem_statement.md",
    "patch": "gold.patch",
    "test_patch": "test.patch",
}
_ROWS_AT_ONCE = 16


def _listed(value: object) -> object:
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value.strip() or "[]")
    except (ValueError, RecursionError):
        raise ValueError('expected a list, or JSON text such as ["a", "b"]') from None


def _stripped(value: object) -> str:
    return printable(str(value)).strip()


Names = Annotated[list[str], BeforeValidator(_listed)]
Label = Annotated[str, BeforeValidator(_stripped)]


class Row(BaseModel):
    model_config = ConfigDict(frozen=True)

    instance_id: Label
    repo: Label = ""
    base_commit: Label = ""
    created_at: Label = ""
    split: Label = ""
    image: Label = Field("", validation_alias=AliasChoices("image", "image_name", "docker_image"))
    image_name: Label = ""
    problem_statement: str
    patch: str
    test_patch: str = ""
    fail_to_pass: Annotated[Names, Field(min_length=1)]
    pass_to_pass: Names = []

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, data: object) -> object:
        if not isinstance(data, dict):
            raise ValueError("expected an object, with keys such as `instance_id` and `patch`")
        filled = {k: v for k, v in data.items() if (v.strip() if isinstance(v, str) else v)}
        return {folded(key): value for key, value in filled.items()}

    @property
    def plants_its_bug(self) -> bool:
        """As SWE-smith's do, whose patch leads from the sound code to the start."""
        return bool(self.image_name) and not self.test_patch

    @property
    def commit(self) -> str:
        """SWE-smith names a repository OWNER__NAME.COMMIT."""
        named = re.search(r"\.([0-9a-f]{8})$", self.repo) if self.plants_its_bug else None
        return named[1] if named else self.base_commit

    @property
    def upstream(self) -> str:
        """As `owner/name`."""
        named = re.search(r"([^/]+?)__([^/]+)\.[0-9a-f]{8}$", self.repo)
        return f"{named[1]}/{named[2]}" if named and self.plants_its_bug else self.repo


def holds_rows(path: Path) -> bool:
    """Whether a file is in one of these formats, and not a file of function tasks."""
    if not path.is_file():  # Reading a pipe would use it up.
        return False
    try:
        with path.open("rb") as file:
            head = file.read(MAX_ROW_CHARS)
    except OSError:
        return False
    ours = re.search(rb'(?<!\\)"buggy"\s*:', head, re.IGNORECASE)
    theirs = re.search(rb'(?<!\\)"(instance_id|fail_to_pass)\s*"\s*:', head, re.IGNORECASE)
    return head.startswith(b"PAR1") or bool(theirs and not ours)


def rows_in_file(path: Path) -> Iterator[tuple[str, Row | str]]:
    """Each row's place, and the row or what is wrong with it."""
    try:
        with path.open("rb") as file:
            is_parquet = file.read(4) == b"PAR1"
        yield from _in_parquet(path) if is_parquet else _in_text(path)
    except UnicodeError:
        raise InvalidRequestError(f"{path} is not UTF-8 text; save it as that") from None
    except OSError as error:
        raise InvalidRequestError(f"{path}: {error.strerror or error}") from None


def row_in_folder(folder: Path) -> Row | str:
    try:
        data = read_yaml((folder / FOLDER_MARK).read_bytes(), FOLDER_MARK)
        for key, name in FOLDER_FILES.items():
            data[key] = (folder / name).read_bytes().decode("utf-8-sig", "surrogateescape")
        data.update(json.loads((folder / "tests.json").read_bytes()))
    except OSError as error:
        return f"{Path(error.filename).name}: {error.strerror}"
    except BrokenTaskError as error:
        return str(error)
    except (ValueError, TypeError, RecursionError) as error:
        return f"tests.json is not a JSON object: {error}"
    if (folder / "test_assets").exists():
        return "its tests need the binary files in test_assets/, which are not imported"
    return _checked({"instance_id": folder.name} | data)


def _in_text(path: Path) -> Iterator[tuple[str, Row | str]]:
    with path.open(encoding="utf-8-sig") as file:
        if re.match(r"\s*(\[|\{\s*\n)", file.read(4096)):
            yield from _in_document(path)
            return
        file.seek(0)
        for number, line in enumerate(iter(lambda: file.readline(MAX_ROW_CHARS + 1), ""), 1):
            if len(line) > MAX_ROW_CHARS:
                raise InvalidRequestError(f"{path}: line {number} is over 16 MiB")
            if line.strip():
                yield f"line {number}", _parsed(line)


def _in_document(path: Path) -> Iterator[tuple[str, Row | str]]:
    if path.stat().st_size > MAX_JSON_BYTES:
        raise InvalidRequestError(f"{path} is over 512 MiB. Save it as JSON Lines or Parquet.")
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InvalidRequestError(f"{path} is not valid JSON: {error}") from None
    for number, data in enumerate(content if isinstance(content, list) else [content], 1):
        yield f"row {number}", _checked(data)


def _in_parquet(path: Path) -> Iterator[tuple[str, Row | str]]:
    require_extra("parquet")
    import pyarrow
    import pyarrow.parquet

    try:
        batches = pyarrow.parquet.ParquetFile(path).iter_batches(_ROWS_AT_ONCE)
        for number, data in enumerate((row for b in batches for row in b.to_pylist()), 1):
            yield f"row {number}", _checked(data)
    except pyarrow.ArrowException as error:
        raise InvalidRequestError(f"{path} is not valid Parquet: {error}") from None


def _parsed(line: str) -> Row | str:
    try:
        return _checked(json.loads(line))
    except (ValueError, RecursionError) as error:
        return f"not valid JSON: {error}"


def _checked(data: Any) -> Row | str:
    try:
        return Row.model_validate(data)
    except ValidationError as error:
        return problems_in(error)
