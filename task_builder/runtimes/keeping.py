"""Lists and prunes the store."""

from __future__ import annotations

from collections.abc import Collection

from runtimes import oci
from runtimes.store import Store, locked
from task_builder.runtimes.building import CREATED_NOTE, TITLE_NOTE
from task_builder.runtimes.workshop import RECORDS
from whetstone.limits import MIB

_WIDTH = 100


def rows(store: Store) -> list[list[str]]:
    """A size counts the layers that are shared too."""
    found = []
    for digest, entry in {entry.digest: entry for entry in store.entries()}.items():
        size = "damaged"
        if store.has_image(digest):
            size = f"{sum(blob.size for blob in oci.read_manifest(store, digest).blobs) / MIB:,.0f}"
        title = entry.annotation(TITLE_NOTE) or entry.annotation(oci.NAME)
        title = title if len(title) <= _WIDTH else f"{title[: _WIDTH - 25]}...{title[-22:]}"
        found.append([digest[:19], entry.annotation(CREATED_NOTE)[:10] or "-", size, title])
    return found


def remove_others(store: Store, kept: Collection[str], *, dry_run: bool) -> tuple[list[str], int]:
    """Returns the digests of the runtimes that went, and the bytes freed."""
    if not store.blobs.is_dir():
        return [], 0
    with locked(store.folder):
        needed = {store.path(digest) for digest in kept}
        for digest in kept:
            if store.path(digest).exists():
                needed |= {store.path(b.digest) for b in oci.read_manifest(store, digest).blobs}
        gone = sorted({entry.digest for entry in store.entries()} - {*kept})
        unused = [*({*store.blobs.iterdir()} - needed), *store.folder.glob(".draft-*")]
        freed = sum(path.stat().st_size for path in unused)
        if not dry_run:
            store.edit(lambda entries: [entry for entry in entries if entry.digest in kept])
            for path in [*unused, *(() if kept else store.folder.glob(f"{RECORDS}/*.json"))]:
                path.unlink()
    return gone, freed
