"""Makes a source into a project whose tests run in the jail, or says why it cannot be one."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from language_support.python import tools
from language_support.python.files import (
    sources_in,
)
from task_builder.build.preparation.backend import has_backend, with_generated_files
from task_builder.build.preparation.project import History, Project
from task_builder.build.preparation.runtime import runtime_for
from task_builder.build.preparation.suite import Suite
from task_builder.build.services import Services
from task_builder.mining.commits.repository import Repository
from task_builder.projects.config import PytestConfig, read_metadata, read_pytest_config
from task_builder.projects.files import read_project
from task_builder.projects.layout import ProjectLayout, find_layout
from task_builder.projects.metadata import with_egg_info
from task_builder.projects.releases import Source, fetch_release
from task_builder.projects.requirements import needed_requirements
from task_builder.projects.wheels import installed_wheels, pytest_arguments
from whetstone.errors import InvalidRequestError
from whetstone.tasks.scenario import path_matches
from whetstone.trees import Tree

_NOT_BUILT = re.compile(r"ModuleNotFoundError|ImportError|PackageNotFoundError|FileNotFoundError")


def prepare(source: Source, services: Services, kept: Path | None = None) -> Project:
    """Raises InvalidRequestError, with the reason, if the project cannot work.

    `kept` is a folder in which to keep the results of its trial runs.
    """
    files, history = _files_of(source), _history_of(source)
    runtime = runtime_for(source, files, kept)
    config = read_pytest_config(files)
    layout = _layout(source, files, config)
    names = {path.rpartition("/")[2].removesuffix(".py") for path in layout.source_paths}
    # An agent could copy the answer from the jail's own.
    if not runtime and (shared := sorted(names & tools.MODULES)):
        raise InvalidRequestError(f"the jail's own tools include a clean copy of {shared[0]}")

    def surveyed(files: Tree) -> Project:
        if runtime:
            arguments = (*pytest_arguments(config, Tree.of({})), *source.pytest_args)
            suite = Suite(
                services, files, Tree.of({}), tuple(layout.python_path), arguments, runtime
            )
        else:
            suite = _suite(source, files, config, layout, services)
        return _surveyed(source, layout, suite, kept)

    project, trouble = None, ""
    try:
        project = surveyed(with_egg_info(files, read_metadata(files), layout.python_path[0]))
        trouble = " ".join(project.survey.left_out.values())
    except InvalidRequestError as error:
        trouble = str(error)
    if _NOT_BUILT.search(trouble) and has_backend(files):
        try:
            built = surveyed(with_generated_files(services, files, layout.python_path[0]))
            if not project or len(built.tests) > len(project.tests):
                project = built
        except InvalidRequestError as error:
            trouble = str(error) if str(error).startswith("no test") else f"{trouble}; and {error}"
    if not project:
        raise InvalidRequestError(trouble)
    if not any(project.tests_reaching(path) for path in project.modules):
        raise InvalidRequestError(
            f"no steady test runs any code in {', '.join(layout.source_paths)}."
            " If its code lies elsewhere, give `source_paths` in a manifest"
        )
    return replace(project, history=history)


def _history_of(source: Source) -> History | None:
    """A folder needs none, but one that a manifest names must be there."""
    folder = source.history or source.path
    if not (source.history or (folder and (Path(folder) / ".git").exists())):
        return None
    try:
        repository = Repository(Path(folder))
    except InvalidRequestError:
        if source.history:
            raise
        return None
    return History(repository, repository.tip, source.exclude)


def _files_of(source: Source) -> Tree:
    root = Path(source.path) if source.path else fetch_release(source)
    try:
        files = read_project(root.resolve())
    except OSError as error:
        raise InvalidRequestError(f"{error.filename}: {error.strerror}") from None
    unwanted = [path for path, _ in files.walk() if path_matches(path, source.exclude)]
    return files.changed(dict.fromkeys(unwanted))


def _layout(source: Source, files: Tree, config: PytestConfig) -> ProjectLayout:
    for path in (*source.source_paths, *source.test_paths, *source.python_path):
        if path != "." and not files.get(path):
            raise InvalidRequestError(f"the manifest names {path}, which it does not have")
    given = ProjectLayout([*source.source_paths], [*source.test_paths], [*source.python_path])
    return find_layout(files, config, given)


def _suite(
    source: Source, files: Tree, config: PytestConfig, layout: ProjectLayout, services: Services
) -> Suite:
    name = read_metadata(files).name or source.name
    requirements = source.requirements
    if requirements is None:
        requirements = tuple(needed_requirements(files, name, layout))
    try:
        dependencies = installed_wheels(requirements, without=[name])
    except InvalidRequestError as error:
        advice = "A manifest's `requirements` can name others"
        raise InvalidRequestError(f"{str(error).rstrip('.')}. {advice}") from None
    arguments = (*pytest_arguments(config, dependencies), *source.pytest_args)
    return Suite(services, files, dependencies, tuple(layout.python_path), arguments)


def _surveyed(source: Source, layout: ProjectLayout, suite: Suite, kept: Path | None) -> Project:
    files, sources = suite.files, sources_in(suite.files, layout.source_paths)
    suite, survey = replace(suite, kept=kept).surveyed(layout.test_paths, sources)
    return Project(
        source.name,
        source.version or read_metadata(files).version,
        tuple(layout.source_paths),
        tuple(layout.test_paths),
        suite,
        survey,
        suite.services,
        source.split or "train",
    )
