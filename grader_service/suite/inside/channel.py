"""The report: a token, then JSON lines that each start with it.

The token goes out before any of the task's code runs, so a line without it is someone else's.
"""

from __future__ import annotations

import os
import re
from json import JSONEncoder

_REPORT = 3
_ADDRESS = re.compile(r"0x[0-9a-f]{8,}")


class Channel:
    def __init__(self) -> None:
        self._file = os.fdopen(os.dup(_REPORT), "wb")
        self._token = os.urandom(12).hex().encode()
        # Tests may replace these for a while.
        self._encode, self._getpid = JSONEncoder().encode, os.getpid
        self._pid = os.getpid()
        self._file.write(self._token + b"\n")
        self._file.flush()

    def send(self, **record: object) -> None:
        if self._getpid() == self._pid:  # A forked child may run on through the suite.
            self._file.write(self._token + self._encode(record).encode() + b"\n")
            self._file.flush()


def repeatable(text: str) -> str:
    """The text without memory addresses, and without what UTF-8 cannot carry."""
    return _ADDRESS.sub("0x…", text).encode("utf-8", "backslashreplace").decode()
