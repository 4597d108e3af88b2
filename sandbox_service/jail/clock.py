"""A clock that stands still while the service does, as when it is stopped, frozen or migrated."""

from __future__ import annotations

import threading
import time

_BEAT_SECONDS = 0.1
_STALL_SECONDS = 0.5


class Clock:
    """It has a thread of its own, since a job can make the thread that measures it slow."""

    def __init__(self) -> None:
        self.stalled_seconds = 0.0
        self._last_read = time.monotonic()
        self._lock = threading.Lock()
        threading.Thread(target=self._beat, name="clock", daemon=True).start()

    def read(self) -> float:
        with self._lock:
            now = time.monotonic()
            if now - self._last_read > _STALL_SECONDS:
                self.stalled_seconds += now - self._last_read
            self._last_read = now
            return now - self.stalled_seconds

    def _beat(self) -> None:
        while True:
            time.sleep(_BEAT_SECONDS)
            self.read()
