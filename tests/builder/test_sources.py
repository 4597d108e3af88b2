"""Naming sources, sharing tasks among them, and fetching releases."""

import functools
import hashlib
import os
import shutil
import tarfile
import threading
import traceback
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from task_builder.build.filling.quotas import quotas
from task_builder.build.sources import chosen_sources
from task_builder.projects.archives import unpack_tar
from task_builder.projects.releases import Source, fetch_release
from tests.support.commands import whetstone, write_files
from whetstone import InvalidRequestError, WhetstoneError
from whetstone.errors import CallerError

LIBRARIES = [f"library{number}" for number in range(18)]


def test_the_bundled_libraries_are_pinned_and_split_whole():
    sources = chosen_sources(["Bundled"])
    assert len(sources) == 18
    assert all(source.sha256 and source.version and source.licence for source in sources)
    assert {source.split for source in sources} == {"train", "eval"}
    held_out = {source.name for source in sources if source.split == "eval"}
    # A task shows its dependencies' code, so those must not be held out.
    needed = {need.partition("=")[0] for source in sources for need in source.requirements or ()}
    assert not held_out & needed


def test_a_source_is_held_out_only_beside_another():
    assert [(s.name, s.split) for s in chosen_sources(["Parse"])] == [("parse", "train")]
    assert sorted(s.split for s in chosen_sources(["parse", "semver"])) == ["eval", "train"]


def test_a_manifest_names_folders_from_where_it_lies(tmp_path):
    manifest = "\ufeffsources:\r\n- {name: a, path: one, split: Eval}\r\n- {name: b, path: two}\r\n"
    write_files(tmp_path, {"set.yaml": manifest})
    assert [(s.path, s.split) for s in chosen_sources([str(tmp_path / "set.yaml")])] == [
        (str(tmp_path / "one"), "eval"),
        (str(tmp_path / "two"), "train"),
    ]


@pytest.mark.parametrize(
    ("entry", "message"),
    [("{name: a}", "either `version` or `path`"), ("{name: a, path: a, test: x}", "test")],
)
def test_a_wrong_manifest_is_explained(tmp_path, entry, message):
    write_files(tmp_path, {"set.yaml": f"sources: [{entry}]"})
    with pytest.raises(CallerError, match=message):
        chosen_sources([str(tmp_path / "set.yaml")])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["no/such/folder"], "is not a source"),
        (["parse", "bundled"], "two sources are named parse"),
        (["parse", "--row", "typos"], "there is no row 'typos'"),
        (["parse", "--row", "repair=many"], "give a count"),
    ],
)
def test_wrong_arguments_are_explained(tmp_path, arguments, message):
    done = whetstone("tasks", "build", *arguments, "--out", tmp_path / "out")
    assert done.returncode
    assert message in done.stderr
    assert not (tmp_path / "out").exists()


@given(st.integers(18, 3000), st.dictionaries(st.sampled_from(LIBRARIES), st.integers(0, 40)))
def test_others_make_up_for_a_source_that_runs_out(total, limits):
    weights = {name: 1 + number**2 for number, name in enumerate(LIBRARIES)}
    free, limited = quotas(total, weights, {}), quotas(total, weights, limits)
    assert sum(free.values()) == total
    assert max(limited.values()) <= 0.15 * total
    for name, count in limited.items():
        assert min(free[name], limits.get(name, total)) <= count <= limits.get(name, total)
    if len(limits) <= 4:
        assert sum(limited.values()) == total


@pytest.fixture
def index(tmp_path, monkeypatch, empty_cache):
    """A package index on loopback with one release. Gives that release's hash."""
    write_files(tmp_path / "built", {"sums-1.0/setup.py": "raise SystemExit('it was run')\n"})
    page = tmp_path / "index" / "sums"
    shutil.make_archive(page / "sums-1.0", "gztar", tmp_path / "built")
    digest = hashlib.sha256((page / "sums-1.0.tar.gz").read_bytes()).hexdigest()
    link = f'<a href="sums-1.0.tar.gz#sha256={digest}">sums-1.0.tar.gz</a>'
    (page / "index.html").write_text(link)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=page.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield digest
        server.shutdown()


def test_a_release_is_downloaded_once(index, tmp_path):
    folder = fetch_release(Source(name="sums", version="1.0.0"))
    assert [file.name for file in folder.iterdir()] == ["setup.py"]
    shutil.rmtree(tmp_path / "index")
    assert fetch_release(Source(name="sums", version="1.0", sha256=index)) == folder


@pytest.mark.parametrize(
    ("release", "message"),
    [
        (Source(name="sums", version="1.0", sha256="0" * 64), "sums==1.0: .*digest"),
        (Source(name="sums", version="2.0"), "sums==2.0 has no source release"),
        (Source(name="other", version="1.0"), "the package index has no other"),
    ],
)
def test_a_wrong_release_is_refused(index, empty_cache, release, message):
    with pytest.raises(InvalidRequestError, match=message):
        fetch_release(release)
    assert not list(empty_cache.rglob("setup.py"))


@pytest.mark.parametrize(
    ("password", "status", "message"),
    [
        ("s3cret", 401, r"401 .*//\*{4}@127"),
        ("s3cret@s3cret", 500, "500"),
        ("s3cret", 200, "unsupported Content-Type"),
        ("s3cret/s3cret", 401, "percent-encoded"),
    ],
)
def test_no_error_shows_the_password_of_the_index(index, monkeypatch, password, status, message):
    def answer(handler):
        handler.send_response(status)
        handler.send_header("content-type", "image/png")
        handler.end_headers()

    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", answer)
    url = os.environ["PIP_INDEX_URL"].replace("//", f"//me:{password}@")
    monkeypatch.setenv("PIP_INDEX_URL", url)
    with pytest.raises(WhetstoneError, match=message) as caught:
        fetch_release(Source(name="sums", version="1.0"))
    assert "s3cret" not in "".join(traceback.format_exception(caught.value))


def test_a_release_unpacks_without_the_filters_of_later_pythons(index, monkeypatch):
    def as_in_3_11_2(self, path=".", members=None, *, numeric_owner=False):
        raise AssertionError("unfiltered")

    monkeypatch.setattr(tarfile.TarFile, "extractall", as_in_3_11_2)
    assert (fetch_release(Source(name="sums", version="1.0")) / "setup.py").is_file()


def unpacked(folder, *members):
    with tarfile.open(folder / "a.tar", "w") as archive:
        for name, sort, link in members:
            member = tarfile.TarInfo(name)
            member.type, member.linkname, member.mode = sort, link, 0o4700
            archive.addfile(member)
    unpack_tar(folder / "a.tar", folder / "out")
    return folder / "out"


def test_an_archive_keeps_its_links_and_only_the_executable_bit(tmp_path):
    links = ("a/soft", tarfile.SYMTYPE, "../run"), ("hard", tarfile.LNKTYPE, "run")
    out = unpacked(tmp_path, ("run", tarfile.REGTYPE, ""), *links)
    assert (out / "a/soft").resolve() == out / "run"
    assert [(out / name).stat().st_mode & 0o7777 for name in ("run", "hard")] == [0o755] * 2


@pytest.mark.parametrize(
    "members",
    [
        [("../beside", tarfile.REGTYPE, "")],
        [("up", tarfile.SYMTYPE, ".."), ("up/beside", tarfile.REGTYPE, "")],
        [("up", tarfile.SYMTYPE, ".."), ("up/beside", tarfile.SYMTYPE, "a.tar")],
        [("here", tarfile.SYMTYPE, "."), ("up", tarfile.SYMTYPE, "here/..")],
        [("hard", tarfile.LNKTYPE, "../a.tar")],
        [("pipe", tarfile.FIFOTYPE, "")],
    ],
)
def test_an_archive_cannot_reach_out_of_its_folder(tmp_path, members):
    with pytest.raises(tarfile.TarError):
        unpacked(tmp_path, *members)
    assert sorted(os.listdir(tmp_path)) == ["a.tar", "out"]
