"""Turns a Harbor task into a repair with one hidden test: that its verifier gives a full reward."""

from __future__ import annotations

import re
import shlex
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from language_support.commands.runner import Suite
from task_builder.exchange.inward.drafting import Means, parts_of, written
from task_builder.exchange.inward.repairs import MAX_TEST_SECONDS, Imported, passed_in, task_of
from task_builder.mining.commits.roles import language_of_path
from task_builder.mining.drafts import Draft, Layout
from task_builder.mining.rejection import RejectedError
from task_builder.mining.trials.admission import admit
from task_builder.mining.trials.leaks import check_runtime
from task_builder.runtimes.building import build_runtime
from whetstone.folders import LITTER, read_folder
from whetstone.tasks.documents import problems_in
from whetstone.tasks.runtime import Recipe, RuntimeLock
from whetstone.trees import Entry, Tree
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, Job

FOLDER_MARK = "task.toml"
_DOCKERFILE = "environment/Dockerfile"
_HIDDEN = "harbor_tests"
_SOLUTION = "harbor_solution"
_TEST = "verifier"
_REPORT = f"{_HIDDEN}/report.xml"
_DOWNLOADS = re.compile(
    rb"^[^#\n]*\b(curl|wget|uvx|apt(-get)? |(pip3?|npm|conda) install|git clone|uv (add|sync|run))",
    re.MULTILINE,
)
_FROM_THE_HOST = re.compile(r"\$\{(\w+)(?::-(.*))?\}")
# reward.json may hold several numbers. Unless one is named `reward`, all must be full.
_VERIFY = rf"""mkdir -p /logs/verifier /tests && cp -a {_HIDDEN}/. /tests && rm -r {_HIDDEN} || exit
bash /tests/test.sh
said=$(cat /logs/verifier/reward.json 2> /dev/null || cat /logs/verifier/reward.txt)
[[ $said =~ \"reward\"[[:space:]]*:([^,}}]*) ]] && said=${{BASH_REMATCH[1]}}
while [[ $said =~ \"[^\"]*\" ]]; do said=${{said/"${{BASH_REMATCH[0]}}"}}; done
verdict='<failure message="the verifier did not give a full reward"/>'
[[ ${{said//[[:space:]{{\}}:]}}, =~ ^(1(\.0*)?,)+$ ]] && verdict=
mkdir -p {_HIDDEN}
echo "<testsuite><testcase name=\"{_TEST}\">$verdict</testcase></testsuite>" > {_REPORT}
"""


class _Phase(BaseModel):
    env: dict[str, str] = {}
    environment_mode: str = ""
    environment: dict[str, Any] | None = None


class _Environment(BaseModel):
    docker_image: str = ""
    workdir: str = ""
    os: str = "linux"
    env: dict[str, str] = {}
    gpus: int = 0
    tpu: Any = None
    mcp_servers: list[Any] = []
    healthcheck: Any = None
    skills_dir: str = ""


class _Config(BaseModel):
    environment: _Environment = _Environment()
    verifier: _Phase = _Phase()
    solution: _Phase = _Phase()
    steps: list[Any] = []


def import_harbor_task(folder: Path, slug: str, split: str, means: Means) -> Imported:
    """Raises RejectedError, or a CallerError."""
    config = _config(folder)
    if objection := next(_objections(folder, config), None):
        raise RejectedError(objection)
    own_image, own_workdir = _plain_dockerfile(folder)
    own_image = config.environment.docker_image or own_image
    reference = means.image_of(folder.name, own_image)
    if not reference and own_image:
        raise RejectedError(f"it needs the image {own_image}, which --no-images rules out")
    if not reference:
        raise RejectedError(
            "its Dockerfile has to be built first. Build it with podman or docker, save the image,"
            " and name that with --image"
        )
    image = means.images.open(reference)
    workdir = config.environment.workdir or own_workdir or image.launch.workdir
    recipe = Recipe(image=reference, workdir=workdir, env=_variables(config.environment.env))
    start = image.files(recipe.workdir).overlaid(_uploaded(folder, config))
    start = start if start.entries else Tree.from_files({".gitkeep": b""})
    lock = build_runtime(recipe, start, say=means.say)
    # A job's own HOME is /tmp, but Harbor's scripts look for their tools in the image's.
    home = {"HOME": (image.launch.env | recipe.env).get("HOME", "/root")}
    solution = _solution(folder, home | config.solution.env, start, lock, means)
    hidden = Tree.from_files({_HIDDEN: _scripts(folder / "tests")})
    parts = parts_of(start, hidden, solution)
    language = next((language_of_path(edit.path) for edit in parts.code), "python")
    # Only its name tells the grader that a file which nothing imports is part of the work.
    outputs = [path for path, _ in solution.files() if not start.get(path)]
    layout = Layout([_HIDDEN], (".", *outputs))
    draft = Draft(slug, language, parts, layout, recipe, lock, {})
    settings = {
        "test_cpu_seconds": MAX_TEST_SECONDS,
        "test_paths": [_HIDDEN],
        "tests": {
            "command": _exports(home | config.verifier.env) + _VERIFY,
            "report": _REPORT,
            "must_mend": [_TEST],
        },
    }
    instruction = (folder / "instruction.md").read_text("utf-8-sig", "replace")
    task = task_of(draft, instruction, split, settings)
    check_runtime(draft, means.services)
    run = means.services.run_tests(
        Suite.of(task), parts.solved, [_HIDDEN], cpu_seconds=MAX_TEST_SECONDS
    )
    if _TEST not in passed_in(run):
        needs_network = _DOWNLOADS.search(hidden.read(f"{_HIDDEN}/test.sh") or b"")
        reason = "its verifier does not pass its solution, of which only the files in"
        reason += f" {recipe.workdir} are kept"
        if needs_network:
            reason = "its verifier fails, and seems to need the network. Put what it downloads in"
            reason += " the image"
        raise RejectedError(reason, run.stderr[-300:])
    admit(task, means.services)
    return Imported(task, {})


def _config(folder: Path) -> _Config:
    try:
        return _Config.model_validate(tomllib.loads((folder / FOLDER_MARK).read_text("utf-8-sig")))
    except ValidationError as error:
        raise RejectedError(FOLDER_MARK, problems_in(error)) from None
    except (ValueError, RecursionError) as error:
        raise RejectedError(f"{FOLDER_MARK} is not valid TOML", str(error)) from None


def _objections(folder: Path, config: _Config) -> Iterator[str]:
    environment, verifier = config.environment, config.verifier
    unmet = {
        "it has several steps": config.steps,
        "it needs several containers, or a compose file's settings": any(
            folder.glob("environment/*compose.y*ml")
        ),
        "its verifier needs a container of its own": verifier.environment is not None
        or verifier.environment_mode == "separate",
        "it needs an MCP server": environment.mcp_servers,
        "it needs a service that keeps running": environment.healthcheck,
        "its Dockerfile has an ENTRYPOINT, which a job does not run": _has_entrypoint(folder),
        "its agent needs the skills in `skills_dir`": environment.skills_dir,
        "it needs a GPU or a TPU": environment.gpus or environment.tpu,
        f"it needs {environment.os}": environment.os.lower() != "linux",
    }
    yield from (reason for reason, applies in unmet.items() if applies)
    for name in ("instruction.md", "tests/test.sh", "solution/solve.sh"):
        if not (folder / name).is_file():
            yield f"it has no {name}"


def _dockerfile(folder: Path) -> str:
    """One instruction to a line, without comments."""
    path = folder / _DOCKERFILE
    text = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
    return re.sub(r"\\[ \t]*\n", "", re.sub(r"(?m)^\s*#.*\n?", "", text))


def _plain_dockerfile(folder: Path) -> tuple[str, str]:
    """The image and working folder of a Dockerfile that does nothing but name them."""
    plain = r"(?i)\s*FROM\s+([^\s$]+)(?:\s+WORKDIR\s+(/[^\s$]*))?\s*"
    found = re.fullmatch(plain, _dockerfile(folder))
    return (found[1], found[2] or "") if found else ("", "")


def _has_entrypoint(folder: Path) -> bool:
    last_stage = re.split(r"(?im)^\s*FROM\s", _dockerfile(folder))[-1]
    commands = re.findall(r"(?im)^\s*ENTRYPOINT[ \t](.*)", last_stage)
    return bool(commands and commands[-1].strip('[]" \t'))


def _uploaded(folder: Path, config: _Config) -> Tree:
    """Harbor lays an `environment/` that it does not build over the working folder."""
    files = folder / "environment"
    if config.environment.docker_image and files.is_dir() and not (folder / _DOCKERFILE).exists():
        return read_folder(files)
    return Tree.of({})


def _variables(given: dict[str, str]) -> dict[str, str]:
    """Harbor fills `${NAME}` in from the host, whose secrets must not go into a task."""
    values = {}
    for name, value in given.items():
        if (wanted := _FROM_THE_HOST.fullmatch(value)) and wanted[2] is None:
            raise RejectedError(f"it needs the host's variable {wanted[1]}")
        values[name] = wanted[2] if wanted else value
    return values


def _exports(given: dict[str, str]) -> str:
    pairs = (f"{name}={value}" for name, value in _variables(given).items())
    return "".join(f"export {shlex.quote(pair)}\n" for pair in pairs)


def _scripts(folder: Path) -> Tree:
    """A checkout on Windows gives scripts line ends that bash cannot run."""
    files = read_folder(folder)
    return files.changed(
        {
            path: Entry.file(entry.node.data.replace(b"\r\n", b"\n"), entry.mode)
            for path, entry in files.files()
            if path.endswith(".sh") and entry.node.data.partition(b"\n")[0].endswith(b"\r")
        }
    )


def _solution(
    folder: Path, env: dict[str, str], start: Tree, lock: RuntimeLock, means: Means
) -> Tree:
    script = f"mkdir -p /solution && cp -a {_SOLUTION}/. /solution && rm -r {_SOLUTION} || exit\n"
    job = Job(
        argv=["bash", "-c", f"{script}{_exports(env)}bash /solution/solve.sh"],
        runtime=lock.digest,
        cpu_seconds=MAX_TEST_SECONDS,
        wall_seconds=MAX_TEST_SECONDS,
        keep_changes=True,
    )
    files = start.changed({_SOLUTION: _scripts(folder / "solution")})
    result, after = means.services.run(job, files)
    changes = written(start, after)
    litter = [path for path, _ in changes.walk() if path.rpartition("/")[2] in LITTER]
    changes = changes.changed(dict.fromkeys(litter))
    if result.outcome != OUTCOME_EXITED or not any(changes.files()):
        said = result.files_note or result.stderr.decode(errors="replace")[-300:]
        raise RejectedError(
            f"its solution, run with no network, writes no file in {lock.workdir}", said
        )
    return changes
