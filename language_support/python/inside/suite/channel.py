"""The report: a token, then JSON lines that each start with it.

The token goes out before any of the task's code runs, so a line without it is someone else's.
"""

from __future__ import annotations

import os
from json import JSONEncoder

_REPORT = 3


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
