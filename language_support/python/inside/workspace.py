"""Where a task's code lies in the jail, and how a process is made ready to import it."""

from __future__ import annotations

import os
import random
import re
import sys
from collections.abc import Iterable

ROOT = "/workspace/"

_ADDRESS = re.compile(r"0x[0-9a-f]{8,}")


def prepare_process(python_path: Iterable[str], seed: int = 0) -> None:
    paths = [os.path.normpath(ROOT + path) for path in python_path] + ["/dependencies"]
    sys.path[:] = [*paths, *(path for path in sys.path if path != "/program")]
    sys.path_importer_cache.clear()
    os.environ["PYTHONPATH"] = os.pathsep.join(paths)
    sys.argv[:] = ["pytest"]
    random.seed(seed)


def repeatable(text: str) -> str:
    """The text without memory addresses, and without what UTF-8 cannot carry."""
    return _ADDRESS.sub("0x…", text).encode("utf-8", "backslashreplace").decode()
