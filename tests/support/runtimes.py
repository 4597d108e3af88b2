"""Small runtimes that tests share. They are kept in the usual folder, so each is built once."""

from dataclasses import dataclass
from datetime import date

from task_builder.runtimes.building import build_runtime
from whetstone.tasks.runtime import Recipe, RuntimeLock
from whetstone.trees import Tree

PYTHON = Recipe(python="3.8", requirements=("pytest<7",), as_of=date(2021, 3, 1))
NODE = Recipe(packages=("nodejs=20",), as_of=date(2023, 6, 1))


@dataclass(frozen=True)
class Built:
    recipe: Recipe
    lock: RuntimeLock

    @property
    def scenario(self):
        """For a task's scenario. Its `runtime.lock` is `lock.encoded()`."""
        return {"runtime": self.recipe.model_dump(mode="json", exclude_defaults=True)}


def built(recipe, files=None):
    """`files` is the project, as {path: text}."""
    project = Tree.from_files({path: text.encode() for path, text in (files or {}).items()})
    return Built(recipe, build_runtime(recipe, project))
