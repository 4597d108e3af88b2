"""The program. It either watches functions under some tests, or searches for one's examples."""

from __future__ import annotations

import json
import os
import resource
import sys
import warnings

from ..examples.facts import Subject
from ..warm import blank_config, run_pytest
from ..workspace import prepare_process
from .searching import Search
from .watching import Watcher

_REPORT = 3
_MEMORY_BYTES = 512 << 20

_config = blank_config()


def main(argv: list[str]) -> int:
    request = json.load(sys.stdin)
    prepare_process(request["python_path"])
    with os.fdopen(os.dup(_REPORT), "w") as report:
        if "subject" in request:
            warnings.simplefilter("ignore")
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
            search = Search(Subject(*request["subject"]))
            json.dump(search.result(request["visible"], request["hidden"]), report)
        else:
            watcher = Watcher(request["path"], request["scopes"], request["sources"])
            run_pytest(_config, request["args"], [watcher])
            json.dump(watcher.result(), report)
    os._exit(0)
