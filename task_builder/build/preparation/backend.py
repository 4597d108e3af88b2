"""Runs a project's build backend in the jail, for the files and metadata that it generates."""

from __future__ import annotations

from posixpath import normpath

from language_support.python.programs import program
from task_builder.build.services import Services
from task_builder.projects.config import read_metadata, read_section
from task_builder.projects.metadata import egg_info_path
from task_builder.projects.wheels import installed_wheels
from whetstone.errors import InvalidRequestError
from whetstone.trees import Entry, Tree
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, Job

_WHEEL = ".whetstone-wheel"
_SECONDS = 300


def has_backend(files: Tree) -> bool:
    return bool(files.read("setup.py") or read_section(files, "pyproject.toml", "build-system"))


def with_generated_files(services: Services, files: Tree, root: str) -> Tree:
    """Adds what its wheel has and its sources lack. `root` is the folder that is imported from."""
    wheel = _built_wheel(services, files)
    added: dict[str, Entry | Tree] = {}
    for name in wheel.entries:
        if name.endswith(".dist-info"):
            about = wheel.subtree(name)
            pieces = {"PKG-INFO": "METADATA", "entry_points.txt": "entry_points.txt"}
            egg_info = {new: about.read(old) or b"" for new, old in pieces.items()}
            added[egg_info_path(name.partition("-")[0], root)] = Tree.from_files(egg_info)
    for path, entry in wheel.files():
        place = normpath(f"{root}/{path}")
        if not path.partition("/")[0].endswith((".dist-info", ".data")) and not files.get(place):
            added[place] = entry
    return files.changed(added)


def _built_wheel(services: Services, files: Tree) -> Tree:
    system = read_section(files, "pyproject.toml", "build-system")
    backend = str(system.get("build-backend", "setuptools.build_meta:__legacy__"))
    tools = installed_wheels([*map(str, system.get("requires", ["setuptools", "wheel"]))])
    # A task has no history for a backend to take the version from.
    version = read_metadata(files).version
    job = Job(
        argv=[backend, _WHEEL, *map(str, system.get("backend-path", ()))],
        env={
            "PYTHONPATH": "/dependencies",
            "SETUPTOOLS_SCM_PRETEND_VERSION": version,
            "PDM_BUILD_SCM_VERSION": version,
        },
        wall_seconds=_SECONDS,
        keep_changes=True,
    )
    builder = program("wheel")
    job.program.module = builder.module
    result, after = services.run(job, files, program=builder.files, dependencies=tools)
    if result.exit_code or result.outcome != OUTCOME_EXITED:
        said = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise InvalidRequestError(f"its build backend fails in the jail: {said or 'it hangs'}")
    return after.subtree(_WHEEL)
