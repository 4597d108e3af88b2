import pytest

from whetstone import InvalidRequestError
from whetstone.evaluation.records import Journal, Record

SETTINGS = {"policy": "nothing"}


def test_runs_that_begin_together_share_a_file(tmp_path):
    path = tmp_path / "r.jsonl"
    first, second = Journal(path, SETTINGS), Journal(path, SETTINGS)
    first.add(Record("a", 0, score=1))
    second.add(Record("b", 0, score=0))
    assert Journal(path, SETTINGS).records == first.records + second.records


def test_joined_files_must_agree_on_their_settings(tmp_path):
    path = tmp_path / "r.jsonl"
    first, second = Journal(path, SETTINGS), Journal(path, {"policy": "other"})
    first.add(Record("a", 0, score=1))
    second.add(Record("b", 0, score=0))
    with pytest.raises(InvalidRequestError, match="policy='other'"):
        Journal(path, SETTINGS)


@pytest.mark.parametrize("score", ['"high"', "7", "NaN", "[]"])
def test_a_wrong_score_is_refused_by_its_line(tmp_path, score):
    path = tmp_path / "r.jsonl"
    Journal(path, SETTINGS).add(Record("a", 0, score=0.5))
    path.write_text(path.read_text().replace("0.5", score))
    with pytest.raises(InvalidRequestError, match="line 2: score"):
        Journal(path, SETTINGS)
