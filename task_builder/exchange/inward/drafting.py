"""Turns a row into its files and runtime."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from task_builder.build.services import Services
from task_builder.exchange.inward.names import files_named
from task_builder.exchange.inward.places import Clones, Images, anchored, image_for
from task_builder.exchange.inward.rows import Row
from task_builder.mining.commits.parts import Parts
from task_builder.mining.commits.roles import Role, language_of_path, role_of
from task_builder.mining.drafts import Draft, Layout
from task_builder.mining.reading.edits import Edit
from task_builder.mining.rejection import RejectedError
from task_builder.projects.config import addopts_override, read_pytest_config
from task_builder.projects.layout import find_layout
from task_builder.runtimes.building import build_runtime
from task_builder.runtimes.finding.recipes import find_recipe, language_of
from whetstone.errors import InvalidRequestError
from whetstone.tasks.runtime import Recipe
from whetstone.trees import Tree, encode_path
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, Job

_USUAL_CHECKOUT = "/testbed"
_APPLY = """
cat > /tmp/patch
git apply --whitespace=nowarn /tmp/patch ||
  git apply --whitespace=nowarn --recount --ignore-whitespace /tmp/patch 2> /dev/null
"""
_DJANGO_TOOLS = "django/test"


@dataclass(frozen=True)
class Means:
    """What the import of any one task draws on."""

    services: Services
    images: Images
    clones: Clones
    folder: Path
    """Where the relative path of a task's own image starts."""
    image: str
    """A template for the image to use in place of each task's own."""
    uses_images: bool
    say: Callable[[str], None]

    def image_of(self, instance_id: str, own: str) -> str:
        if self.image:
            return anchored(image_for(self.image, instance_id), Path())
        return anchored(own, self.folder) if self.uses_images else ""


def draft_row(row: Row, slug: str, means: Means) -> Draft:
    """Raises RejectedError or InvalidRequestError."""
    base, recipe = _project(row, means)
    parts = (_planted if row.plants_its_bug else _mended)(row, base, means.services)
    languages = Counter(language_of_path(edit.path) for edit in parts.code)
    language = languages.most_common(1)[0][0] if languages else language_of(base)
    layout = _layout(row, parts, language)
    lock = build_runtime(recipe, parts.start, say=means.say)
    origin = {"repo": row.upstream, "base_commit": row.commit, "created_at": row.created_at}
    return Draft(slug, language, parts, layout, recipe, lock, origin)


def parts_of(start: Tree, hidden: Tree, solution: Tree) -> Parts:
    def edits(files: Tree) -> list[Edit]:
        return [Edit(path, start.read(path), entry.node.data) for path, entry in files.files()]

    end = start.overlaid(hidden).overlaid(solution)
    return Parts(start, end, hidden, solution, edits(solution), edits(hidden), "")


def written(before: Tree, after: Tree) -> Tree:
    """A task's folders can add and replace files, so one that a change deletes stays."""
    return Tree.from_files({path: new for path, _, new in before.differences(after) if new})


def _project(row: Row, means: Means) -> tuple[Tree, Recipe]:
    cloned = means.clones.find(row.commit)
    why_no_image = "it has no image to use"
    if reference := means.image_of(row.instance_id, row.image):
        try:
            image = means.images.open(reference)
        except InvalidRequestError as error:
            why_no_image = str(error)
            if cloned:
                means.say(f"{error}. Building a runtime for the clone instead.")
        else:
            own = image.launch.workdir
            workdir = _USUAL_CHECKOUT if image.has(_USUAL_CHECKOUT) else own
            workdir = own if image.has(f"{own}/.git") else workdir
            recipe = Recipe(image=reference, workdir=workdir)
            files = cloned[0] if cloned else image.checkout(recipe.workdir, row.commit)
            if files.entries:
                return files, recipe
            why_no_image = f"its image has no files in {workdir}"
    if not cloned:
        wanted = f"{row.upstream or 'its repository'} at {row.commit or 'its `base_commit`'}"
        raise RejectedError(f"{why_no_image}, and no clone given with --repo has {wanted}")
    return cloned[0], find_recipe(*cloned).recipe


def _mended(row: Row, base: Tree, services: Services) -> Parts:
    fixed = _applied("patch", row.patch, base, services)
    tested = _applied("test_patch", row.test_patch, base, services)
    return parts_of(base, written(base, tested), written(base, fixed))


def _planted(row: Row, base: Tree, services: Services) -> Parts:
    """SWE-smith keeps the files of the failing tests from its agent."""
    faulty = _applied("patch", row.patch, base, services)
    solution = written(faulty, base)
    failing = files_named(row.fail_to_pass, base, ["."])
    hidden = {
        path: entry
        for path, entry in base.files()
        if path in failing and role_of(path) is Role.TEST and not solution.get(path)
    }
    return parts_of(faulty.changed(dict.fromkeys(hidden)), Tree.from_files(hidden), solution)


def _applied(key: str, patch: str, files: Tree, services: Services) -> Tree:
    if not patch:
        return files
    if patch.partition("\n")[0].endswith("\r"):  # The patch's own line ends, and not a file's.
        patch = patch.replace("\r\n", "\n")
    text = encode_path(patch if patch.endswith("\n") else f"{patch}\n")
    job = Job(argv=["bash", "-c", _APPLY], stdin=text, wall_seconds=120, keep_changes=True)
    result, after = services.run(job, files)
    if result.outcome != OUTCOME_EXITED or result.exit_code or result.files_note:
        said = result.files_note or result.stderr.decode(errors="replace")
        raise RejectedError(f"`{key}` does not apply", said)
    return after


def _layout(row: Row, parts: Parts, language: str) -> Layout:
    """Its test files are those that the lists name and those that `test_patch` changes."""
    files, python_path, arguments = parts.solved, ["."], list[str]()
    if language == "python":
        config = read_pytest_config(parts.start)
        arguments = [addopts_override(config)]
        with suppress(InvalidRequestError):
            python_path = find_layout(files, config).python_path
    names = [*row.fail_to_pass, *row.pass_to_pass]
    tests = files_named(names, files, [*python_path, "tests"]) | _test_files(parts.hidden)
    if language == "go" or not tests:  # Go's lists name no file, and cover whole packages.
        folders = {path.rpartition("/")[0] for path in tests}
        tests |= {p for p in _test_files(files) if not folders or p.rpartition("/")[0] in folders}
    sources = (".", _DJANGO_TOOLS) if files.get(_DJANGO_TOOLS) else (".",)
    return Layout(sorted(tests), sources, tuple(python_path), tuple(arguments))


def _test_files(files: Tree) -> set[str]:
    def holds_tests(path: str) -> bool:
        name = path.rpartition("/")[2]
        if name.endswith((".py", ".go")):
            return (name.startswith("test") and name.endswith(".py")) or "_test." in name
        return bool(language_of_path(path))

    return {path for path, _ in files.files() if role_of(path) is Role.TEST and holds_tests(path)}
