"""A repair's final tests as a folder of scripts that need nothing of Whetstone's."""

from __future__ import annotations

import base64
import gzip
import posixpath
from dataclasses import dataclass
from pathlib import Path

from language_support.commands.runner import KIT, Suite
from language_support.commands.running import script_for_tests
from language_support.reports import file_of
from task_builder.build.services import Services
from task_builder.exchange.labels import label_of
from task_builder.exchange.outward.files import archive_of
from task_builder.mining.commits.roles import Role, role_of
from task_builder.runtimes.finding.modules import module_name
from whetstone.errors import InvalidRequestError
from whetstone.tasks import Task
from whetstone.tasks.runtime import RuntimeLock
from whetstone.trees import Tree, encode_path
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, Job, JobResult

TEST_SECONDS = 1200
_SCRIPTS = Path(__file__).with_name("inside")
_READERS = {
    "python": ("passed.py", '"$(command -v python || command -v python3)" -I'),
    "javascript": ("passed.cjs", "node"),
    "typescript": ("passed.cjs", "node"),
    "go": ("passed-in-go.sh", "bash"),
}


@dataclass(frozen=True)
class Verifier:
    files: Tree
    """`verify.sh` is the one to run."""
    mended: list[str]
    kept: list[str]

    @property
    def unpacking(self) -> str:
        """Shell that puts the files in a new folder, named by `$verifier`."""
        packed = base64.encodebytes(gzip.compress(archive_of(self.files), mtime=0)).decode()
        return (
            "verifier=$(mktemp -d)\n"
            "base64 -d <<'END_OF_VERIFIER' | tar -xz --no-same-owner -C \"$verifier\"\n"
            f"{packed}END_OF_VERIFIER\n"
        )


def proven_verifier(task: Task, runtime: RuntimeLock, services: Services) -> Verifier:
    """Raises InvalidRequestError unless, in the jail, it passes the solution and not the start."""
    assert task.solution
    suite, solved = Suite.of_scenario(task.scenario, runtime), task.repo.overlaid(task.solution)
    whole = solved.overlaid(task.hidden)
    paths = [path for path in task.scenario.test_paths if path == "." or whole.get(file_of(path))]
    mended, kept = _lists(task, suite, paths, services)
    language, required = task.scenario.language, [*mended, *kept]
    reader, interpreter = _READERS[language]
    homes = set(map(file_of, required))
    restored = {
        path: entry
        for path, entry in task.repo.files()
        if role_of(path) is Role.TEST and not task.solution.get(path)
        if path in homes or posixpath.basename(path) == "conftest.py"
    }
    module = module_name(whole)
    files = {
        "verify.sh": (_SCRIPTS / "verify.sh").read_bytes(),
        reader: (_SCRIPTS / reader).read_bytes(),
        "read.sh": f'exec {interpreter} "$1/{reader}"\n'.encode(),
        # A container, unlike a job, may hold a report from before.
        "run.sh": f"rm -rf {KIT}\n".encode() + script_for_tests(suite, whole, paths),
        "tests.tar": archive_of(Tree.from_files(restored).overlaid(task.hidden)),
        "required": b"".join(
            encode_path(
                f"{_go_name(test, module) if language == 'go' else test}\0{label_of(test)}\0"
            )
            for test in required
        ),
    }
    verifier = Verifier(Tree.from_files(files), mended, kept)
    if objection := _objection(_run(verifier, task, runtime, solved, services)):
        raise InvalidRequestError(f"its exported verifier fails the solution: {objection}")
    at_start = _run(verifier, task, runtime, task.repo, services)
    if not _objection(at_start):
        raise InvalidRequestError("its exported verifier passes the start")
    # `must_keep` may hold tests that fail at the start, as PASS_TO_PASS may not.
    failing = set(_failed(at_start))
    return Verifier(
        verifier.files,
        [*mended, *(test for test in kept if label_of(test) in failing)],
        [test for test in kept if label_of(test) not in failing],
    )


def _lists(
    task: Task, suite: Suite, paths: list[str], services: Services
) -> tuple[list[str], list[str]]:
    stated = task.scenario.tests
    if stated.must_mend and stated.must_keep is not None:
        return list(stated.must_mend), list(stated.must_keep)

    def passing(top: Tree) -> set[str]:
        files = task.repo.overlaid(top).overlaid(task.hidden)
        run = services.run_tests(
            suite, files, paths, cpu_seconds=TEST_SECONDS, dependencies=task.dependencies
        )
        return {test for test, seen in run.tests.items() if seen.outcome == "passed"}

    before, after = passing(Tree.of({})), passing(task.solution or Tree.of({}))
    if not (mended := list(stated.must_mend) or sorted(after - before)):
        raise InvalidRequestError("no test goes from failing to passing")
    kept = sorted((before & after).difference(mended))
    return mended, kept if stated.must_keep is None else list(stated.must_keep)


def _go_name(test: str, module: str) -> str:
    path, *names = test.split("::")
    folder = posixpath.dirname(path) if path.endswith(".go") else path
    return f"{posixpath.normpath(posixpath.join(module, folder))} {'/'.join(names)}"


def _run(
    verifier: Verifier, task: Task, runtime: RuntimeLock, files: Tree, services: Services
) -> JobResult:
    job = Job(
        argv=["bash", "-s"],
        stdin=f'{verifier.unpacking}bash "$verifier/verify.sh" < /dev/null\n'.encode(),
        runtime=runtime.digest,
        cpu_seconds=TEST_SECONDS,
        wall_seconds=TEST_SECONDS,
        output_bytes=1 << 20,
    )
    return services.run(job, files, dependencies=task.dependencies)[0]


def _failed(result: JobResult) -> list[str]:
    lines = result.stdout.decode(errors="replace").split("\n")
    return [line.removeprefix("FAILED ") for line in lines if line.startswith("FAILED ")]


def _objection(result: JobResult) -> str:
    if result.outcome == OUTCOME_EXITED and not result.exit_code:
        return ""
    first = [f"FAILED {label}" for label in _failed(result)[:1]]
    return " ".join([*first, result.stderr[-300:].decode(errors="replace")]) or "it stopped"
