import ast
import subprocess

import pytest
from unidiff import PatchSet

from tests.kinds.bundled import BUGS, SECURITY, ids, pulls, task

CLASSIC = {"review/bug_detection", "review/security_audit", "review/full_review"}


def diffs(task_id):
    known = task(task_id)
    for pull in known.scenario.pull_requests:
        diff = known.repo.read(f"{pull.pr_id}.diff").decode()
        yield pull.pr_id, diff, known.truth.pull_requests[pull.pr_id]


def side(patch, new):
    return "".join(x.value for h in patch for x in (h.target_lines() if new else h.source_lines()))


def new_files(suffix):
    patches = [p for name in ids("review") for _, diff, _ in diffs(name) for p in PatchSet(diff)]
    return [(patch.path, side(patch, new=True)) for patch in patches if patch.path.endswith(suffix)]


@pytest.mark.parametrize("task_id", ids("review"))
def test_git_rebuilds_each_new_file_from_its_diff(task_id, tmp_path):
    for pr_id, diff, _ in diffs(task_id):
        folder = tmp_path / pr_id
        folder.mkdir()
        for patch in PatchSet(diff):
            if not patch.is_added_file:
                (folder / patch.path).parent.mkdir(parents=True, exist_ok=True)
                (folder / patch.path).write_text(side(patch, new=False))
        subprocess.run(["git", "apply", "-"], input=diff.encode(), cwd=folder, check=True)
        for patch in PatchSet(diff):
            assert (folder / patch.path).read_text() == side(patch, new=True)


@pytest.mark.parametrize("task_id", ids("review"))
def test_each_finding_is_explained_and_lies_on_a_line_that_is_shown(task_id):
    assert task(task_id).truth.labelled_by == "model"
    for _, diff, truth in diffs(task_id):
        shown = {(p.path, x.target_line_no) for p in PatchSet(diff) for h in p for x in h}
        for finding in truth.findings:
            assert (finding.file, finding.line) in shown and finding.explanation


def test_the_python_parses():
    files = new_files(".py")
    assert files and all(ast.parse(source, path).body for path, source in files)


@pytest.mark.slow
def test_the_javascript_parses(tmp_path):
    files = new_files(".js")
    assert files
    for name, source in files:
        is_module = any(line.startswith(("import ", "export ")) for line in source.split("\n"))
        path = tmp_path / ("file.mjs" if is_module else "file.cjs")
        path.write_text(source)
        checked = subprocess.run(["node", "--check", path], capture_output=True, text=True)
        assert checked.returncode == 0, f"{name}: {checked.stderr}"


def test_every_category_occurs():
    findings = [f for name in ids("review") for truth in pulls(name) for f in truth.findings]
    assert {finding.categories[0] for finding in findings} == {*BUGS, *SECURITY}


def test_the_further_pull_requests_are_many_varied_and_a_third_clean():
    further = [name for name in ids("review") if name not in CLASSIC]
    truths = [truth for name in further for truth in pulls(name)]
    assert len(truths) >= 30
    assert 3 * sum(not truth.findings for truth in truths) >= len(truths)
    languages = {pull.language for name in further for pull in task(name).scenario.pull_requests}
    assert languages == {"python", "javascript", "typescript", "go"}
    assert any(len(PatchSet(diff)) > 1 for name in further for _, diff, _ in diffs(name))
