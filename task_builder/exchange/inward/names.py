"""Finds the tests that a row's lists mean. The lists were scraped from many runners' logs."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from language_support.reports import file_of
from task_builder.exchange.labels import label_of
from whetstone.trees import Tree

_UNITTEST = re.compile(r"\w+ \(([\w.]+)\)")
_DOCUMENTED = re.compile(
    r"""def (test\w*)\([^()]*\)[^:\n]*:\s*[ru]?(\"\"\"|'''|"|')\s*([^\n]+?)(?:\2|\n)"""
)


def files_named(names: Iterable[str], files: Tree, roots: Sequence[str]) -> set[str]:
    """The files that these names give, by path or as a module under one of `roots`."""
    found = set()
    for name in names:
        places = [file_of(name.strip())]
        if module := _UNITTEST.fullmatch(name.strip()):
            words = module[1].split(".")
            stems = ["/".join(words[:count]) for count in (-1, -2)]
            places = [posixpath.normpath(f"{root}/{stem}.py") for stem in stems for root in roots]
        found.update([path for path in places if files.read(path) is not None][:1])
    return found


class Names:
    """The tests of one run, by each way in which a row may spell them."""

    def __init__(self, tests: Iterable[str], files: Tree) -> None:
        self._exact = set(tests)
        self._spelled: dict[str, list[str]] = defaultdict(list)
        summaries = {path: _summaries(files, path) for path in set(map(file_of, self._exact))}
        for test in sorted(self._exact):
            documented = summaries[file_of(test)].get(test.rpartition("::")[2], ())
            for spelling in {label_of(text) for text in (*_spellings(test), *documented)}:
                self._spelled[spelling].append(test)

    def meant_by(self, name: str) -> list[str]:
        """Several, where the name is cut short or does not say which file it is in."""
        if name in self._exact:
            return [name]
        return self._spelled.get(label_of(name.replace("::()", "")), [])


def _spellings(test: str) -> Iterator[str]:
    path, *names = test.split("::")
    yield test
    if path.endswith(".py") and names:
        yield test.split()[0]
        yield names[-1]
        module = path.removesuffix(".py").split("/")
        for first in range(len(module)):
            owner = ".".join([*module[first:], *names[:-1]])
            yield from (f"{names[-1]} ({owner})", f"{names[-1]} ({owner}.{names[-1]})")
    elif path.endswith(".go"):
        yield "/".join(names)
    elif names:
        yield names[-1]
        for joint in (" ", " > ", " - "):
            yield from (joint.join(names), joint.join([path, *names]))


def _summaries(files: Tree, path: str) -> dict[str, list[str]]:
    """By a test's name, the first line of its docstring, which unittest prints in its place."""
    found = defaultdict(list)
    for name, _, line in _DOCUMENTED.findall((files.read(path) or b"").decode(errors="replace")):
        found[name].append(line)
    return found
