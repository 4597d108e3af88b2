"""Runtimes as folders that a jail can mount, kept within a disk budget.

Processes may share the cache. Whoever uses a runtime has a shared lock on its folder, and whoever
unpacks or evicts has the lock on the cache.
"""

from __future__ import annotations

import fcntl
import json
import logging
import os
import re
import stat
import weakref
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from runtimes import oci
from runtimes.extraction import extract, on_disk, remove
from runtimes.oci import ImageError
from runtimes.store import Store, locked
from whetstone.errors import InfrastructureError
from whetstone.limits import MIB
from whetstone.tasks.runtime import DIGEST_PATTERN

FORMAT = 1
_RECORD = "runtime.json"

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class UnpackedRuntime:
    """Its files stay for as long as this object lives."""

    digest: str
    root: Path
    """Links in it are the image's own. Follow them on the host only with `extraction.resolve`."""
    workdir: str
    env: dict[str, str]
    python: str
    installed: tuple[str, ...]


class UnpackedRuntimes:
    def __init__(
        self,
        folder: Path,
        registry: str,
        cache_folder: Path,
        budget_bytes: int,
        owner: tuple[int, int],
        let_go: Callable[[], bool] = lambda: False,
    ) -> None:
        """Touches no disk. `registry` may be empty.

        `let_go` is to drop a runtime that is held only to be ready, and say if there was one.
        """
        self._let_go = let_go
        self._sources: list[oci.Source] = [Store(folder)]
        if registry:
            from runtimes.registry import Repository

            self._sources.append(Repository.of_runtimes(registry))
        self._cache = cache_folder.expanduser().absolute() / "v{}-{}-{}".format(FORMAT, *owner)
        self._budget = budget_bytes
        self._owner = owner if os.geteuid() == 0 else None
        self._alive = weakref.WeakValueDictionary[str, UnpackedRuntime]()
        self._found_whole: set[str] = set()

    def hold(self, digest: str) -> UnpackedRuntime:
        """Blocks while the runtime is fetched and unpacked. Threads may call it side by side."""
        if not re.fullmatch(DIGEST_PATTERN, digest):
            raise InfrastructureError(f"{digest[:100]!r} is not a runtime's digest")
        try:
            runtime = self._alive.get(digest) or self._open(digest) or self._unpack(digest)
        except (OSError, ImageError) as error:
            raise InfrastructureError(f"the runtime {digest} cannot be used: {error}") from error
        self._alive[digest] = runtime
        return runtime

    def _entry(self, digest: str) -> Path:
        return self._cache / digest.removeprefix("sha256:")

    def _open(self, digest: str) -> UnpackedRuntime | None:
        entry = self._entry(digest)
        try:
            lock = os.open(entry, os.O_RDONLY)
        except FileNotFoundError:
            return None
        try:
            fcntl.flock(lock, fcntl.LOCK_SH)
            record = json.loads((entry / _RECORD).read_bytes())
            # A power cut or a cleaner of old files may have been at it since it was unpacked.
            whole = digest in self._found_whole or record["sizes"] == _sizes(entry / "root")
            if not (whole and os.path.samestat(os.fstat(lock), entry.stat())):
                raise FileNotFoundError(entry)
            os.utime(entry)
        except (OSError, ValueError):
            os.close(lock)
            return None
        self._found_whole.add(digest)
        launch = oci.Launch.model_validate(record["launch"])
        runtime = UnpackedRuntime(
            digest, entry / "root", launch.workdir, launch.env, launch.python, launch.installed
        )
        weakref.finalize(runtime, os.close, lock).atexit = False
        return runtime

    def _unpack(self, digest: str) -> UnpackedRuntime:
        for folder in [*reversed(self._cache.parents), self._cache]:
            if not folder.exists():
                # Closed, since the files belong to a user that other programs may also run as.
                folder.mkdir(0o700 if folder == self._cache else 0o755, exist_ok=True)
        with locked(self._cache):
            if runtime := self._open(digest):
                return runtime
            entry = self._entry(digest)
            if entry.exists() and not self._evict(entry):
                raise ImageError(f"{entry} is damaged, and in use")
            problems = []
            for source in self._sources:
                try:
                    self._fetch(source, digest)
                except (OSError, ImageError) as error:
                    missing = isinstance(error, oci.MissingError) and digest in str(error)
                    problems.append(f"it is not in {source}" if missing else f"{source}: {error}")
                else:
                    if runtime := self._open(digest):
                        return runtime
            raise ImageError("; ".join(problems))

    def _fetch(self, source: oci.Source, digest: str) -> None:
        manifest = oci.read_manifest(source, digest)
        launch = oci.read_config(source, manifest).config
        try:
            _ = launch.workdir, launch.installed
        except ValueError as error:
            raise ImageError(f"its configuration is not valid: {error}") from None
        draft = self._cache / ".draft"
        remove(draft)
        others = sorted(self._cache.glob("[0-9a-f]*"), key=lambda entry: -entry.stat().st_mtime_ns)
        room = self._budget - sum(map(_recorded_bytes, others))
        held: list[Path] = []

        def make_room(needed: int) -> None:
            nonlocal room, others, held
            while needed > room:
                if not others and needed <= self._budget and self._let_go():
                    others, held = held[::-1], []
                if not others or needed > self._budget:
                    raise ImageError(
                        f"with the runtimes in use it needs over {self._budget // MIB} MiB."
                        " Raise WHETSTONE_RUNTIME_CACHE_MB"
                    )
                size = _recorded_bytes(oldest := others.pop())
                if self._evict(oldest):
                    room += size
                else:
                    held.append(oldest)

        draft.mkdir(0o755)
        try:
            extract(source, manifest.layers, draft / "root", self._owner, make_room)
            record = {"sizes": _sizes(draft / "root"), "launch": launch.model_dump()}
            (draft / _RECORD).write_text(json.dumps(record))
            (draft / _RECORD).chmod(0o644)
            draft.rename(self._entry(digest))
        finally:
            remove(draft)
        self._found_whole.add(digest)
        _log.info("unpacked the runtime %s from %s", digest, source)

    def _evict(self, entry: Path) -> bool:
        remove(evicted := self._cache / ".evicted")
        try:
            with locked(entry, fcntl.LOCK_EX | fcntl.LOCK_NB):
                entry.rename(evicted)
        except BlockingIOError:
            return False
        remove(evicted)
        return True


def _sizes(root: Path) -> dict[str, int]:
    sizes = list(_file_sizes(str(root)))
    return {"files": len(sizes), "bytes": sum(sizes), "on_disk": sum(map(on_disk, sizes))}


def _file_sizes(folder: str) -> Iterator[int]:
    for entry in list(os.scandir(folder)):
        status = entry.stat(follow_symlinks=False)
        yield status.st_size if stat.S_ISREG(status.st_mode) else 0
        if stat.S_ISDIR(status.st_mode):
            yield from _file_sizes(entry.path)


def _recorded_bytes(entry: Path) -> int:
    try:
        return int(json.loads((entry / _RECORD).read_bytes())["sizes"]["on_disk"])
    except (FileNotFoundError, ValueError):
        return _sizes(entry)["on_disk"]
