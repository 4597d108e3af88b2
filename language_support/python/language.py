"""Python and pytest, as a `Language`."""

from __future__ import annotations

from language_support.python import calls, files, imports, runners, testing
from language_support.python.spoiling import PythonSpoiler
from whetstone.tasks import Task


class Python:
    title = "Python"
    spoiler = PythonSpoiler()
    is_code = staticmethod(files.is_code)
    is_test = staticmethod(files.is_test)
    is_configuration = staticmethod(files.is_configuration)
    is_build_script = staticmethod(files.is_build_script)
    is_manifest = staticmethod(files.is_manifest)
    is_litter = staticmethod(files.is_litter)
    module_names = staticmethod(files.ModuleNames)
    unused_among = staticmethod(imports.unused_among)
    defined_names = staticmethod(imports.defined_names)
    runner = staticmethod(runners.runner)
    run_tests = staticmethod(testing.run_tests)
    make_calls = staticmethod(calls.make_calls)

    def runs_by_command(self, task: Task) -> bool:
        return not runners.runs_warm(task)
