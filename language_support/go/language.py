"""Go, as a `Language`."""

from __future__ import annotations

import re

from language_support.commands.language import CommandLanguage
from language_support.commands.runner import Runner, Suite
from language_support.go.runner import GoTest
from language_support.go.spoiling import GoSpoiler
from whetstone.grading import ToolError
from whetstone.trees import Tree

_TEST = re.compile(r"_test\.go\Z|(^|/)(testdata|testutils?|testhelpers?)/")
_CONFIGURATION = re.compile(r"(^|/)(vendor/|go\.(mod|sum|work|work\.sum|env)\Z)")
_NAME = re.compile(r'^func (?:\(.*?\) )?(\w+)|"((?:\\.|[^"\\\n])*)"', re.MULTILINE)


class Go(CommandLanguage):
    title = "Go"
    spoiler = GoSpoiler()

    def is_code(self, path: str) -> bool:
        return path.endswith(".go")

    def is_test(self, path: str) -> bool:
        return bool(_TEST.search(path))

    def is_configuration(self, path: str) -> bool:
        return bool(_CONFIGURATION.search(path))

    def is_litter(self, path: str) -> bool:
        return path.endswith(".test")

    def defined_names(self, source: bytes) -> set[str]:
        """Any string may name a subtest."""
        found = _NAME.findall(source.decode(errors="replace"))
        return {
            part for name, text in found for part in (name or text).replace(" ", "_").split("/")
        }

    def runner(self, suite: Suite, files: Tree) -> Runner:
        if suite.tests.runner not in (None, "go"):
            raise ToolError(f"tests.runner: {suite.tests.runner} does not run Go's tests")
        return GoTest(suite, files)
