"""Small tasks built in code, and grades from a real grader service."""

import asyncio
from textwrap import dedent

import yaml

from service_base.channels import open_channel
from service_base.exchange import call_with_trees
from whetstone.tasks import Task
from whetstone.trees import Tree
from whetstone.v1.grader_pb2 import GradeRequest, Submission
from whetstone.v1.grader_pb2_grpc import GraderServiceStub


def edited(tree, changes):
    """A tree with files set (text is dedented; bytes and entries are kept) or removed by None."""
    return tree.changed(
        {
            path: dedent(value).lstrip("\n").encode() if isinstance(value, str) else value
            for path, value in changes.items()
        }
    )


def make_task(repo, *, hidden=None, solution=None, dependencies=None, truth=None, **scenario):
    """Each folder is {path: text}. `truth` is hidden/truth.yaml, and the rest is scenario.yaml."""
    scenario = {"slug": "example", "description": "An example.", **scenario}
    folders = {"repo": repo, "hidden": hidden, "solution": solution, "dependencies": dependencies}
    files = {
        f"{folder}/{path}": value
        for folder, contents in folders.items()
        for path, value in (contents or {}).items()
    }
    files["scenario.yaml"] = yaml.safe_dump(scenario, sort_keys=False).encode()
    if truth:
        files["hidden/truth.yaml"] = yaml.safe_dump(truth).encode()
    return Task.from_tree(edited(Tree.of({}), files))


def solved(task):
    """The workspace with the task's reference solution."""
    return task.repo.overlaid(task.solution)


def grade(service, task, files=None, **options):
    """The GradeReport for a workspace: a Tree, or changes to the task's repo as `edited` takes.

    `service` is a grader Service. `options` are Submission's fields: final, bypass_cache, cold,
    explanation and review. Failures raise the classes of whetstone.errors.
    """
    return asyncio.run(grade_async(service, task, files, **options))


async def grade_async(service, task, files=None, **options):
    tree = files if isinstance(files, Tree) else edited(task.repo, files or {})
    async with open_channel(service.address) as channel:
        reply = await call_with_trees(
            GraderServiceStub(channel).Grade,
            GradeRequest,
            Submission(task=task.tree.digest, files=tree.digest, **options),
            [task.tree, tree],
            offer=tree.content_since(task.repo),
            deadline_seconds=300,
        )
    return reply.result


def result_of(report, name):
    """One grader's GraderResult."""
    return next(result for result in report.results if result.name == name)
