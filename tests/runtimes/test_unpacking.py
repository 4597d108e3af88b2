import gzip
import os
import stat
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor

import pytest
import zstandard

from runtimes import oci
from runtimes.store import Store
from runtimes.unpacked import UnpackedRuntimes
from tests.support.images import MTIME, layer_of, link, member, write_image
from whetstone.errors import InfrastructureError
from whetstone.limits import MIB

OWNER = (65534, 65534) if os.geteuid() == 0 else (os.geteuid(), os.getegid())


@pytest.fixture
def image(tmp_path):
    return lambda *layers, **more: write_image(
        tmp_path / "store", programs=(), layers=layers, **more
    )


@pytest.fixture
def sandbox(tmp_path):
    return lambda budget=64 * MIB: UnpackedRuntimes(
        tmp_path / "store", "", tmp_path / "cache", budget, OWNER
    )


@pytest.fixture
def outside(tmp_path):
    (folder := tmp_path / "outside").mkdir()
    (folder / "secret").write_text("kept")
    before = (folder / "secret").stat()
    yield folder
    assert os.listdir(folder) == ["secret"]
    assert (folder / "secret").stat() == before


def files_in(root):
    return sorted(str(p.relative_to(root)) for p in root.rglob("*") if not p.is_dir())


def test_a_runtime_has_its_images_files_and_configuration(tmp_path, sandbox):
    digest = write_image(
        tmp_path / "store",
        {"opt/a.py": "x", "closed": member("", mode=0), "su": member("", mode=0o6777)},
        env={"A": "b=c"},
        workdir="/testbed/",
        python="/opt/python",
        installed=["node_modules"],
    )
    umask = os.umask(0)
    try:
        runtime = sandbox().hold(digest)
    finally:
        os.umask(umask)
    assert (runtime.workdir, runtime.python, runtime.env["A"]) == ("/testbed", "/opt/python", "b=c")
    assert runtime.installed == ("node_modules",)
    assert (runtime.root / "opt/a.py").stat().st_mtime == MTIME
    assert subprocess.check_output([runtime.root / "bin/sh", "-c", "echo hi"]) == b"hi\n"
    for status in map(os.lstat, [runtime.root, *runtime.root.rglob("*")]):
        assert (status.st_uid, status.st_gid) == OWNER
        assert stat.S_ISLNK(status.st_mode) or stat.S_IMODE(status.st_mode) in (0o644, 0o755)


@pytest.mark.parametrize("compress", [bytes, gzip.compress, zstandard.compress])
def test_later_layers_replace_and_hide_earlier_ones(image, sandbox, compress):
    lower = {"a/old": "", "a/sub/old": "", "b/gone": "", "b/kept": "", "c": "", "d/x": ""}
    lower |= {"usr/bin/x": "", "bin": link("/usr/bin")}
    upper = {"a/sub/new": "", "a/.wh..wh..opq": "", "b/.wh.gone": "", "c/x": "", "d": ""}
    upper |= {"bin/y": "y", "same": member("", tarfile.LNKTYPE, "bin/y")}
    runtime = sandbox().hold(image(lower, compress(layer_of(upper))))
    assert [name for name in files_in(runtime.root) if name != "bin"] == [
        *("a/sub/new", "b/kept", "c/x", "d", "same", "usr/bin/x", "usr/bin/y")
    ]
    assert (runtime.root / "same").read_text() == "y"


def test_links_and_devices_lead_nowhere(image, sandbox, outside):
    files = [
        ("absolute", link(str(outside))),
        ("absolute/planted", "x"),
        ("relative", link("../" * 30 + str(outside))),
        ("relative/.wh.secret", ""),
        ("relative/.wh..wh..opq", ""),
        ("file", link(str(outside / "secret"))),
        ("twin", member("", tarfile.LNKTYPE, "file")),
        ("file", "overwritten"),
        ("twin", "overwritten"),
        ("swapped/first", "x"),
        ("swapped", link(str(outside))),
        ("swapped/second", "x"),
        (str(outside / "secret"), "overwritten"),
        ("disk", member("", tarfile.BLKTYPE)),
        ("whiteout", member("", tarfile.CHRTYPE)),
        ("pipe", member("", tarfile.FIFOTYPE)),
    ]
    runtime = sandbox().hold(image(files))
    assert sorted(os.listdir(f"{runtime.root}{outside}")) == ["planted", "second", "secret"]
    assert not {"disk", "whiteout", "pipe"} & set(os.listdir(runtime.root))


def _claiming(kind, size):
    return member("big", kind, size=size).tobuf(tarfile.GNU_FORMAT) + bytes(4 * MIB)


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        (lambda out: {"../../../../outside/x": "x"}, "has `..`"),
        (lambda out: {".wh...": ""}, "hides no file"),
        (lambda out: {"x": member("", tarfile.LNKTYPE, f"{out}/secret")}, "hard link"),
        (lambda out: {"x": member("", tarfile.LNKTYPE, "../../../../outside/secret")}, "has `..`"),
        (lambda out: {"d": link(str(out)), "x": member("", tarfile.LNKTYPE, "d/secret")}, "hard"),
        (lambda out: {"a": link("b"), "b": link("a"), "a/x": ""}, "loop"),
        (lambda out: {"a/" * 1500 + "x": ""}, "nested too deeply"),
        (lambda out: zstandard.compress(_claiming(tarfile.REGTYPE, 2**40)), "100 times its size"),
        (lambda out: zstandard.compress(_claiming(tarfile.XHDTYPE, 2**32)), "header is over"),
        (lambda out: b"not a tar" * 100, "is damaged"),
    ],
)
def test_a_hostile_layer_is_refused_and_leaves_nothing(
    tmp_path, image, sandbox, outside, layer, cause
):
    other = sandbox().hold(image({"a": ""})).root
    with pytest.raises(InfrastructureError, match=cause):
        sandbox().hold(image(layer(outside)))
    assert list((tmp_path / "cache").glob("*/*")) == [other.parent]


@pytest.mark.parametrize("wrong", [{"workdir": "/a/../.."}, {"installed": ["../x"]}])
def test_a_configuration_cannot_point_outside(image, sandbox, wrong):
    with pytest.raises(InfrastructureError, match="configuration is not valid"):
        sandbox().hold(image({}, **wrong))


@pytest.mark.parametrize("part", range(3))
@pytest.mark.parametrize("harm", ["changed", "missing"])
def test_a_missing_or_changed_part_is_an_outage(tmp_path, image, sandbox, part, harm):
    store, digest = Store(tmp_path / "store"), image({"a": "right"})
    manifest = oci.read_manifest(store, digest)
    path = store.path([digest, manifest.config.digest, manifest.layers[-1].digest][part])
    if harm == "missing":
        path.unlink()
    else:
        path.write_bytes(path.read_bytes().replace(b"right", b"wrong").replace(b"sha", b"SHA"))
    with pytest.raises(InfrastructureError, match="is not" if harm == "missing" else "not match"):
        sandbox().hold(digest)


def test_a_runtime_is_unpacked_once_and_again_only_if_it_was_harmed(tmp_path, image, sandbox):
    digest = image({"a": "whole"})
    with ThreadPoolExecutor(4) as pool:
        held = list(pool.map(lambda _: sandbox().hold(digest), range(4)))
    file = held[0].root / "a"
    first = file.stat().st_ctime_ns
    del held
    assert (sandbox().hold(digest).root / "a").stat().st_ctime_ns == first
    file.write_text("")
    assert (sandbox().hold(digest).root / "a").read_text() == "whole"


def test_the_least_recently_used_goes_unless_another_sandbox_holds_it(image, sandbox):
    a, b, c, d = (image({name: bytes(MIB)}) for name in "abcd")
    one, two = sandbox(int(2.5 * MIB)), sandbox(int(2.5 * MIB))
    held = one.hold(a)
    idle = two.hold(b).root
    also_held = two.hold(c)
    assert held.root.exists()
    assert not idle.exists()
    with pytest.raises(InfrastructureError, match="WHETSTONE_RUNTIME_CACHE_MB"):
        two.hold(d)
    first = held.root
    del held
    assert two.hold(d).root.exists()
    assert also_held.root.exists()
    assert not first.exists()
