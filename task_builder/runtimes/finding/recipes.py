"""Chooses a project's runtime from its own files."""

from __future__ import annotations

import platform
import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from importlib import metadata

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

from task_builder.runtimes.finding import modules, packages
from task_builder.runtimes.finding.declared import Declared, read_declared
from task_builder.runtimes.finding.requirements import Needs
from task_builder.runtimes.finding.units import python_layout
from whetstone.errors import InvalidRequestError
from whetstone.tasks.runtime import Recipe
from whetstone.trees import Tree

_OLDEST_PYTHON, _NEWEST_PYTHON = 7, 14
_NODES = (20, 22, 24)
_PYTHON_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_SERVERS_PYTHON = "{}.{}".format(*platform.python_version_tuple())


@dataclass(frozen=True)
class Choice:
    recipe: Recipe
    notes: tuple[str, ...]
    """What was chosen and why, in lines for the user."""


def find_recipe(
    project: Tree, as_of: date | None = None, *, exact: bool = False, python: str = ""
) -> Choice:
    """`as_of` is the date of the project's files, and by default today.

    Unless it is `exact`, it moves on to its quarter's end, so that nearby commits share a runtime.
    `python` is the version to choose if the project allows it.
    Raises InvalidRequestError for a project that no recipe can serve.
    """
    today = datetime.now(UTC).date()
    as_of = as_of or today
    as_of = min(today, as_of if exact else _end_of_quarter(as_of))
    if (language := language_of(project)) == "python":
        return _python(project, as_of, python)
    return {"javascript": _node, "go": _go}[language](project, as_of)


def language_of(project: Tree) -> str:
    """Of the languages that have a manifest at the root, the one with the most files."""
    suffixes = {"python": r"py", "javascript": r"[cm]?[jt]sx?", "go": r"go"}
    manifests = {"python": _PYTHON_MANIFESTS, "javascript": ("package.json",), "go": ("go.mod",)}
    paths = [path for path, _ in project.files()]
    counts = {
        language: sum(bool(re.fullmatch(suffix, path.rpartition(".")[2])) for path in paths)
        for language, suffix in suffixes.items()
    }
    present = [language for language in counts if counts[language]]
    declared = [language for language in present if any(map(project.get, manifests[language]))]
    if not present:
        raise InvalidRequestError(
            "it has no Python, JavaScript or Go files. Name its runtime in scenario.yaml."
        )
    # A Python package may well ship more scripts for the browser than it has modules.
    if "python" in declared and read_declared(project).name:
        return "python"
    return max(declared or present, key=counts.__getitem__)


def why_it_needs_a_runtime(project: Tree) -> str:
    """Nothing, if the server's own Python and pytest will do."""
    if (language := language_of(project)) != "python":
        return f"it is written in {'Go' if language == 'go' else 'JavaScript'}"
    declared = read_declared(project)
    if not _allows(declared, _SERVERS_PYTHON):
        return f"it needs Python {declared.pythons}, and the server has {_SERVERS_PYTHON}"
    if declared.has_extensions:
        return "it has an extension to compile"
    for need in map(Requirement, _needs(project, declared, _SERVERS_PYTHON).requirements):
        if need.name == "pytest" and (ours := metadata.version("pytest")) not in need.specifier:
            return f"it needs {need}, and the server has pytest {ours}"
        if need.name.startswith("pytest-") and "9999" not in need.specifier:
            return f"it needs {need}, which may not suit the server's pytest"
    return ""


def _needs(project: Tree, declared: Declared, python: str) -> Needs:
    try:
        return Needs(project, declared, python)
    except (TypeError, AttributeError, KeyError, InvalidSpecifier, InvalidVersion) as error:
        raise InvalidRequestError(f"the project's requirements cannot be read: {error}") from None


def _end_of_quarter(day: date) -> date:
    years, month = divmod((day.month + 2) // 3 * 3, 12)
    return date(day.year + years, month + 1, 1) - timedelta(days=1)


def _allows(declared: Declared, python: str) -> bool:
    try:
        # Old files have such forms as ">=3.6.*", which installers once accepted.
        allowed = SpecifierSet(re.sub(r"([<>]=?\s*[\d.]+)\.\*", r"\1", declared.pythons))
    except InvalidSpecifier:
        raise InvalidRequestError(f"{declared.pythons!r} is not a range of Pythons") from None
    return f"{python}.99" in allowed or python in allowed


def _python(project: Tree, as_of: date, preferred: str) -> Choice:
    declared = read_declared(project)
    if not python_layout(project).source_paths:
        raise InvalidRequestError("it has no package or module at its root or in src/")
    allowed = [m for m in range(_OLDEST_PYTHON, _NEWEST_PYTHON + 1) if _allows(declared, f"3.{m}")]
    if not allowed:
        raise InvalidRequestError(
            f"it needs Python {declared.pythons}, and runtimes are found only for"
            f" 3.{_OLDEST_PYTHON} to 3.{_NEWEST_PYTHON}. Name its runtime in scenario.yaml."
        )
    # Python 3.N comes out in October of 2011 + N, and wheels for it follow by the summer.
    settled = (as_of - timedelta(days=182)).year - 2012
    tested = max((Version(v).minor for v in declared.tested_pythons), default=settled)
    python = f"3.{max((m for m in allowed if m <= min(settled, tested)), default=allowed[0])}"
    python = preferred if preferred and _allows(declared, preferred) else python
    needs = _needs(project, declared, python)
    if needs.unmet:
        raise InvalidRequestError(needs.unmet[0])
    notes = [
        f"Python {python}, for files of {as_of}"
        + (f" that allow {declared.pythons}" if declared.pythons else ""),
        f"Packages: {', '.join(needs.requirements)}",
        *([f"Read from: {', '.join(needs.sources)}"] if needs.sources else []),
        *_left_out(sorted(needs.left_out)),
        *(["Its extensions are compiled when the runtime is built"] * declared.has_extensions),
    ]
    recipe = Recipe(python=python, requirements=tuple(needs.requirements), as_of=as_of)
    return Choice(recipe, tuple(notes))


def _node(project: Tree, as_of: date) -> Choice:
    engines = packages.read_json(project, "package.json").get("engines") or {}
    wanted = str(engines.get("node", ""))
    allowed = [major for major in (*_NODES, 18, 16, 14, 12) if _node_suits(major, wanted)]
    if not allowed:
        raise InvalidRequestError(
            f"it needs Node {wanted}, and none from 12 to {_NODES[-1]} suits that."
            " Name its runtime in scenario.yaml."
        )
    major = 22 if as_of.year > 2025 and 22 in allowed else allowed[0]
    lock = next((name for name in packages.LOCK_FILES if project.read(name)), "")
    unread = ", since npm cannot read pnpm-lock.yaml" if project.get("pnpm-lock.yaml") else ""
    notes = [
        f"Node {major}" + (f", as package.json allows {wanted}" if wanted else ""),
        f"Packages: as in {lock}" if lock else f"Packages: from package.json as of {as_of}{unread}",
        *_left_out(packages.left_out(project)),
    ]
    return Choice(Recipe(packages=(f"nodejs={major}",), as_of=as_of), tuple(notes))


def _node_suits(major: int, wanted: str) -> bool:
    """Whether the last release of a major version is in one of npm's ranges."""

    def holds(operator: str, number: str, rest: str) -> bool:
        bound = int(number)
        above = major > bound or (major == bound and bool(rest))
        results = {">=": major >= bound, ">": above, "<": major < bound, "<=": major <= bound}
        return results.get(operator, major == bound)

    ranges = re.sub(r"(\S+) +- +(\S+)", r">=\1 <=\2", wanted).split("||")
    clauses = (re.findall(r"([<>]=?|[~^=]?)\s*v?(\d+)([.\w*]*)", part) for part in ranges)
    return any(all(holds(*clause) for clause in part) for part in clauses)


def _go(project: Tree, as_of: date) -> Choice:
    wanted = modules.go_version(project)
    notes = [
        f"The newest Go, without cgo{f', as go.mod needs {wanted} or later' if wanted else ''}"
    ]
    if not project.get("go.mod"):
        notes.append(
            f"It has no go.mod, so it gets one for {modules.module_name(project)}, with no modules"
        )
    return Choice(Recipe(packages=("go-nocgo",)), tuple(notes))


def _left_out(names: list[str]) -> list[str]:
    return [f"Left out, as the tests do not import them: {', '.join(names)}"] if names else []
