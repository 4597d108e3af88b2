"""A pack: many tasks in one SQLite file, solutions included, with what they share stored once.

Content is compressed against the first content seen at the same path, so a task that changes a
line of a large file costs about that line.
"""

from __future__ import annotations

import errno
import hashlib
import sqlite3
import stat
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import zstandard

from whetstone.errors import BrokenTaskError, InfrastructureError, TaskNotFoundError
from whetstone.tasks.task import Task, warn_of
from whetstone.trees import Blob, Content, Entry, Tree, parse_listing
from whetstone.v1.episode_pb2 import TaskInfo

FORMAT = 1
SUFFIX = ".pack"

_APPLICATION_ID = int.from_bytes(b"Whet")
_LOCK_WAIT_SECONDS = 60
_MOST_LEFT_OPEN = 16
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS content (
    digest BLOB PRIMARY KEY, base BLOB, place BLOB UNIQUE, data BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS tasks (
    id TEXT PRIMARY KEY, kind TEXT NOT NULL, difficulty TEXT NOT NULL, split TEXT NOT NULL,
    tree BLOB NOT NULL, solution BLOB, info BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Label(NamedTuple):
    """What a task is chosen by."""

    id: str
    kind: str
    difficulty: str
    split: str

    @staticmethod
    def of(info: TaskInfo) -> Label:
        return Label(info.id, info.kind, info.difficulty, info.split)


class Pack:
    """Threads may share one. Any fault in the file raises BrokenTaskError.

    Only the packs that were opened last keep their files open, so a server may have any number.
    """

    _left_open: ClassVar[dict[Pack, None]] = {}
    _left_open_lock = threading.Lock()

    def __init__(self, path: Path, *, writable: bool = False) -> None:
        """A writable pack is created if need be."""
        self.path = path
        self._file = path.absolute()
        self._writable = writable
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        with self._using():
            self._value("SELECT 1")  # A file that is no pack is refused here, not at its first use.

    def labels(self) -> list[Label]:
        """Every task, by id."""
        with self._using():
            rows = self._db.execute("SELECT id, kind, difficulty, split FROM tasks")
            return sorted(map(Label._make, rows))

    def info(self, task_id: str) -> TaskInfo:
        return TaskInfo.FromString(self._columns("info", task_id)[0])

    def load(self, task_id: str) -> Task:
        tree, solution = self._columns("tree, solution", task_id)
        folder = self._tree(tree).changed({"solution": solution and self._tree(solution)})
        task = Task.from_tree(folder, f"{self.path}: {task_id}: ")
        warn_of(task.misreads)
        return task

    def notes(self) -> dict[str, str]:
        """What the pack's maker has recorded, such as how far it has got."""
        with self._using():
            return dict(self._db.execute("SELECT key, value FROM notes"))

    def note(self, key: str) -> str:
        """One of those, or nothing."""
        with self._using():
            return self._value("SELECT value FROM notes WHERE key = ?", key) or ""

    def add(self, tasks: Iterable[Task] = (), notes: Mapping[str, str] | None = None) -> None:
        """Stores all of these or none, in place of any with the same id or key."""
        with self._using(), self._db:
            for task in tasks:
                if task.solution:
                    self._save(task.solution, "solution")
                self._save(task.tree, "")
                info, solution = task.info, task.solution and task.solution.digest
                self._db.execute(
                    "INSERT OR REPLACE INTO tasks VALUES (?, ?, ?, ?, ?, ?, ?)",
                    (*Label.of(info), task.tree.digest, solution, info.SerializeToString()),
                )
            self._db.executemany(
                "INSERT OR REPLACE INTO notes VALUES (?, ?)", (notes or {}).items()
            )

    def remove(self, task_ids: Iterable[str]) -> None:
        """Their content stays, since other tasks may share it."""
        with self._using(), self._db:
            self._db.executemany("DELETE FROM tasks WHERE id = ?", zip(task_ids))

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    @contextmanager
    def _using(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, zstandard.ZstdError, ValueError) as error:
                raise BrokenTaskError(f"{self.path}: {error}") from None

    @property
    def _db(self) -> sqlite3.Connection:
        if self._connection is None:
            self._connection = self._connect()
            try:
                self._check_format()
            except BaseException:
                self.close()
                raise
            if not self._writable:
                self._close_the_oldest()
        return self._connection

    def _connect(self) -> sqlite3.Connection:
        address = f"{self._file.as_uri()}?mode={'rwc' if self._writable else 'ro'}"
        try:
            return sqlite3.connect(
                address, uri=True, timeout=_LOCK_WAIT_SECONDS, check_same_thread=False
            )
        except sqlite3.OperationalError:
            try:  # SQLite does not say why it could not open a file.
                self._file.open("ab" if self._writable else "rb").close()
            except OSError as error:
                is_outage = error.errno in (errno.EMFILE, errno.ENFILE)
                failure = InfrastructureError if is_outage else BrokenTaskError
                raise failure(f"{self.path}: {error.strerror}") from None
            raise

    def _check_format(self) -> None:
        if self._writable and not self._value("SELECT count(*) FROM sqlite_master"):
            self._db.executescript(_TABLES)
        if self._value("PRAGMA application_id") != _APPLICATION_ID:
            raise ValueError("this is not a task pack")
        if (version := self._value("PRAGMA user_version")) > FORMAT:
            raise ValueError(
                f"it has format {version}, and this release reads formats up to {FORMAT};"
                " upgrade Whetstone"
            )

    def _close_the_oldest(self) -> None:
        with self._left_open_lock:
            self._left_open.pop(self, None)
            self._left_open[self] = None
            for pack in list(self._left_open)[:-_MOST_LEFT_OPEN]:
                if pack._lock.acquire(blocking=False):  # One that is being read can wait its turn.
                    pack.close()
                    pack._lock.release()
                    del self._left_open[pack]

    def _value(self, query: str, *arguments: object) -> Any:
        row = self._db.execute(query, arguments).fetchone()
        return row and row[0]

    def _columns(self, names: str, task_id: str) -> Any:
        with self._using():
            row = self._db.execute(f"SELECT {names} FROM tasks WHERE id = ?", [task_id]).fetchone()
        if row is None:
            raise TaskNotFoundError(f"{self.path} has no task {task_id!r}")
        return row

    def _save(self, content: Content, path: str) -> None:
        if self._value("SELECT 1 FROM content WHERE digest = ?", content.digest):
            return
        if isinstance(content, Tree):
            for name, entry in content.entries.items():
                self._save(entry.node, f"{path}/{name}".removeprefix("/"))
        # repo/x, hidden/x and solution/x are versions of one file.
        place = (path.partition("/")[2] or f"/{path}").encode(errors="surrogateescape")
        base = self._value("SELECT digest FROM content WHERE place = ?", place)
        data = zstandard.ZstdCompressor(9, self._dictionary(base)).compress(content.data)
        self._db.execute(
            "INSERT OR IGNORE INTO content VALUES (?, ?, ?, ?)",
            (content.digest, base, None if base else place, data),
        )

    def _dictionary(self, base: bytes | None) -> zstandard.ZstdCompressionDict | None:
        if base is None:
            return None
        data = self._read(base, as_base=True)
        return zstandard.ZstdCompressionDict(data, zstandard.DICT_TYPE_RAWCONTENT)

    def _read(self, digest: bytes, *, as_base: bool = False) -> bytes:
        with self._using():
            query = "SELECT base, data FROM content WHERE digest = ?"
            row = self._db.execute(query, [digest]).fetchone()
            if row and not (as_base and row[0]):  # A base has no base of its own.
                data = zstandard.ZstdDecompressor(self._dictionary(row[0])).decompress(row[1])
                if hashlib.sha256(data).digest() == digest:
                    return data
            raise ValueError("the pack is damaged; copy or build it again")

    def _tree(self, digest: bytes) -> Tree:
        return Tree.in_memory(digest) or Tree.of(
            {
                name: Entry(mode, self._tree(child) if stat.S_ISDIR(mode) else self._blob(child))
                for name, mode, child in parse_listing(self._read(digest))
            }
        )

    def _blob(self, digest: bytes) -> Blob:
        return Blob.in_memory(digest) or Blob.of(self._read(digest))
