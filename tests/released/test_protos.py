"""`make lint` runs this check on the real protos. Here it is shown to catch a break."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.released.releases import ROOT


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("message ForkRequest {", "message ForkRequest {\n  string added = 999;", ""),
        ("rpc Fork(", "rpc Branch(", 'RPC "Fork" on service "EnvService" was deleted'),
        ("string request_id = 1;", "string request_key = 1;", "changed name"),
        ("string request_id = 1;", "string request_id = 999;", "was deleted"),
    ],
)
def test_protos_may_only_grow(release, tmp_path, old, new, complaint):
    protos = shutil.copytree(ROOT / "protos", tmp_path / "protos")
    file = protos / "whetstone/v1/env.proto"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))
    buf = Path(sys.executable).with_name("buf")
    command = [buf, "breaking", protos, f"--against={release / 'protos.binpb'}"]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert (checked.returncode != 0) == bool(complaint), checked.stdout + checked.stderr
    assert complaint in checked.stdout
