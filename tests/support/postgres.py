"""A real PostgreSQL server in a temporary folder, on loopback."""

import os
import shutil
import subprocess
import tempfile
import time
import uuid
from contextlib import ExitStack
from pathlib import Path

import psycopg

from tests.support.disk import small_disk
from tests.support.services import free_port

PASSWORD = "a-password-that-no-log-may-show"


def _programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    assert initdb, "these tests need PostgreSQL: apt-get install postgresql"
    return Path(initdb).resolve().parent


class Postgres:
    def __init__(self, disk_megabytes=None, empty=False):
        """With a size it gets a `disk` of its own. If `empty`, it has no data until `follow`."""
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="whetstone-postgres-"))
        self._launcher = []
        if os.geteuid() == 0:
            # It refuses to run as root. Popen's `user` would fork, which upsets gRPC.
            self._launcher = ["setpriv", "--reuid=nobody"]
            shutil.chown(self.folder, "nobody")
        self.log = self.folder / "log"
        self._disk_megabytes, self._empty = disk_megabytes, empty
        self._data = self.folder / "disk/data"
        self._cleanup = ExitStack()

    def url(self, name="postgres"):
        return f"postgresql://whetstone:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{uuid.uuid4().hex}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def execute(self, statement):
        """Returns its rows, if it has any."""
        with psycopg.connect(self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def wait_for(self, query):
        deadline = time.monotonic() + 120
        while not self.execute(query):
            assert time.monotonic() < deadline, f"no row came of {query}"
            time.sleep(0.1)

    def configure(self, **settings):
        for name, value in settings.items():
            self.execute(f"ALTER SYSTEM SET {name} = '{value}'")
        self.execute("SELECT pg_reload_conf()")
        for name, value in settings.items():
            self.wait_for(f"SELECT 1 WHERE current_setting('{name}') = '{value}'")

    def dump(self, url):
        return subprocess.check_output([_programs() / "pg_dump", "--no-owner", url])

    def restored(self, dump):
        """The URL of a new database that holds a dump."""
        url = self.new_database()
        command = [_programs() / "psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1", url]
        subprocess.run(command, input=dump, stdout=subprocess.DEVNULL, check=True)
        return url

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        waiting = ["--wait", "--timeout=300"]
        self._run("pg_ctl", "start", *waiting, f"--log={self.log}", f"--options={options}")

    def stop(self, mode="immediate"):
        """By default as in a crash, so that the next start recovers from the log."""
        self._run("pg_ctl", "stop", f"--mode={mode}")

    def restart(self, mode="immediate"):
        self.stop(mode)
        self.start()

    @property
    def pid(self):
        return int((self._data / "postmaster.pid").read_text().split()[0])

    def is_running(self):
        return self._call(_programs() / "pg_ctl", "status", f"--pgdata={self._data}") == 0

    def follow(self, port):
        """Starts as a standby, from a new copy of the server at that port."""
        self._call("rm", "-rf", self._data)
        source = f"--dbname=postgresql://whetstone@127.0.0.1:{port}"
        self._run(
            "pg_basebackup", source, "--write-recovery-conf", "--checkpoint=fast", "--no-sync"
        )
        self.start()

    def promote(self):
        self._run("pg_ctl", "promote", "--wait", "--timeout=300")

    def _call(self, *command):
        return subprocess.call(
            [*self._launcher, *command], cwd=self.folder, stdout=subprocess.DEVNULL
        )

    def _run(self, program, *arguments):
        status = self._call(_programs() / program, f"--pgdata={self._data}", *arguments)
        # pg_ctl only says that the server failed. The reason is in the server's log.
        assert status == 0, self.log.read_text() if self.log.exists() else f"{program} failed"

    def _create(self):
        options = ["--username=whetstone", "--auth=trust", "--encoding=UTF8", "--no-sync"]
        if self._disk_megabytes:
            # With small files, the write-ahead log soon needs a new one.
            options.append("--wal-segsize=1")
        self._run("initdb", *options)
        self.start()

    def __enter__(self):
        with ExitStack() as cleanup:
            cleanup.callback(shutil.rmtree, self.folder)
            self._call("mkdir", self._data.parent)
            if self._disk_megabytes:
                disk = small_disk(self._data.parent, self._disk_megabytes, self._launcher)
                self.disk = cleanup.enter_context(disk)
                # In the disk's namespace it would be root.
                self._launcher += [*self.disk.launcher, "unshare", "--map-user=1"]
            cleanup.callback(lambda: self.is_running() and self.stop())
            if not self._empty:
                self._create()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *error):
        self._cleanup.close()
