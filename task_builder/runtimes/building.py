"""Builds a recipe into the store."""

from __future__ import annotations

import fcntl
import json
import os
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from runtimes import oci
from runtimes.store import Store, locked
from task_builder.runtimes.importing import ARCHITECTURE
from task_builder.runtimes.jail import jail_owner
from task_builder.runtimes.steps import base, conda, copies, go, image, node, python
from task_builder.runtimes.workshop import Outcome, Say, Step, Workshop, key_of
from whetstone.errors import InvalidRequestError
from whetstone.extras import require_extra
from whetstone.tasks.runtime import Recipe, RuntimeLock
from whetstone.trees import Tree

LOCK_NOTE = "dev.whetstone.lock"
TITLE_NOTE = "org.opencontainers.image.title"
CREATED_NOTE = "org.opencontainers.image.created"


def build_runtime(
    recipe: Recipe,
    project: Tree,
    store: Store | None = None,
    *,
    folder: Path = Path(),
    say: Say = lambda line: None,
    fresh: bool = False,
) -> RuntimeLock:
    """The runtime for a project's files, which is built only if the store lacks it.

    `folder` is where an image's relative path starts. `fresh` reuses nothing. Threads and processes
    may call it side by side. A recipe that cannot be met raises InvalidRequestError.
    """
    store = store or Store()
    steps = list(_steps(recipe, project, folder))
    name = key_of(recipe.digest, [(step.title, step.inputs) for step in steps])[:32]
    if not fresh and (known := store.find(name)) and store.has_image(known.digest):
        return RuntimeLock.model_validate_json(known.annotation(LOCK_NOTE))
    if not recipe.image:
        require_extra("runtimes")
        steps.insert(0, base.step())
    store.create()
    # Pruning waits for this lock, since it would take layers that no runtime has yet.
    with (
        locked(store.folder, fcntl.LOCK_SH),
        tempfile.TemporaryDirectory(prefix="whetstone-runtime-") as scratch,
    ):
        os.chown(scratch, *jail_owner())
        workshop = Workshop(store, Path(scratch), say, fresh)
        try:
            for step in steps:
                workshop.take(step)
        except oci.ImageError as error:
            raise InvalidRequestError(f"{step.title} cannot be built: {error}") from None
        done = workshop.done
        config = _config(recipe, done)
        manifest = store.add_image(config, done.blobs)
        lock = RuntimeLock(
            digest=manifest.digest,
            recipe=recipe.digest,
            workdir=config.config.workdir,
            versions=dict(sorted(done.versions.items())),
        )
        notes = {
            LOCK_NOTE: lock.model_dump_json(),
            TITLE_NOTE: recipe.summary,
            CREATED_NOTE: datetime.now(UTC).isoformat(timespec="seconds"),
        }
        store.name(manifest, name, notes)
    for note in done.notes:
        say(note)
    return lock


def _steps(recipe: Recipe, project: Tree, folder: Path) -> Iterator[Step]:
    if recipe.image:
        yield from image.steps(recipe, project, folder)
        return
    named = set(map(conda.name_of, recipe.packages))
    yield conda.step(recipe)
    if recipe.python:
        yield from python.steps(recipe, project)
    if "nodejs" in named:
        yield from node.steps(recipe, project)
    if named & {"go", "go-nocgo", "go-cgo"}:
        yield from go.steps(project)
    yield from copies.steps(project, recipe.workdir or oci.DEFAULT_WORKDIR)
    if recipe.python:
        yield from python.own_metadata(recipe, project)


def _config(recipe: Recipe, done: Outcome) -> oci.Config:
    labels = {oci.PYTHON_LABEL: done.python, oci.INSTALLED_LABEL: json.dumps(done.installed)}
    launch = oci.Launch(
        Env=[f"{name}={value}" for name, value in (done.env | recipe.env).items()],
        WorkingDir=recipe.workdir or done.workdir or oci.DEFAULT_WORKDIR,
        Labels={name: value for name, value in labels.items() if value},
    )
    return oci.Config(
        architecture=ARCHITECTURE, config=launch, rootfs=oci.RootFs(diff_ids=done.diff_ids)
    )
