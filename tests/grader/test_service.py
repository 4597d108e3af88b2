import asyncio

import grpc
import pytest

from tests.support.grading import grade, grade_async, make_task
from tests.support.services import Service
from whetstone.errors import BrokenTaskError, InfrastructureError, OverloadedError
from whetstone.v1.grader_pb2 import ListGradersRequest
from whetstone.v1.grader_pb2_grpc import GraderServiceStub

MOODY = make_task({"mood.py": "calm"}, graders={"moody": {}})


def said(report):
    return report.results[0].feedback[0]


def test_a_users_grader_loads_by_entry_point_and_pays_for_its_share(extended):
    task = make_task({"a.py": "# TODO\n# TODO\n"}, graders={"todo": {}})
    report = grade(extended, task, {"a.py": "# TODO\n"})
    assert (report.score.value, said(report)) == (0.5, "1 left")
    assert report.score.grader_versions == {"todo": "7"}


def test_only_graders_that_loaded_are_listed(extended):
    with grpc.insecure_channel(extended.address) as channel:
        graders = GraderServiceStub(channel).ListGraders(ListGradersRequest()).graders
    assert graders["todo"] == "7"
    assert not {"unloadable", "impostor"} & set(graders)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("unloadable", "Missing"), ("impostor", "BaseGrader"), ("absent", "installed are .*todo")],
)
def test_a_task_that_names_an_unusable_grader_is_broken(extended, name, cause):
    with pytest.raises(BrokenTaskError, match=cause):
        grade(extended, make_task({"a.py": ""}, graders={name: {}}))


@pytest.mark.parametrize(
    ("mood", "message"),
    [
        ("raises", "KeyError"),
        ("exits", "SystemExit"),
        ("gives_up", "the tool broke"),
        ("returns_nothing", "NoneType"),
        ("misuses_the_jail", "refused"),
    ],
)
def test_a_failing_grader_scores_0_on_a_submission_and_breaks_a_start(extended, mood, message):
    task = make_task({"mood.py": "calm\n# TODO"}, graders={"moody": {}, "todo": {}})
    report = grade(extended, task, {"mood.py": mood})
    assert (report.score.value, report.score.components["todo"]) == (0, 1)
    assert message in report.results[0].tool_error
    with pytest.raises(BrokenTaskError, match=message):
        grade(extended, make_task({"mood.py": mood}, graders={"moody": {}}))


def test_the_final_report_keeps_a_graders_error_text_back(extended):
    assert "secret" in str(grade(extended, MOODY, {"mood.py": "raises"}))
    assert "secret" not in str(grade(extended, MOODY, {"mood.py": "raises"}, final=True))


def test_a_hung_grader_scores_0_but_time_in_the_jail_is_no_hang(start_grader):
    async def play(service):
        moods = ["spins 1", "spins 2", "waits_for_the_jail 1", "waits_for_the_jail 2"]
        moods = [{"mood.py": mood} for mood in moods]
        return await asyncio.gather(*(grade_async(service, MOODY, mood) for mood in moods))

    with start_grader(grader_hang_seconds=1) as service:
        reports = asyncio.run(play(service))
    assert [(r.score.value, r.repeatable) for r in reports] == [(0, False)] * 2 + [(1, True)] * 2
    assert all("did not finish" in report.results[0].tool_error for report in reports[:2])


def test_an_outage_fails_the_grade_even_if_swallowed_and_is_not_kept(start_grader):
    with Service("sandbox") as sandbox, start_grader(sandbox_address=sandbox.address) as service:
        assert grade(service, MOODY, {"mood.py": "swallows 1"}).score.value == 0.5
        sandbox.kill()
        with pytest.raises(InfrastructureError):
            grade(service, MOODY, {"mood.py": "swallows 2"})
        sandbox.start().wait_until_serving()
        assert asyncio.run(retried(service, {"mood.py": "swallows 2"})).score.value == 0.5


async def retried(service, files):
    for _ in range(50):
        try:
            return await grade_async(service, MOODY, files)
        except InfrastructureError:
            await asyncio.sleep(0.1)
    raise AssertionError("the grader did not reconnect")


def test_reports_are_kept_by_graded_files_and_stage(extended):
    first = said(grade(extended, MOODY, {"mood.py": "rolls"}))
    assert said(grade(extended, MOODY, {"mood.py": "rolls", "NOTES": "", ".git/a": ""})) == first
    for option in ({"final": True}, {"bypass_cache": True}, {"cold": True}, {"explanation": "x"}):
        assert said(grade(extended, MOODY, {"mood.py": "rolls"}, **option)) != first


def test_a_grader_that_reads_the_workspace_is_asked_again_when_it_changes(extended):
    for note in ("one", "two"):
        files = {"mood.py": "reads_the_workspace", "NOTES": note}
        assert said(grade(extended, MOODY, files)) == note


def test_equal_runs_are_shared_unless_the_cache_is_bypassed(extended):
    async def play():
        moods = [{"mood.py": f"rolls_in_the_jail {n}"} for n in range(40)]
        return await asyncio.gather(*(grade_async(extended, MOODY, mood) for mood in moods))

    (roll,) = {said(report) for report in asyncio.run(play())}
    assert said(grade(extended, MOODY, {"mood.py": "rolls_in_the_jail"}, bypass_cache=True)) != roll


def test_nothing_that_rests_on_a_timeout_is_kept(extended):
    first, second = (grade(extended, MOODY, {"mood.py": "times_out"}) for _ in range(2))
    assert not first.repeatable
    assert said(first) != said(second)


def test_a_full_queue_refuses_new_work_but_serves_what_is_kept(start_grader, tmp_path):
    task = make_task({"mood.py": "calm"}, graders={"moody": {"folder": str(tmp_path)}})

    async def play(service):
        await grade_async(service, task)
        slow = asyncio.create_task(grade_async(service, task, {"mood.py": "waits_for_a_file"}))
        while not (tmp_path / "entered").exists() and not slow.done():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        with pytest.raises(OverloadedError):
            await grade_async(service, task, {"mood.py": "rolls"})
        assert (await grade_async(service, task)).score.value == 0
        (tmp_path / "leave").touch()
        assert (await slow).score.value == 1
        assert (await grade_async(service, task, {"mood.py": "rolls"})).score.value == 1

    with start_grader(max_active_grades=1, max_queued_grades=0) as service:
        asyncio.run(play(service))
