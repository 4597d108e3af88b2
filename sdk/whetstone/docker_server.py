"""A private server in a container, which lives no longer than the process that started it."""

from __future__ import annotations

import os
import secrets
import shutil
import subprocess
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from whetstone.errors import InvalidRequestError
from whetstone.local_server import Folder, LocalServer, _reserve_port

_ENGINES = ("docker", "podman")
_INNER_PORT = 50051
_STOP_SECONDS = 30


class DockerServer(LocalServer):
    """Runs an image built from deploy/Dockerfile, on loopback, behind a random token.

    `engine` is the docker or podman command. `run_options` are added to its `run`.
    """

    def __init__(
        self,
        image: str,
        tasks: Folder | Iterable[Folder] = (),
        *,
        engine: str | None = None,
        run_options: Sequence[str] = (),
    ) -> None:
        if not image or image.startswith("-"):
            raise InvalidRequestError(f"{image!r} is not an image's name")
        # Released at once: on macOS a held port could not be bound by the engine.
        with _reserve_port() as probe:
            self.address = f"127.0.0.1:{probe.getsockname()[1]}"
        self.token = secrets.token_urlsafe(32)
        self.ready = False
        self._engine = _find_engine(engine)
        self._name = f"whetstone-{secrets.token_hex(6)}"
        mounts = dict(_task_mounts(tasks))
        settings = {
            "WHETSTONE_TOKEN": self.token,
            "WHETSTONE_LOG_LEVEL": os.environ.get("WHETSTONE_LOG_LEVEL", "WARNING"),
            "WHETSTONE_DRAIN_SECONDS": "1",
        }
        command = [
            *(self._engine, "run", "--rm", "--interactive", f"--name={self._name}"),
            f"--publish={self.address}:{_INNER_PORT}",
            *_rights(self._engine),
            # By name alone, since any user can read a command line.
            *(f"--env={name}" for name in settings),
            *(f"--volume={outside}:{inside}:ro" for inside, outside in mounts.items()),
            *run_options,
            *(image, "serve", "--private", "--host=0.0.0.0", f"--port={_INNER_PORT}"),
            *(f"--tasks={inside}" for inside in mounts),
        ]
        self._process = subprocess.Popen(
            command,
            env={**os.environ, **settings},
            stdin=subprocess.PIPE,  # The server stops when this closes, however that comes about.
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            start_new_session=True,
        )
        self._early_output = deque(maxlen=20)
        self._settled = threading.Event()
        threading.Thread(target=self._relay_output, daemon=True).start()

    def stop(self) -> None:
        assert self._process.stdin
        self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_STOP_SECONDS if self.ready else 0)
            return
        # Killing the engine's client would leave its container running.
        self._process.kill()
        self._process.wait()
        subprocess.run([self._engine, "rm", "--force", self._name], capture_output=True)


def _find_engine(engine: str | None) -> str:
    names = (engine,) if engine else _ENGINES
    for name in names:
        if path := shutil.which(name):
            return path
    raise InvalidRequestError(f"running an image needs {' or '.join(names)} on PATH")


def _rights(engine: str) -> list[str]:
    """What nsjail needs to make namespaces and mount /proc, and no capability."""
    # `docker` is often podman under another name.
    version = subprocess.run([engine, "--version"], capture_output=True).stdout
    unmask = "unmask=ALL" if version.startswith(b"podman") else "systempaths=unconfined"
    options = ("no-new-privileges", "seccomp=unconfined", "apparmor=unconfined", unmask)
    return ["--cap-drop=ALL", *(f"--security-opt={option}" for option in options)]


def _task_mounts(tasks: Folder | Iterable[Folder]) -> Iterator[tuple[str, Path]]:
    for number, folder in enumerate([tasks] if isinstance(tasks, str | os.PathLike) else tasks):
        path = Path(folder).expanduser().absolute()
        # Docker would create a missing one, owned by root.
        if not path.exists():
            raise InvalidRequestError(f"tasks: {path} is not a folder or a pack")
        if ":" in str(path).removeprefix(path.drive):
            raise InvalidRequestError(f"tasks: {path} must not have ':' in it")
        yield f"/tasks/{number}/{path.name}", path
