"""The program's entry. Importing it is the warm parent's work, and `main` is one job's.

`gather TEST...` reports a cache of bytecode. `run REQUEST` takes one on its input.
"""

from __future__ import annotations

import json
import marshal
import sys

from .preloading import preload

_preloaded = preload()

# These must import the preloaded pytest.
from . import compiled, launching, listing, running  # noqa: E402

listing.list_less(_preloaded.configs[0])


def main(argv: list[str]) -> int:
    if argv[0] == "run":
        running.run(running.Request(*json.loads(argv[1])), sys.stdin.buffer.read(), _preloaded)
    sys.path[:] = launching.plan("python", _preloaded).path
    with open(running.REPORT, "wb") as report:
        marshal.dump(compiled.gather(argv[1:]), report)
    return 0
