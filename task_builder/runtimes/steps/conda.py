"""The toolchain: Python, Node, Go or anything else from conda-forge."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from runtimes.extraction import remove, resolve
from task_builder.runtimes.jail import find_program
from task_builder.runtimes.workshop import Outcome, Step, Workshop, download, output_of
from whetstone.errors import InvalidRequestError
from whetstone.tasks.runtime import Recipe

PREFIX = "/opt/runtime"
PYTHON = f"{PREFIX}/bin/python"

# ensurepip holds pip, which holds clean copies of libraries that tasks are made from.
_UNWANTED = """
conda-meta man share/doc share/info share/man bin/idle* bin/wish* lib/libpython*.a
lib/python3*/config-*/libpython*.a lib/python3*/ensurepip lib/python3*/idlelib lib/python3*/test
lib/python3*/turtledemo go/api go/doc go/test
"""


def name_of(spec: str) -> str:
    return re.split(r"[^\w.-]", spec.strip().lower())[0]


def install(specs: Sequence[str], folder: Path, prefix: str) -> dict[str, str]:
    """Into `folder`, for use at `prefix`. Returns each package's version."""
    for spec in specs:
        if not re.fullmatch(r"\w[\w.<>=!~*|,+ -]*", spec):
            raise InvalidRequestError(f"{spec!r} is not a conda-forge package, such as nodejs=20")
    command = [sys.executable, "-P", "-m", "task_builder.runtimes.conda_forge", str(folder), prefix]
    done = download([*command, *specs], Path("/"))
    versions: dict[str, str] = json.loads(
        output_of(done, f"conda-forge cannot provide {', '.join(specs)}")
    )
    return versions


def step(recipe: Recipe) -> Step:
    # Wheels count on the system for the C++ library.
    python = [f"python={recipe.python}", "libstdcxx"] if recipe.python else []
    specs = [*python, *sorted(recipe.packages)]
    named = {name_of(spec) for spec in specs} - {"libstdcxx"} | {"go"}

    def make(workshop: Workshop, outcome: Outcome) -> None:
        prefix = workshop.path(PREFIX)
        versions = install(specs, prefix, PREFIX)
        outcome.versions = {name: version for name, version in versions.items() if name in named}
        outcome.env = {"PATH": f"{PREFIX}/bin:{workshop.done.env['PATH']}"}
        for path in [path for pattern in _UNWANTED.split() for path in prefix.glob(pattern)]:
            remove(path)
        for program in sorted(prefix.glob("bin/*"), key=Path.is_symlink):
            if not _can_start(workshop.root, outcome.env["PATH"], program.name):
                program.unlink()
        if recipe.python:
            outcome.python = PYTHON
            bake(workshop, f"{PREFIX}/lib/python{recipe.python_minor}")

    return Step(", ".join(spec for spec in specs if spec != "libstdcxx"), specs, make)


def bake(workshop: Workshop, folder: str) -> None:
    """Without `site`, nothing that is installed gets to run. Not every file compiles."""
    script = "import compileall, sys; compileall.compile_dir(sys.argv[1], 30, force=True, quiet=2)"
    argv = [PYTHON, "-S", "-B", "-c", script, folder]
    workshop.jailed("baking bytecode", argv, writable={folder: workshop.path(folder)})


def _can_start(root: Path, search_path: str, name: str) -> bool:
    program = Path(resolve(root, f"{PREFIX}/bin/{name}"))
    if not program.is_file():
        return program.is_dir()
    with program.open("rb") as file:
        script = re.match(rb"#! *(?:/usr/bin/env +(?:-S +)?)?(\S+)", file.read(200))
    return not script or bool(find_program(root, search_path, script[1].decode(errors="replace")))
