"""JavaScript or TypeScript, as a `Language`."""

from __future__ import annotations

from language_support.commands.language import CommandLanguage
from language_support.javascript import files, runners
from language_support.javascript.spoiling import JavaScriptSpoiler


class JavaScript(CommandLanguage):
    spoiler = JavaScriptSpoiler()
    is_code = staticmethod(files.is_code)
    is_test = staticmethod(files.is_test)
    is_configuration = staticmethod(files.is_configuration)
    is_litter = staticmethod(files.is_litter)
    defined_names = staticmethod(files.defined_names)
    runner = staticmethod(runners.runner)

    def __init__(self, title: str) -> None:
        self.title = title
