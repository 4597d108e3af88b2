"""Trees as archives and as patches."""

from __future__ import annotations

import io
import os
import subprocess
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from whetstone.folders import write_folder
from whetstone.trees import Tree, decode_path

_MTIME = 1_577_836_800


def archive_of(files: Tree) -> bytes:
    """The same bytes for the same tree."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for path, entry in files.walk():
            member = tarfile.TarInfo(path)
            member.mode, member.mtime = entry.mode & 0o777, _MTIME
            if entry.is_file:
                member.size = len(entry.node.data)
            elif entry.is_link:
                member.type, member.linkname = tarfile.SYMTYPE, decode_path(entry.node.data)
            else:
                member.type = tarfile.DIRTYPE
            archive.addfile(member, io.BytesIO(entry.node.data))
    return buffer.getvalue()


def patch_between(before: Tree, after: Tree) -> bytes:
    changes = list(before.differences(after))
    sides = [
        {path: old for path, old, _ in changes if old},
        {path: new for path, _, new in changes if new},
    ]
    with TemporaryDirectory(prefix="whetstone-") as scratch:
        # Neither the user's settings nor the project's attributes may change the bytes.
        env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_DIR": f"{scratch}/git"}

        def git(*arguments: str, cwd: Path = Path(scratch)) -> bytes:
            command = ["git", *arguments]
            return subprocess.run(command, cwd=cwd, env=env, check=True, capture_output=True).stdout

        git("init", "--template=")
        rules = b"* -text !eol !filter !ident !working-tree-encoding !diff\n"
        write_folder(Tree.from_files({"attributes": rules}), Path(scratch, "git/info"))
        trees = []
        for number, side in enumerate(sides):
            write_folder(Tree.from_files(side), folder := Path(scratch, str(number)))
            git("read-tree", "--empty")
            git("--work-tree=.", "add", "--force", "--all", cwd=folder)
            trees.append(git("write-tree").decode().strip())
        return git("diff-tree", "--patch", "--binary", *trees)
