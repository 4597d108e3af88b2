"""Reads what a project says about itself, without running any of it."""

from __future__ import annotations

import configparser
import re
import shlex
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from whetstone.errors import InvalidRequestError
from whetstone.trees import Tree

# In pytest's order of precedence, each with the table or section that holds the settings.
_PYTEST_FILES = (
    ("pytest.toml", "pytest"),
    (".pytest.toml", "pytest"),
    ("pytest.ini", "pytest"),
    (".pytest.ini", "pytest"),
    ("pyproject.toml", "tool.pytest.ini_options"),
    ("pyproject.toml", "tool.pytest"),
    ("tox.ini", "pytest"),
    ("setup.cfg", "tool:pytest"),
)
# These choose or import tests. Other options only report, or need plug-ins that the jail lacks.
_KEPT_OPTIONS = ("--import-mode", "--ignore", "--ignore-glob", "--deselect", "-k", "-m")


@dataclass(frozen=True)
class PytestConfig:
    addopts: tuple[str, ...]
    """Only those that work in the jail."""
    testpaths: tuple[str, ...]
    pythonpath: tuple[str, ...]
    python_files: tuple[str, ...]


@dataclass(frozen=True)
class Metadata:
    name: str
    version: str
    requirements: tuple[str, ...]
    entry_points: Mapping[str, Mapping[str, str]]


def read_pytest_config(files: Tree) -> PytestConfig:
    sections = ((name, read_section(files, name, section)) for name, section in _PYTEST_FILES)
    name, settings = next(((name, found) for name, found in sections if found), ("", {}))

    def words(key: str) -> tuple[str, ...]:
        value = settings.get(key, "")
        try:
            return tuple(map(str, value) if isinstance(value, list) else shlex.split(str(value)))
        except ValueError as error:
            raise InvalidRequestError(f"{name}: {key}: {error}") from None

    return PytestConfig(
        addopts=tuple(_kept(words("addopts"))),
        testpaths=words("testpaths"),
        pythonpath=words("pythonpath"),
        python_files=words("python_files") or ("test_*.py", "*_test.py"),
    )


def _kept(options: tuple[str, ...]) -> Iterator[str]:
    for previous, option in zip(("", *options), options, strict=False):
        if previous in _KEPT_OPTIONS or option.partition("=")[0] in _KEPT_OPTIONS:
            yield option


def read_metadata(files: Tree) -> Metadata:
    project = read_section(files, "pyproject.toml", "project")
    poetry = read_section(files, "pyproject.toml", "tool.poetry")
    declared = {**read_section(files, "setup.cfg", "metadata"), **poetry, **project}
    release = (files.read("PKG-INFO") or b"").decode(errors="replace")

    def field(key: str, pattern: str) -> str:
        built = re.search(rf"^{key}: *(\S+)", release, re.MULTILINE | re.IGNORECASE)
        value = built[1] if built else str(declared.get(key, ""))
        return value if re.fullmatch(pattern, value) else ""

    return Metadata(
        name=field("name", r"\w[\w.-]*"),
        version=field("version", r"\d[\w.!+-]*") or "0",
        requirements=tuple(map(str, project.get("dependencies", ()))),
        entry_points=project.get("entry-points", {}),
    )


def read_section(files: Tree, name: str, section: str) -> Mapping[str, Any]:
    try:
        text = (files.read(name) or b"").decode("utf-8-sig")
        if name.endswith((".toml", ".lock")):
            table = tomllib.loads(text)
            for key in filter(None, section.split(".")):
                table = table.get(key, {})
                if not isinstance(table, dict):
                    raise ValueError(f"{key} must be a table")
            return table
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        parser.read_string(text, name)
    except (ValueError, configparser.Error) as error:
        raise InvalidRequestError(
            f"{name} cannot be read: {' '.join(str(error).split())}"
        ) from None
    return dict(parser[section]) if section in parser else {}


def addopts_override(config: PytestConfig) -> str:
    """In one word, since pytest 3.0 to 3.2 would take the paths after it for more values."""
    return f"--override-ini=addopts={shlex.join(config.addopts)}"
