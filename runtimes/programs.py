"""The host's programs with the shared libraries that they load, as the files of an image."""

from __future__ import annotations

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path


def libraries_of(programs: Iterable[Path]) -> list[Path]:
    """By the paths that the loader looks for, the loader included. Only for trusted programs."""
    listing = subprocess.run(["ldd", *programs], capture_output=True, text=True, env=_PLAIN).stdout
    return sorted(set(map(Path, re.findall(r"^\t(?:\S+ => )?(/\S+) \(0x", listing, re.MULTILINE))))


_PLAIN = {"PATH": "/usr/bin:/bin"}
