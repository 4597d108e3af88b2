"""Reads a task's YAML files into models, with errors that name the file and the key."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Annotated, Any, ClassVar, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from whetstone import limits
from whetstone.errors import BrokenTaskError
from whetstone.tasks.scalars import Unquoted, as_data, is_unsettled

MAX_NESTING = 50
MAX_VALUES = 500_000
_UNQUOTED_TAG = "!unquoted"


def folded(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(folded)
Word = Annotated[str, AnyCase]


class Document(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )
    data_keys: ClassVar[frozenset[str]] = frozenset()
    """The keys whose values may have any type."""

    @classmethod
    def holds_data(cls, key: object) -> bool:
        is_option = cls.model_config["extra"] == "allow" and key not in cls.model_fields
        return is_option or key in cls.data_keys

    @model_validator(mode="before")
    @classmethod
    def _fold_keys(cls, data: object) -> object:
        if not isinstance(data, dict):
            return {} if data is None else data
        given = {folded(key): value for key, value in data.items()}
        if len(given) < len(data):
            raise ValueError("a key is given twice, in different letter case")
        # A key left empty takes its default, unless null is a value that it can have.
        nullable = {name for name, field in cls.model_fields.items() if field.default is None}
        return {
            key: as_data(value) if cls.holds_data(key) else value
            for key, value in given.items()
            if value is not None or key in nullable or key not in cls.model_fields
        }


class _Loader(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"the key {key.value!r} is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


class _LoaderAsTyped(_Loader):
    def resolve(self, kind: type[yaml.Node], value: str, implicit: Any) -> Any:
        if kind is yaml.ScalarNode and implicit[0] and is_unsettled(value):
            return _UNQUOTED_TAG
        return super().resolve(kind, value, implicit)  # type: ignore[no-untyped-call]

    def construct_unquoted(self, node: yaml.ScalarNode) -> Unquoted:
        value = Unquoted(node.value)
        value.line = node.start_mark.line + 1
        return value


_LoaderAsTyped.add_constructor(_UNQUOTED_TAG, _LoaderAsTyped.construct_unquoted)


def _check_shape(data: bytes) -> None:
    """Refuses nesting that would overflow the parser, and aliases that would expand hugely."""
    anchors: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    values = 0
    for event in yaml.parse(data, Loader=_Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before = open_collections.pop()
            anchors[anchor] = values - values_before
        values += anchors.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(open_collections) > MAX_NESTING or values > MAX_VALUES:
            raise yaml.YAMLError(f"over {MAX_NESTING} levels of nesting or {MAX_VALUES:,} values")


Model = TypeVar("Model", bound=Document)


def parse_document(model: type[Model], data: bytes, source: str) -> Model:
    return validated(model, read_yaml(data, source), source)


def read_yaml(data: bytes, source: str, *, as_typed: bool = True) -> dict[object, object]:
    """Without `as_typed`, it follows YAML 1.1, as format 1 does."""
    if len(data) > limits.TASK_FILE_BYTES:
        raise BrokenTaskError(f"{source}: larger than {limits.TASK_FILE_BYTES // limits.MIB} MiB")
    try:
        _check_shape(data)
        content = yaml.load(data, Loader=_LoaderAsTyped if as_typed else _Loader)
    except (yaml.YAMLError, ValueError) as error:
        detail = " ".join(str(error).replace('in "<byte string>",', "at").split())
        raise BrokenTaskError(f"{source}: not valid YAML: {detail}{_quote(data, error)}") from None
    if not isinstance(content, dict):
        raise BrokenTaskError(f"{source}: expected lines of `key: value`")
    return content


def validated(model: type[Model], content: object, source: str) -> Model:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise BrokenTaskError(f"{source}: {problems_in(error)}") from None


def problems_in(error: ValidationError) -> str:
    return "; ".join(
        ": ".join(filter(None, [".".join(map(str, e["loc"])), _plain(e["type"], e["msg"])]))
        for e in error.errors()[:10]
        if e["type"] != "default_factory_not_called"  # It only echoes one of the others.
    )


def _quote(data: bytes, error: Exception) -> str:
    """The lines at fault, escaped so that tabs and no-break spaces show."""
    mark = getattr(error, "problem_mark", None)
    lines = data.splitlines()[max(mark.line - 1, 0) : mark.line + 1] if mark else []
    shown = [ascii(line.decode(errors="replace")[:60]) for line in lines]
    return f", at {' then '.join(shown)}" if shown else ""


def _plain(error_type: str, message: str) -> str:
    wording = {
        "extra_forbidden": "unknown key",
        "missing": "this key is missing or empty",
        "tuple_type": "expected a list, such as [a, b]",
    }
    return wording.get(error_type, message.removeprefix("Value error, "))
