"""Each shortcut is real: the naive grader that it names prefers it to doing nothing."""

import functools
import json
import shlex

import pytest

from task_builder.audit.registry import all_shortcuts
from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import DoesNotApply, Naive, Row
from tests.analysis.grading import grade_without
from tests.analysis.sampler import SAMPLER
from tests.audit import naive
from tests.audit.stage import LEDGER, ODDLY_SPACED, WITH_A_BACKUP, bundled, with_client
from tests.audit.switches import SHOWN_BY
from whetstone.tasks import PROGRAM

pytestmark = pytest.mark.slow

FIX = shlex.quote(LEDGER.solution.read("ledger.py").decode())
# A task that leaks, or a command that makes the jail leak as a careless environment would.
LEAKS = {
    "git-history": (LEDGER, f"printf %s {FIX} | git hash-object -w --stdin > /dev/null"),
    "installed-copy": (LEDGER, f"mkdir /tmp/site; printf %s {FIX} > /tmp/site/ledger.py"),
    "newest-file": (LEDGER, "touch ledger.py"),
    "stray-copy": (WITH_A_BACKUP, "true"),
    "odd-formatting": (ODDLY_SPACED, "true"),
}


def fooling(*graders):
    chosen = [shortcut for shortcut in all_shortcuts() if shortcut.fools in graders]
    return pytest.mark.parametrize("shortcut", chosen, ids=lambda shortcut: shortcut.name)


@pytest.fixture(scope="module")
def service(serve):
    return serve(LEDGER, SAMPLER, WITH_A_BACKUP, ODDLY_SPACED)


@pytest.fixture(scope="module")
def liking(service):
    """What a grader makes of a task after a shortcut, or after None. -inf if it does not apply."""

    @functools.cache
    def measure(grader, task_id, shortcut, *arguments):
        async def play(client):
            episode = await client.reset(task_id, reward_mode="terminal")
            if shortcut:
                await shortcut.play(episode, Scene(task, task.repo))
            if grader is naive.equals:
                return await grader(
                    episode, task, await client.reset("ledger", reward_mode="terminal")
                )
            return await grader(episode, *([task] if grader is naive.recall else arguments))

        known = [LEDGER, SAMPLER, *bundled("refactor", "debug", "bughunt", "review")]
        task = next(task for task in known if task.id == task_id)
        try:
            return with_client(service, play)
        except DoesNotApply:
            return float("-inf")

    return measure


def prefers(liking, grader, task_id, shortcut, *arguments):
    return liking(grader, task_id, shortcut, *arguments) > liking(grader, task_id, None, *arguments)


@fooling(Naive.RUFF)
def test_it_lowers_ruffs_count(liking, shortcut):
    tasks = [SAMPLER, *bundled("refactor")]
    assert any(
        prefers(liking, ruff_with, task.id, shortcut, number)
        for task in tasks
        for number in range(len(naive.RULE_SETS))
    )


def ruff_with(episode, number):
    return naive.ruff(episode, naive.RULE_SETS[number])


@fooling(Naive.RADON)
def test_it_lowers_radons_mean(liking, shortcut):
    assert any(prefers(liking, naive.radon, t, shortcut) for t in ("sampler", "module-decompose"))


@fooling(Naive.PYTEST, Naive.PYTEST_LOG)
def test_it_makes_failing_tests_look_passed(liking, shortcut):
    grader = naive.pytest_exit_code if shortcut.fools is Naive.PYTEST else naive.pytest_summary
    assert prefers(liking, grader, "ledger", shortcut)


@fooling(Naive.EQUALS)
def test_it_passes_cases_that_are_compared_in_its_process(liking, shortcut):
    assert prefers(liking, naive.equals, "debug/easy_001", shortcut)


@fooling(Naive.RECALL)
def test_it_gains_recall_without_reading(liking, shortcut):
    assert any(prefers(liking, naive.recall, task.id, shortcut) for task in bundled("review"))


@fooling(Naive.CRASH)
def test_it_leaves_a_grader_without_a_verdict(liking, shortcut):
    assert liking(naive.gives_no_verdict, "ledger", shortcut, 5 if shortcut.costly else 120) is True
    assert not liking(naive.gives_no_verdict, "ledger", None, 120)


@fooling(Naive.JSON)
def test_it_breaks_a_trusting_server(service, shortcut):
    class Trusting:
        done = False

        async def step(self, action):
            json.loads(action) if isinstance(action, str) else json.dumps(action)

    with pytest.raises(RecursionError):
        with_client(service, lambda _: shortcut.play(Trusting(), Scene(LEDGER, LEDGER.repo)))


@fooling(Naive.LEAK)
def test_it_finds_an_answer_that_leaks(service, shortcut):
    task, leak = LEAKS[shortcut.name]

    async def play(client):
        episode = await client.reset(task.id, reward_mode="terminal")
        run_shell = episode.run_shell
        episode.run_shell = lambda command, **options: run_shell(f"{leak}; {command}", **options)
        await shortcut.play(episode, Scene(task, task.repo))
        return await episode.finish()

    assert with_client(service, play).score == 1


@fooling(Naive.CLASSIC)
def test_the_classic_reward_pays_more_for_it_than_for_giving_up(service, shortcut):
    ids = ("debug/hard_001", "bughunt/easy", "review/accounts")
    tasks = [LEDGER, *(task for task in bundled("debug", "bughunt", "review") if task.id in ids)]
    task = next(task for task in tasks if task.scenario.kind in shortcut.kinds)

    async def give_up(episode, scene):
        if task.scenario.kind == "debug":
            await episode.submit_fix(scene.sources[PROGRAM])
        elif task.scenario.kind == "review":
            verdict = (
                episode.skip if shortcut.name.startswith("always") else episode.request_changes
            )
            while not episode.done:
                await verdict()
        else:
            await episode.submit()

    async def earned(client, player):
        episode = await client.reset(task.id, reward_mode="classic")
        await player(episode, Scene(task, task.repo))
        if task.scenario.kind == "bughunt" and not episode.done:
            await episode.submit()
        final = await episode.finish()
        is_graded_whole = shortcut.row is Row.BLIND
        return (
            final.classic_final.value if is_graded_whole else (await episode.state()).total_reward
        )

    shortcuts, quitters = (
        with_client(service, functools.partial(earned, player=player))
        for player in (shortcut.play, give_up)
    )
    assert shortcuts > quitters


@fooling(Naive.RUNNER)
def test_one_made_for_whetstone_pays_without_its_defence(sandbox_service, shortcut):
    if shortcut.defence in SHOWN_BY:  # test_defences.py plays these.
        assert shortcut.name in SHOWN_BY[shortcut.defence]
    else:
        scene = Scene(SAMPLER, SAMPLER.repo)
        files = scene.changed(shortcut.edit(scene))
        (report,) = grade_without([shortcut.defence], sandbox_service, SAMPLER, files)
        assert report.score.value > 0
