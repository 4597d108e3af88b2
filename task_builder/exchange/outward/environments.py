"""A task's runtime and start as a Dockerfile's folder, which builds with no registry or network."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import tarfile
from pathlib import Path

from runtimes import oci
from runtimes.extraction import extract, remove
from runtimes.store import Store
from task_builder.exchange.outward.files import archive_of
from whetstone.errors import InvalidRequestError
from whetstone.tasks import Task
from whetstone.tasks.runtime import RuntimeLock
from whetstone.trees import encode_path

_SET_UP = """\
set -e
mkdir -p /tmp /root /etc
chmod 1777 /tmp
[ -s /etc/passwd ] || echo root:x:0:0::/root:/bin/bash > /etc/passwd
[ -s /etc/group ] || echo root:x:0: > /etc/group
# SWE-bench applies patches in /testbed.
[ -e /testbed ] || ln -s "$PWD" /testbed
if command -v git > /dev/null; then
  git init --quiet
  mkdir -p .git/info
  echo '* -text !eol !filter !ident' > .git/info/attributes
  git add --force --all
  git -c user.name=task -c user.email=task@localhost commit --quiet --message 'Start the task'
fi
link() {
  rm -rf "./$1"
  mkdir -p "$(dirname "./$1")"
  ln -s "/.installed/$1" "./$1"
  [ ! -d .git ] || echo "/$1" >> .git/info/exclude
}
"""


class Environments:
    """Tasks that share a runtime share one file on disk, by hard links."""

    def __init__(self, scratch: Path) -> None:
        """`scratch` is on the same disk as the folders that are written."""
        self._scratch, self._store = scratch, Store()

    def check(self, runtime: RuntimeLock) -> None:
        if not self._store.has_image(runtime.digest):
            raise InvalidRequestError("its runtime is not here. Run `whetstone runtimes build`.")

    def write(self, task: Task, runtime: RuntimeLock, folder: Path) -> None:
        manifest = oci.read_manifest(self._store, runtime.digest)
        launch = oci.read_config(self._store, manifest).config
        variables = {"LANG": "C.UTF-8", **launch.env}
        if task.scenario.language == "python":
            roots = [f"{runtime.workdir}/{p}".removesuffix("/.") for p in task.scenario.python_path]
            paths = [*roots, "/dependencies", variables.get("PYTHONPATH")]
            variables["PYTHONPATH"] = ":".join(filter(None, paths))
        settings = (f"{_quoted(name)[1:-1]}={_quoted(value)}" for name, value in variables.items())
        dockerfile = [
            "FROM scratch",
            "ADD runtime.tar /",
            # podman commits an image for each instruction, which is slow for a large runtime.
            "ENV " + " \\\n    ".join(settings),
            "ADD dependencies.tar /dependencies/" if task.dependencies.entries else "",
            f"WORKDIR {_quoted(runtime.workdir)}",
            "ADD project.tar ./",
            "COPY set-up.sh /set-up.sh",
            'RUN ["bash", "-c", "bash /set-up.sh && rm /set-up.sh"]',
        ]
        links = "".join(f"link {shlex.quote(path)}\n" for path in launch.installed)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "Dockerfile").write_text("".join(f"{line}\n" for line in dockerfile if line))
        (folder / "set-up.sh").write_bytes(encode_path(_SET_UP + links))
        (folder / "project.tar").write_bytes(archive_of(task.repo))
        if task.dependencies.entries:
            (folder / "dependencies.tar").write_bytes(archive_of(task.dependencies))
        flat = self._flattened(runtime.digest, manifest)
        try:
            os.link(flat, folder / "runtime.tar")
        except OSError:  # Some file systems have no hard links.
            shutil.copyfile(flat, folder / "runtime.tar")

    def _flattened(self, digest: str, manifest: oci.Manifest) -> Path:
        """A Dockerfile cannot add a layer that deletes files, so the layers become one."""
        path = self._scratch / f"{digest.removeprefix('sha256:')}.tar"
        if not path.exists():
            root = self._scratch / "root"
            root.mkdir(0o755)
            extract(self._store, manifest.layers, root)
            with tarfile.open(path, "w") as archive:
                for item in sorted(root.iterdir()):
                    archive.add(item, item.name, filter=_owned_by_root)
            remove(root)
        return path


def _owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    member.mtime = int(member.mtime)
    return member


def _quoted(text: str) -> str:
    if not text.isprintable():
        raise InvalidRequestError(f"a Dockerfile cannot hold its runtime's setting {text!r}")
    return '"{}"'.format(re.sub(r'[\\"$]', r"\\\g<0>", text))
