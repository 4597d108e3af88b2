"""A Go project's modules, and a build cache that holds everything but the project itself."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from packaging.version import Version

from runtimes import oci
from task_builder.runtimes.finding.modules import go_imports, go_version, module_name
from task_builder.runtimes.jail import BUILD
from task_builder.runtimes.steps.conda import PREFIX
from task_builder.runtimes.workshop import Outcome, Step, Workshop, download, output_of
from whetstone.errors import InvalidRequestError
from whetstone.trees import Tree

_CACHE, _MODULES = "/opt/go/cache", "/opt/go/modules"
_ENV = {
    "CGO_ENABLED": "0",
    "GOCACHE": _CACHE,
    "GOFLAGS": "-buildvcs=false",
    "GOMODCACHE": _MODULES,
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
}
# Go touches entries that look over an hour old, and a job would copy each one that it touched.
_NEVER_OLD = 4_102_444_800
# Fixed sets, so that projects share them. A job compiles any other package that it needs.
_USUAL = "bufio context encoding/json errors fmt log os os/exec path regexp sort strings time"
_NETWORK = "compress/gzip expvar net/http/httptest net/http/httputil net/http/pprof"


def steps(project: Tree) -> Iterator[Step]:
    imports, own = go_imports(project), module_name(project)
    yield _warming("Go's build cache", _USUAL.split())
    if any(name.partition("/")[0] in ("net", "crypto") for name in imports):
        yield _warming("Go's build cache for networking", _NETWORK.split())
    manifest = (project.read("go.mod") or b"").decode(errors="replace")
    wanted = go_version(project)
    files = {"go.mod": manifest, "go.sum": (project.read("go.sum") or b"").decode(errors="replace")}
    is_needed = "require" in manifest and not project.get("vendor/modules.txt")
    stand_in = not manifest and own and f"module {own}\n\ngo 1.16\n"

    def fetch(workshop: Workshop, outcome: Outcome) -> None:
        have = workshop.done.versions["go"]
        if wanted and Version(wanted) > Version(have):
            raise InvalidRequestError(f"go.mod needs Go {wanted}, and the runtime has Go {have}")
        if is_needed:
            _download(workshop, files)
        if stand_in:
            workshop.write(f"{oci.INSTALLED_FOLDER}/go.mod", stand_in)
            outcome.installed = ["go.mod"]

    yield Step("the Go modules", [wanted, is_needed and files, stand_in], fetch)
    others = [name for name in imports if "." in name.partition("/")[0]]
    others = [name for name in others if not f"{name}/".startswith(f"{own}/")]
    if is_needed and others:
        yield _warming("Go's build cache for the modules", others, files)


def _download(workshop: Workshop, files: dict[str, str]) -> None:
    if replaced := re.search(r"=>\s*([./]\S*)", files["go.mod"]):
        raise InvalidRequestError(
            f"go.mod replaces a module by the folder {replaced[1]}. Run `go mod vendor` first."
        )
    folder = workshop.folder("project")
    for name, text in files.items():
        (folder / name).write_text(text)
    env = {
        "GOFLAGS": "-modcacherw",
        "GOMODCACHE": str(workshop.path(_MODULES)),
        "GOROOT": str(workshop.path(f"{PREFIX}/go")),
        "GOTOOLCHAIN": "local",
    }
    done = download([workshop.path(f"{PREFIX}/bin/go"), "mod", "download"], folder, env)
    output_of(done, "the modules in go.mod cannot be downloaded")


def _warming(title: str, packages: Sequence[str], module: dict[str, str] | None = None) -> Step:
    def warm(workshop: Workshop, outcome: Outcome) -> None:
        folder, cache = workshop.folder("project"), workshop.path(_CACHE)
        cache.mkdir(parents=True, exist_ok=True)
        for name, text in (module or {"go.mod": "module warm\n"}).items():
            (folder / name).write_text(text)
        imports = "".join(f'import _ "{name}"\n' for name in packages)
        test = 'import "testing"\nfunc TestNothing(t *testing.T) {}\n'
        (folder / "warm_test.go").write_text(f"package warm\n{imports}{test}")
        # A test also vets what it imports. A module's code is compiled, and never run.
        command = "go build " + " ".join(packages) + " || true" if module else "go test -count=1 ."
        writable = {BUILD: folder, _CACHE: cache}
        workshop.jailed(f"warming {title}", ["bash", "-c", command], _ENV, writable, cwd=BUILD)
        outcome.env = _ENV

    return Step(title, [packages, module], warm, mtime=_NEVER_OLD)
