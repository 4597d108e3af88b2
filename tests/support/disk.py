"""A disk that a test can fill."""

import shutil
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path


class SmallDisk:
    """A tmpfs in a mount namespace of its own, which `launcher` enters."""

    def __init__(self, folder, holder):
        self.folder = folder
        self.launcher = ["nsenter", f"--target={holder}", "-U", "-m", "--preserve-credentials"]
        self.view = Path(f"/proc/{holder}/root{folder}")
        self._filler = self.view / "filler"

    def fill(self):
        with suppress(OSError), self._filler.open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(65536))
        assert shutil.disk_usage(self.view).free == 0

    def free(self):
        self._filler.write_bytes(b"")


@contextmanager
def small_disk(folder, megabytes, as_user=()):
    mount = f"mount -t tmpfs -o size={megabytes}m tmpfs {folder} && touch {folder}/filler"
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", f"{mount} && echo && exec cat"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*as_user, *command], **pipes) as holder:
        assert holder.stdout.readline(), "cannot mount a tmpfs in a user namespace"
        yield SmallDisk(folder, holder.pid)
