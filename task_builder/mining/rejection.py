"""Why a commit gives no task."""

from __future__ import annotations


class RejectedError(Exception):
    """`reason` is counted in the report, so whatever differs between commits goes in `detail`."""

    def __init__(self, reason: str, detail: str = "", *, lasting: bool = True) -> None:
        """A commit is tried again in the next run unless its rejection is `lasting`."""
        super().__init__(reason)
        self.reason, self.detail, self.lasting = reason, detail, lasting
