"""What a Python project declares, whichever of its files it uses for that."""

from __future__ import annotations

import configparser
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from email.parser import BytesHeaderParser
from typing import Any

from packaging.utils import canonicalize_name

from task_builder.projects.config import read_metadata, read_section
from task_builder.runtimes.finding import poetry
from task_builder.runtimes.finding.setup_py import Unknown, setup_arguments
from task_builder.runtimes.finding.units import python_units
from whetstone.trees import Tree

_VERSION = r"\d+(\.\d+)*([.-]?(a|b|rc|dev|post)\.?\d*)*"
_EXTENSIONS = re.compile(
    rb"^[^#\n]*\b(ext_modules|cffi_modules|rust_extensions)\b(?!=\[\][,)])", re.MULTILINE
)
_NATIVE_BACKENDS = ("mesonpy", "scikit_build_core", "maturin")


@dataclass(frozen=True)
class Declared:
    name: str
    version: str
    pythons: str
    """The versions that it allows."""
    tested_pythons: tuple[str, ...]
    required: tuple[str, ...]
    extras: Mapping[str, tuple[str, ...]]
    entry_points: Mapping[str, Mapping[str, str]]
    version_files: tuple[str, ...]
    """Those that its build writes."""
    has_extensions: bool
    is_complete: bool
    """False if setup.py computes what it requires."""


def read_declared(files: Tree) -> Declared:
    def table(name: str) -> Mapping[str, Any]:
        return read_section(files, "pyproject.toml", name)

    script = files.read("setup.py") or b""
    setup, options = setup_arguments(script), read_section(files, "setup.cfg", "options")
    project, poetic = table("project"), table("tool.poetry.dependencies")
    release = BytesHeaderParser().parsebytes(files.read("PKG-INFO") or b"")
    required = [
        *lines(project.get("dependencies")),
        *poetry.requirements(poetic),
        *lines(setup.get("install_requires") or options.get("install_requires")),
        *lines(table("tool.flit.metadata").get("requires")),
    ]
    extras = {
        **read_section(files, "setup.cfg", "options.extras_require"),
        **_mapping(setup.get("extras_require")),
        **table("tool.flit.metadata.requires-extra"),
        **table("project.optional-dependencies"),
        "optional": list(poetry.requirements(poetic, optional=True)),
        "tests-require": setup.get("tests_require") or options.get("tests_require"),
    }
    # setuptools takes an extra such as ":python_version<'3.8'" for a marker.
    required += [f"{r}; {n[1:]}" for n in extras if n.startswith(":") for r in lines(extras[n])]
    pythons = (
        project.get("requires-python"),
        poetry.specifier(str(poetic.get("python", ""))),
        setup.get("python_requires"),
        options.get("python_requires"),
        release["Requires-Python"],
    )
    config = b"\n".join(files.read(name) or b"" for name in ("pyproject.toml", "setup.cfg"))
    tested = re.findall(rb"Python :: (3\.\d+)", config + script)
    metadata = read_metadata(files)
    computed = setup.get("install_requires")
    return Declared(
        name=metadata.name or _matching(setup.get("name"), r"\w[\w.-]*"),
        version=_version(files, metadata.version, setup.get("version")),
        pythons=next((text for text in pythons if text and isinstance(text, str)), ""),
        tested_pythons=tuple(sorted({version.decode() for version in tested})),
        required=tuple(required or release.get_all("Requires-Dist", ())),
        extras={canonicalize_name(name): tuple(lines(extras[name])) for name in extras},
        entry_points=_entry_points(files, setup),
        version_files=tuple(_version_files(config + script)),
        has_extensions=bool(
            _EXTENSIONS.search(script)
            or table("tool.setuptools").get("ext-modules")
            or str(table("build-system").get("build-backend")).startswith(_NATIVE_BACKENDS)
        ),
        is_complete=computed is not Unknown
        and not (type(computed) is list and Unknown in computed),
    )


def lines(value: object) -> Iterator[str]:
    """The entries of a list, or of a text with one on each line, without comments."""
    for item in value if isinstance(value, list) else [value]:
        for line in item.replace("\\\n", " ").splitlines() if isinstance(item, str) else ():
            if entry := re.sub(r"(^|\s)(#|--hash).*", "", line).strip():
                yield entry


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _matching(value: object, pattern: str) -> str:
    return value if isinstance(value, str) and re.fullmatch(pattern, value) else ""


def _version(files: Tree, *declared: object) -> str:
    places = (
        path
        for unit in python_units(files).values()
        for path in (unit, *(f"{unit}/{name}.py" for name in ("__init__", "_version", "__about__")))
    )
    in_code = (
        found.decode(errors="replace")
        for path in places
        for found in re.findall(
            rb"""(?m)^__version__\b.*= *['"](.*?)['"]""", files.read(path) or b""
        )
    )
    given = (_matching(version, _VERSION) for version in (*declared, *in_code) if version != "0")
    return next(filter(None, given), "0.0.0").replace("-", ".")


def _version_files(config: bytes) -> Iterator[str]:
    setting = rb"""(?:write_to|version[_-]file)['"]? *[=:] *['"](\w[\w-]*(?:/[\w-]+)*\.py)['"]"""
    return iter(sorted({path.decode() for path in re.findall(setting, config)}))


def _entry_points(files: Tree, setup: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    listed = setup.get("entry_points")
    if isinstance(listed, str):
        parser = configparser.ConfigParser(interpolation=None, strict=False, delimiters="=")
        parser.optionxform = str  # type: ignore[assignment,method-assign]
        try:
            parser.read_string("\n".join(lines(listed)))
        except configparser.Error:
            parser.clear()
        listed = {group: dict(parser[group]) for group in parser.sections()}
    groups = [
        *read_section(files, "setup.cfg", "options.entry_points").items(),
        *_mapping(listed).items(),
        *read_section(files, "pyproject.toml", "tool.poetry.plugins").items(),
        *read_section(files, "pyproject.toml", "project.entry-points").items(),
        ("console_scripts", read_section(files, "pyproject.toml", "tool.poetry.scripts")),
        ("console_scripts", read_section(files, "pyproject.toml", "project.scripts")),
    ]
    found: dict[str, dict[str, str]] = {}
    for group, offers in groups:
        pairs = _mapping(offers).items() or [line.partition("=")[::2] for line in lines(offers)]
        for name, target in pairs:
            if isinstance(target, str):
                found.setdefault(group, {})[name.strip()] = target.strip()
    return found
