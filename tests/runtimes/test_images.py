import json
import os
import shutil
import tarfile

import pytest

from runtimes import oci
from runtimes.store import Store
from runtimes.unpacked import UnpackedRuntimes
from task_builder.runtimes.building import build_runtime
from tests.runtimes.projects import write_shell_task
from tests.support.commands import whetstone
from tests.support.images import layer_of, link, member, write_image
from whetstone.errors import BrokenTaskError, InvalidRequestError
from whetstone.limits import MIB
from whetstone.tasks import load_task
from whetstone.tasks.packs import Pack
from whetstone.tasks.runtime import Recipe
from whetstone.trees import Tree

SOURCE = "".join(f"def function_{n}(argument):\n    return argument + {n}\n" for n in range(9))
PROJECT = Tree.from_files(
    {
        "pyproject.toml": b"[project]\nname = 'shop-sums'\n",
        "src/shop/__init__.py": SOURCE.encode(),
        "tests/test_shop.py": b"",
    }
)


@pytest.fixture
def built(tmp_path, store):
    def build(files=None, recipe=None, **options):
        write_image(tmp_path / "layout", files, name="only", **{"workdir": "/testbed", **options})
        recipe = Recipe(**{"image": "oci:layout", **(recipe or {})})
        lock = build_runtime(recipe, PROJECT, store, folder=tmp_path)
        owner = os.getuid(), os.getgid()
        cache = UnpackedRuntimes(store.folder, "", tmp_path / "cache", 64 * MIB, owner)
        return cache.hold(lock.digest)

    return build


def test_only_what_is_installed_stays_of_the_checkout(built):
    files = ["src/shop/__init__.py", "src/shop/fix.py", "tests/test_hidden.py", ".git/HEAD"]
    files += ["build/lib/shop/a.so", "src/shop/_fast.so", "src/shop.egg-info/PKG-INFO", "made.txt"]
    links = {"node_modules/own": link("../src"), "node_modules/.bin/x": link("../x")}
    checkout = dict.fromkeys(files, "") | links
    runtime = built({f"testbed/{p}": c for p, c in checkout.items()}, {"keep": ["made.txt"]})
    assert os.listdir(runtime.root / "testbed") == []
    kept = ("made.txt", "node_modules", "src/shop.egg-info", "src/shop/_fast.so")
    assert (runtime.workdir, runtime.installed) == ("/testbed", kept)
    assert os.readlink(runtime.root / ".installed/node_modules/own") == "/testbed/src"
    assert os.readlink(runtime.root / ".installed/node_modules/.bin/x") == "../x"


def test_no_other_copy_of_the_project_stays(built):
    installed, vendored = "usr/lib/python3/site-packages/shop", "opt/tool/_vendor/shop"
    gone = ["srv/x.git/HEAD", "wheels/Shop_Sums-1.0-py3-none-any.whl", "root/.cache/pip/http/a"]
    files = dict.fromkeys([*gone, "srv/x.git/objects/a", "srv/x.git/refs/a"], "")
    files[f"{installed}/__init__.py"] = "an old release"
    files[f"{vendored}/__init__.py"] = SOURCE.replace("+ 3", "- 3")
    files["opt/namesake/shop/__init__.py"] = "something = 'else entirely'"
    root = (runtime := built(files)).root
    assert [os.readlink(root / copy) for copy in (installed, vendored)] == ["/testbed/src/shop"] * 2
    assert not any((root / path).exists() for path in gone)
    assert (runtime.root / "opt/namesake/shop/__init__.py").is_file()


def test_links_in_an_image_do_not_lead_the_build_out_of_it(tmp_path, built):
    (outside := tmp_path / "outside/node_modules").mkdir(parents=True)
    (outside / "mine").write_text("")
    away = str(outside.parent)
    runtime = built({"testbed": link(away), ".installed": link(away), "root": link(away)})
    assert (os.listdir(outside), runtime.installed) == (["mine"], ())


def test_an_image_that_is_saved_again_is_built_again(built):
    assert [built(workdir=folder).workdir for folder in ("/one", "/two")] == ["/one", "/two"]


def test_the_conda_environment_that_bashrc_chooses_is_used(built):
    files = {"root/.bashrc": "conda activate testbed\n", "opt/miniconda3/envs/testbed/bin/x": ""}
    runtime = built(files, {"env": {"MODE": "test"}})
    assert runtime.env["PATH"].startswith("/opt/miniconda3/envs/testbed/bin:")
    assert runtime.env["MODE"] == "test"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"programs": ["cat"], "files": {"usr/bin/sh": link("cat")}}, "no bash"),
        ({"workdir": "/usr"}, "Give `workdir`"),
        ({"recipe": {"keep": ["absent"]}}, "has no /testbed/absent"),
        ({"recipe": {"image": "oci:layout:other"}}, "NAME is one of: only"),
        ({"recipe": {"image": "oci-archive:absent.tar"}}, "does not exist"),
        ({"recipe": {"image": "oci-archive:layout/index.json"}}, "cannot be read"),
        ({"recipe": {"image": "image.tar"}}, "put oci-archive:"),
        ({"files": {"../x": ""}}, "has `..`"),
        ({"files": {"x": member("", tarfile.LNKTYPE, "/absent")}}, "hard link"),
    ],
)
def test_an_unsuitable_image_is_refused_with_the_cause(built, options, cause):
    with pytest.raises(InvalidRequestError, match=cause):
        built(**options)


def test_what_docker_save_once_wrote_is_read(tmp_path, store):
    layout = Store(tmp_path / "layout")
    manifest = oci.read_manifest(layout, write_image(layout.folder, workdir="/app"))
    files = {f"{n}/layer.tar": layout.path(blob.digest) for n, blob in enumerate(manifest.layers)}
    listed = json.dumps([{"Config": "config.json", "Layers": list(files)}])
    files |= {"config.json": layout.path(manifest.config.digest), "manifest.json": listed}
    (tmp_path / "saved.tar").write_bytes(layer_of(files))
    recipe = Recipe(image="docker-archive:saved.tar")
    assert build_runtime(recipe, PROJECT, store, folder=tmp_path).workdir == "/app"


@pytest.mark.slow
def test_the_commands_build_list_and_prune(tmp_path, store):
    def runtimes(*arguments):
        run = whetstone("runtimes", *arguments, env={"WHETSTONE_RUNTIMES": str(store)})
        return run.stdout + run.stderr

    folder = write_shell_task(tmp_path / "shell")
    unbuilt = load_task(folder)
    with pytest.raises(BrokenTaskError, match="has not been built"):
        _ = unbuilt.runtime
    shutil.copy(folder / "image.tar", tmp_path)
    with Pack(tmp_path / "all.pack", writable=True) as pack:
        pack.add([unbuilt])
    assert "Building the image" in runtimes("build", folder)
    lock = load_task(folder).runtime

    assert "1 of 1 tasks" in runtimes("build", tmp_path / "all.pack")
    whetstone("tasks", "unpack", tmp_path / "all.pack", "--out", tmp_path / "unpacked")
    assert load_task(tmp_path / "unpacked/shell") == load_task(folder)

    other = write_image(store.folder, {"other": ""})
    assert lock.digest[:19] in runtimes("list")
    assert "or else give --all" in runtimes("prune")
    assert other in runtimes("prune", folder, "--dry-run") and store.has_image(other)
    assert "Removed 1 runtime" in runtimes("prune", folder)
    assert store.has_image(lock.digest) and not store.has_image(other)
    assert "Building" not in runtimes("build", folder)
