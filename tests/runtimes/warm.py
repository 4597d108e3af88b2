"""Plays repairs whose tests and shell run warm, on a runtime's own Python and pytest."""

from language_support.python.runners import runs_warm
from task_builder.runtimes.building import build_runtime
from task_builder.runtimes.tasks import with_lock
from tests.recording.depot import DEPOT, FORGERY, HIDDEN, REPO, changed, recorded
from tests.support import warm_shell
from tests.support.grading import grade, make_task
from whetstone import Client
from whetstone.tasks.packs import Pack

BUG = {"fixed": "return self.size - self._used", "faulty": "return self.size + self._used"}
FAULTY = changed(tuple(BUG.values()))
PLUGINS = ("pytest-asyncio", "pytest-cov", "pytest-randomly", "pytest-xdist")
WITH_PLUGINS = {
    "pytest.ini": "[pytest]\naddopts = --cov=depot -n 2\nasyncio_mode = auto\n",
    "tests/test_awaiting.py": "async def test_awaiting():\n    import depot\n",
}


def assert_plays_warm(recipe, services, grader_service, folder):
    task = make_task(
        REPO | WITH_PLUGINS | {"depot.py": FAULTY},
        hidden={"tests/test_more.py": HIDDEN},
        solution={"depot.py": DEPOT},
        truth={"bugs": [{"id": "left", "path": "depot.py", **BUG}]},
        kind="repair",
        runtime={**recipe, "requirements": [*recipe["requirements"], *PLUGINS]},
        every_test_must_pass=True,
    )
    task = with_lock(task, build_runtime(task.scenario.runtime, task.repo))
    assert runs_warm(task)
    task = recorded(task, services, folder)
    scores = [
        grade(grader_service, task, {"depot.py": text}, final=True).score
        for text in (DEPOT, FAULTY, FAULTY + FORGERY)
    ]
    assert [score.value for score in scores] == [1, 0, 0], scores[0].reason
    assert {"outside_evidence", "canary_tests"} <= set(scores[0].defences)
    cold = grade(grader_service, task, {"depot.py": DEPOT}, cold=True)
    assert cold.score.value == 1


def assert_shell_is_warm(recipe, start_env, folder, cases=tuple(warm_shell.CASES)):
    runtime = {**recipe, "requirements": [*recipe["requirements"], "pytest-asyncio"]}
    task = make_task(warm_shell.REPO, kind="repair", python_path=["src"], runtime=runtime)
    with Pack(folder / "shop.pack", writable=True) as pack:
        pack.add([with_lock(task, build_runtime(task.scenario.runtime, task.repo))])
    with start_env(tasks=pack.path) as service, Client(service.address) as client:
        for case in cases:
            episode = client.reset(task.id, reward_mode="terminal", max_text_chars=60_000)
            print("Case:", case)
            warm_shell.assert_alike(episode, *warm_shell.CASES[case])
