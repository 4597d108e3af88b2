"""A real PostgreSQL server in a temporary folder, on loopback."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import ExitStack
from pathlib import Path

import psycopg

from tests.support.services import free_port

PASSWORD = "a-password-that-no-log-may-show"


def _programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    assert initdb, "these tests need PostgreSQL: apt-get install postgresql"
    return Path(initdb).resolve().parent


class Postgres:
    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="whetstone-postgres-"))
        # It refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self.folder, self._user)

    def url(self, name="postgres"):
        return f"postgresql://whetstone:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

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
        self._run("pg_ctl", "start", "--wait", "--timeout=300", "--log=log", f"--options={options}")

    def stop(self, mode="immediate"):
        """By default as in a crash, so that the next start recovers from the log."""
        self._run("pg_ctl", "stop", f"--mode={mode}")

    def restart(self, mode="immediate"):
        self.stop(mode)
        self.start()

    def _run(self, program, *arguments):
        finished = subprocess.run(
            [_programs() / program, "--pgdata=data", *arguments],
            cwd=self.folder,
            user=self._user,
            stdout=subprocess.DEVNULL,
            check=False,
        )
        # pg_ctl only says that the server failed. The reason is in the server's log.
        log = self.folder / "log"
        assert finished.returncode == 0, log.read_text() if log.exists() else f"{program} failed"

    def __enter__(self):
        with ExitStack() as on_failure:
            on_failure.push(self)
            self._run(
                "initdb", "--username=whetstone", "--auth=trust", "--encoding=UTF8", "--no-sync"
            )
            self.start()
            on_failure.pop_all()
        return self

    def __exit__(self, *error):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)
