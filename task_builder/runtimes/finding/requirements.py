"""Which of the packages that a Python project declares are needed to run its tests."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from packaging.markers import InvalidMarker, Marker
from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from task_builder.projects.config import read_section
from task_builder.projects.requirements import imported_modules, is_imported
from task_builder.runtimes.finding import poetry
from task_builder.runtimes.finding.declared import Declared, lines
from task_builder.runtimes.finding.units import python_layout
from whetstone.trees import Tree

_FOR_TESTS = re.compile(r"tests?|testing|tests-require")
_FOR_DEVELOPERS = re.compile(r"dev|develop|development")
_LIST = re.compile(
    r"(?:requirements/|requirements[-_.])(\w+)\.txt|(\w+)[-_/]requirements\.txt"
    r"|(tests?)/requirements/py3\.txt"
)
# They lint, document, release or report.
_NOT_FOR_TESTS = re.compile(
    r"(flake8|sphinx|sphinxcontrib|mkdocs|pre-commit|tox|types|mypy|pytest-mypy)(-.*)?|.*-stubs"
    r"|asv|black|build|bump2?version|check-manifest|codecov|coverage|coveralls|furo|ipython|isort"
    r"|nox|pip|pip-tools|poetry|pylint|pyright|ruff|towncrier|twine|wheel"
    r"|pytest-(cov|sugar|runner)"
)
_PYTEST_FILES = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", ".pytest.ini")


class Needs:
    """`requirements` are for one version of Python, and so have no markers."""

    def __init__(self, files: Tree, declared: Declared, python: str) -> None:
        self._files, self._declared = files, declared
        self._markers = {"python_version": python, "python_full_version": f"{python}.99"}
        self._seen: set[str] = set()
        self._groups = _groups(files)
        self._imported = imported_modules(files, python_layout(files))
        self.sources: list[str] = []
        self.left_out: set[str] = set()
        self.unmet: list[str] = []
        """Why a recipe with only `requirements` would fall short."""

        required = self._parsed("its dependencies", declared.required)
        if not declared.required or not declared.is_complete:
            required += self._file("requirements.txt")
        if not (declared.is_complete or required):
            self.unmet.append(
                "setup.py computes install_requires, and it is never run here. List them in"
                " requirements.txt, or under `runtime:` in the task."
            )
        self._imported |= {
            "pytest_cov"
            for name in _PYTEST_FILES
            if re.search(rb"addopts[^[]*\[?[^[]*--cov", files.read(name) or b"")
        }
        for_tests = list(filter(self._is_wanted, [*self._tox(), *self._named(_FOR_TESTS)]))
        for_tests = for_tests or list(filter(self._is_wanted, self._named(_FOR_DEVELOPERS)))
        for_tests = for_tests or list(filter(self._is_wanted, self._unnamed_list()))
        needs = [*filter(self._is_wanted, required), *for_tests]
        needs += self._imported_extras({canonicalize_name(need.name) for need in needs})
        self.requirements = self._merged(needs)

    def _is_wanted(self, need: Requirement) -> bool:
        name = canonicalize_name(need.name)
        own = (canonicalize_name(re.split(r"[^\w.-]", line)[0]) for line in self._declared.required)
        if _NOT_FOR_TESTS.fullmatch(name) and not (self._is_imported(name) or name in own):
            self.left_out.add(name)
            return False
        return True

    def _is_imported(self, name: str) -> bool:
        return is_imported(name, self._imported)

    def _imported_extras(self, have: set[str]) -> list[Requirement]:
        """Optional packages that the tests import. The first to name one decides its version."""
        found: dict[str, Requirement] = {}
        texts = [
            entry.node.data.decode("utf-8-sig", errors="replace")
            for path, entry in self._files.files()
            if _LIST.fullmatch(path)
        ]
        for group in (*self._declared.extras.values(), *self._groups.values(), texts):
            for line in lines(list(group)):
                name = canonicalize_name(re.split(r"[^\w.-]", line)[0])
                if name not in have and ":" not in line and self._is_imported(name):
                    for need in self._parsed("", [line]):
                        found.setdefault(canonicalize_name(need.name), need)
        self.left_out -= found.keys()
        return list(found.values())

    def _merged(self, needs: list[Requirement]) -> list[str]:
        # Before Python 3.12 every environment had setuptools, and so few projects declared it.
        is_assumed = self._holds("python_version < '3.12'") or "pkg_resources" in self._imported
        usual = ["pytest", *(["setuptools"] if is_assumed else [])]
        merged: dict[str, Requirement] = {}
        for need in [*needs, *map(Requirement, usual)]:
            name: str = canonicalize_name(need.name)
            whole = merged.setdefault(name, Requirement(name))
            whole.specifier &= need.specifier
            whole.extras |= need.extras
        merged.pop(canonicalize_name(self._declared.name), None)
        for name, version in self._locked():
            if name in merged and merged[name].specifier.contains(version, prereleases=True):
                merged[name].specifier = SpecifierSet(f"=={version}")
        return [str(merged[name]) for name in sorted(merged)]

    def _locked(self) -> Iterator[tuple[str, str]]:
        for lock in ("uv.lock", "poetry.lock"):
            if self._files.read(lock):
                self.sources.append(lock)
            for package in read_section(self._files, lock, "").get("package", ()):
                markers = package.get("resolution-markers", ())
                pythons = poetry.specifier(package.get("python-versions", ""))
                fits = SpecifierSet(pythons).contains(self._markers["python_full_version"])
                if (
                    fits
                    and "version" in package
                    and (not markers or any(map(self._holds, markers)))
                ):
                    yield canonicalize_name(package["name"]), package["version"]

    def _holds(self, marker: str) -> bool:
        try:
            return Marker(marker).evaluate({**self._markers, "extra": ""})
        except InvalidMarker:
            return False

    def _named(self, pattern: re.Pattern[str]) -> list[Requirement]:
        """The extras, groups and files that have such a name."""
        found = []
        for name in filter(pattern.fullmatch, self._declared.extras):
            found += self._extra(name)
        for name in filter(pattern.fullmatch, self._groups):
            found += self._group(name)
        for path, _ in self._files.files():
            named = _LIST.fullmatch(path)
            if named and pattern.fullmatch(next(filter(None, named.groups()))):
                found += self._file(path)
        return found

    def _unnamed_list(self) -> list[Requirement]:
        """A plain requirements.txt that names pytest is for developers."""
        text = self._files.read("requirements.txt") or b""
        names_pytest = re.search(rb"(?im)^[^#\w\n]*pytest\b(?!-)", text)
        return self._file("requirements.txt") if names_pytest else []

    def _tox(self) -> Iterator[Requirement]:
        settings = read_section(self._files, "tox.ini", "testenv") or read_section(
            self._files, "pyproject.toml", "tool.tox.env_run_base"
        )

        def entries(key: str) -> Iterator[str]:
            # A line such as `lowest: werkzeug==0.15` is for another of tox's environments.
            for line in lines(settings.get(key)):
                factors, colon, rest = line.replace("{toxinidir}/", "").partition(": ")
                if "{" not in factors + rest and (not colon or _FOR_TESTS.fullmatch(factors)):
                    yield rest.strip() or factors

        yield from self._parsed("tox's settings", entries("deps"))
        for name in (name for line in entries("extras") for name in line.split(",")):
            yield from self._extra(canonicalize_name(name.strip()))
        for name in entries("dependency_groups"):
            yield from self._group(canonicalize_name(name))

    def _extra(self, name: str) -> list[Requirement]:
        return self._parsed(f"the extra {name}", self._declared.extras.get(name, ()))

    def _group(self, name: str) -> list[Requirement]:
        entries = self._groups.get(name, [])
        included = (entry.get("include-group") for entry in entries if isinstance(entry, dict))
        if f"the group {name}" in self._seen:
            return []
        found = self._parsed(f"the group {name}", lines(entries))
        return found + [n for other in included for n in self._group(canonicalize_name(str(other)))]

    def _file(self, path: str) -> list[Requirement]:
        text = (self._files.read(path) or b"").decode("utf-8-sig", errors="replace")
        return self._parsed(path, lines(text.replace("\r\n", "\n")), posixpath.dirname(path))

    def _parsed(self, source: str, entries: Iterable[str], folder: str = "") -> list[Requirement]:
        if source and source in self._seen:
            return []
        self._seen.add(source)
        found = [need for entry in entries for need in self._entry(source, entry, folder)]
        self.sources += [source] if found and source else []
        return found

    def _entry(self, source: str, entry: str, folder: str) -> list[Requirement]:
        if included := re.fullmatch(r"(?:-r|--requirement)[ =]*(\S+)", entry):
            return self._file(posixpath.normpath(posixpath.join(folder, included[1])))
        local = re.fullmatch(r"""(?:-e +)?['"]?(?:file:)?([\w./-]+)(?:\[(.*)\])?['"]?""", entry)
        if local and (local[1] in (".", "..") or ("/" in local[1] and "//" not in local[1])):
            extras = (local[2] or "").split(",") if not local[1].strip("./") else []
            return [
                need for name in extras for need in self._extra(canonicalize_name(name.strip()))
            ]
        if entry.startswith("-") and not entry.startswith(("-e", "--editable")):
            return []  # An option, such as which index to use.
        try:
            need = Requirement(entry)
        except InvalidRequirement:
            need = None
        if need and need.marker and not self._holds(str(need.marker)):
            return []
        if not need or need.url:
            self.unmet.append(
                f"{source} asks for {entry!r}, and only packages from an index are installed."
                " Give the task an image as its runtime."
            )
            return []
        if canonicalize_name(need.name) == canonicalize_name(self._declared.name):
            return [n for name in sorted(need.extras) for n in self._extra(canonicalize_name(name))]
        return [need]


def _groups(files: Tree) -> Mapping[str, list[Any]]:
    def table(name: str) -> Mapping[str, Any]:
        return read_section(files, "pyproject.toml", name)

    listed = [
        *table("dependency-groups").items(),
        *table("tool.pdm.dev-dependencies").items(),
        ("dev", table("tool.uv").get("dev-dependencies")),
        ("dev", list(poetry.requirements(table("tool.poetry.dev-dependencies")))),
        *(
            (name, list(poetry.requirements(group.get("dependencies", {}))))
            for name, group in table("tool.poetry.group").items()
        ),
    ]
    groups: dict[str, list[Any]] = {}
    for name, entries in listed:
        groups.setdefault(canonicalize_name(name), []).extend(entries or ())
    return groups
