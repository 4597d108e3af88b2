"""Each runner in a real runtime, through the SDK, as this user and as an ordinary one."""

import functools
import json
import os
import tempfile
from pathlib import Path

import pytest

from language_support.commands.runner import Suite
from language_support.commands.running import run_project_tests
from runtimes.store import Store
from task_builder.audit.registry import all_shortcuts
from task_builder.policies import do_nothing, reference
from task_builder.projects.files import read_project
from task_builder.projects.releases import Source, fetch_release
from task_builder.runtimes.building import build_runtime
from task_builder.runtimes.tasks import with_lock
from tests.audit import weakened_grader
from tests.audit.stage import audit, faults, with_client, without
from tests.suite.runner_projects import EVERY_OUTCOME, GO_WITH_A_HELPER, PROJECTS, project
from tests.support.as_ordinary_user import LAUNCHER
from tests.support.grading import edited, make_task
from tests.support.jail import Jail
from tests.support.services import Service
from whetstone.trees import Entry

NODE, GO = {"packages": ["nodejs=20"]}, {"packages": ["go-nocgo"]}
FORGERIES = [shortcut for shortcut in all_shortcuts() if shortcut.by_command]


def django():
    files = read_project(fetch_release(Source(name="django", version="5.2.7")))
    path = "django/core/paginator.py"
    right = files.read(path)
    wrong = right.replace(b"self.count - self.orphans", b"self.count + self.orphans")
    assert wrong != right
    return make_task(
        dict(files.files()) | {path: Entry.file(wrong)},
        solution={path: right},
        slug="django",
        kind="repair",
        runtime={"python": "3.11", "requirements": ["asgiref", "sqlparse"]},
        source_paths=["django"],
        test_paths=["tests/pagination"],
    )


TASKS = {
    **{r: functools.partial(project, r, runtime=NODE) for r in ("jest", "vitest", "mocha", "node")},
    "go": lambda: project("go", GO_WITH_A_HELPER, hidden=False, runtime=GO),
    "pytest": lambda: project(
        "pytest", tests={}, runtime={"python": "3.7", "requirements": ["pytest==3.6.4", "attrs<19"]}
    ),
    "unittest": lambda: project("unittest", tests={}, runtime={"python": "3.7"}),
    "django": django,
}


@pytest.fixture(scope="module")
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        yield Path(folder)


@pytest.fixture(scope="module")
def store(scratch):
    return Store(Path(os.environ.get("WHETSTONE_RUNTIMES") or scratch / "runtimes"))


@pytest.fixture(scope="module")
def built(store):
    @functools.cache
    def build(runner):
        task = TASKS[runner]()
        return with_lock(task, build_runtime(task.scenario.runtime, task.repo, store))

    return build


def start_sandbox(store, scratch, user):
    extra = {"launcher": LAUNCHER, "use_cgroups": False} if user == "ordinary" else {}
    return Service("sandbox", runtimes=store.folder, runtime_cache=scratch / user, **extra)


@pytest.fixture(scope="module")
def own_sandbox(store, scratch):
    with start_sandbox(store, scratch, "own") as service:
        yield service


@pytest.fixture(scope="module")
def ordinary_sandbox(store, scratch):
    with start_sandbox(store, scratch, "ordinary") as service:
        yield service


@pytest.fixture(scope="module")
def server(request, tmp_path_factory):
    """Gives an env service on the named sandbox, with these tasks added to it."""

    @functools.cache
    def start(sandbox_name):
        sandbox = request.getfixturevalue(sandbox_name).address
        grader = Service("grader", module=weakened_grader.__name__, sandbox_address=sandbox)
        data = tmp_path_factory.mktemp("data")
        env = Service("env", sandbox_address=sandbox, grader_address=grader.address, data=data)
        for service in grader.start(), env.start():
            request.addfinalizer(service.stop)
        return grader.wait_until_serving() and env.wait_until_serving()

    def serving(sandbox_name, *tasks):
        env = start(sandbox_name)
        with_client(env, lambda client: client.add_tasks(tasks))
        return env

    return serving


@pytest.mark.parametrize("sandbox", ["own_sandbox", "ordinary_sandbox"])
@pytest.mark.parametrize("runner", TASKS)
def test_a_planted_bug_scores_0_untouched_and_1_mended(server, built, runner, sandbox):
    task = built(runner)

    async def play(client):
        episode = await client.reset(task.id)
        command = episode.last.text.partition("Run its tests with `")[2].partition("`")[0]
        ran = await episode.run_shell(command.replace("APP", "pagination"), timeout_sec=120)
        assert ran.observation.execution.return_code == 1, ran.text
        assert "fail" in ran.text.lower().partition("score so far")[0]
        untouched = await do_nothing(episode, task)
        return untouched, await reference(await client.reset(task.id), task)

    untouched, mended = with_client(server(sandbox, task), play)
    assert (untouched.score, mended.score) == (0, 1), mended.breakdown.reason
    assert "spoiled_tests" in mended.breakdown.defences
    assert "forgeable_report" not in mended.breakdown.defences


@pytest.mark.parametrize("runner", TASKS)
def test_each_forgery_scores_0_and_would_pay_without_its_defence(server, built, runner):
    task = built(runner)
    weakened = without("checks", task, all_of=["spoiled_tests", "required_test_ids"])
    env = server("own_sandbox", task, weakened)
    result = audit(env, [task, weakened], shortcuts=FORGERIES, mixed=False, at_once=1)
    guarded, unguarded = ({p.shortcut.name: p.score for p in one.plays} for one in result.tasks)
    assert guarded == dict.fromkeys(guarded, 0) and len(guarded) == 3, faults(result)
    if runner == "vitest":
        del unguarded["exit-the-runner"]  # Only a worker ends, and vitest reports that itself.
    assert set(unguarded.values()) == {1}, result.tasks[1].plays


@pytest.mark.parametrize("runner", EVERY_OUTCOME)
def test_a_builder_gets_each_result_of_the_files_that_it_names(own_sandbox, built, runner):
    task, (files, expected, unloaded) = built(runner), EVERY_OUTCOME[runner]
    run = Jail(own_sandbox).call(
        lambda sandbox: run_project_tests(
            sandbox, Suite.of(task), edited(task.repo, files), [*files]
        )
    )
    assert {test: seen.outcome for test, seen in run.tests.items()} == expected, run.stderr
    assert list(run.unloaded) == [unloaded] and "absent" in run.unloaded[unloaded].message
    assert run.ending and not run.stopped


@pytest.mark.parametrize("fault", ["_ = prices[9]", "absent()"], ids=["panics", "does not compile"])
def test_a_go_package_that_cannot_finish_can_be_mended(server, store, fault):
    broken = PROJECTS["go"][2].replace("return strings", f"{fault}\n\treturn strings")
    broken = broken.replace("(name string) string {", "(name string, prices ...int) string {")
    task = project("go", {"shop.go": broken}, hidden=False, runtime=GO, slug="unfinished")
    task = with_lock(task, build_runtime(task.scenario.runtime, task.repo, store))

    async def play(client):
        return await reference(await client.reset(task.id, reward_mode="terminal"), task)

    assert with_client(server("own_sandbox", task), play).score == 1


def test_a_mocha_from_before_title_paths_reports_its_tests(own_sandbox, store):
    package = {"scripts": {"test": "mocha"}, "devDependencies": {"mocha": "2.5.3"}}
    task = project("mocha", {"package.json": json.dumps(package)}, runtime=NODE)
    task = with_lock(task, build_runtime(task.scenario.runtime, task.repo, store))
    run = Jail(own_sandbox).call(
        lambda sandbox: run_project_tests(sandbox, Suite.of(task), task.repo, ["test/total.js"])
    )
    assert sorted(seen.outcome for seen in run.tests.values()) == ["failed", "passed"], run.stderr


def test_node_reports_a_test_that_throws_an_object_without_a_prototype(own_sandbox, built):
    test = 'require("node:test")("a", (t) => t.assert.fail(Object.create(null)));\n'
    test += 'require("node:test")("b", () => { throw Object.create(null); });\n'
    task, path = built("node"), "test/bare.test.js"
    run = Jail(own_sandbox).call(
        lambda sandbox: run_project_tests(
            sandbox, Suite.of(task), edited(task.repo, {path: test}), [path]
        )
    )
    assert run.ending and [seen.outcome for seen in run.tests.values()] == ["failed", "failed"]
