import itertools
import random
from statistics import fmean

import pytest

from whetstone import InvalidRequestError
from whetstone.connecting import grpc_address
from whetstone.evaluation.endpoint import api_key
from whetstone.evaluation.records import Record
from whetstone.evaluation.report import render
from whetstone.evaluation.statistics import confidence_interval, pass_at, summarise


@pytest.mark.parametrize("k", range(1, 6))
def test_pass_at_k_is_the_share_of_draws_that_hold_a_pass(k):
    scores = [0, 0.94, 0.95, 1, 0.2, 0]
    draws = itertools.combinations(scores, k)
    assert pass_at(k, scores) == pytest.approx(fmean(max(draw) >= 0.95 for draw in draws))


@pytest.mark.parametrize("tasks", [5, 20, 80])
@pytest.mark.parametrize("scores", [[0, 1], [0] * 19 + [1], [0, 0, 0.1, 0.4, 1], [0.9, 1, 1, 0]])
def test_the_interval_holds_the_true_mean_about_as_often_as_it_claims(tasks, scores):
    draw = random.Random(0)
    intervals = [confidence_interval(draw.choices(scores, k=tasks)) for _ in range(1000)]
    assert fmean(low <= fmean(scores) <= high for low, high in intervals) > 0.92


def test_the_interval_is_neither_certain_of_few_scores_nor_vague_about_many():
    assert confidence_interval([0] * 10) == pytest.approx((0, 0.326), abs=0.001)
    assert confidence_interval([0, 1] * 500) == pytest.approx((0.469, 0.531), abs=0.001)


def test_a_task_that_lost_a_sample_weighs_as_much_as_any():
    records = [Record("a", 0, score=1), Record("a", 1, score=1), Record("b", 0, score=0)]
    records += [Record("b", 1, ending="outage"), Record("other", 0, score=1)]
    summary = summarise(records, ["a", "b"], 2)
    assert (summary["mean_score"], summary["unscored"]) == (0.5, {"outage": 1})


def test_the_bounds_count_each_missing_rollout_as_0_and_as_1():
    records = [Record("a", 0, score=1), Record("a", 1, score=0.6), Record("b", 0, ending="outage")]
    summary = summarise(records, ["a", "b"], 2)
    assert summary["mean_bounds"] == pytest.approx((0.4, 0.9))
    assert "With the 2 unscored, it could be 0.400 to 0.900." in render(summary)
    assert "could be" not in render(summarise(records, ["a"], 2))


def test_each_key_goes_to_its_own_provider():
    both = {"HF_TOKEN": "hf", "OPENAI_API_KEY": "sk\n"}
    assert api_key("https://router.huggingface.co/v1", both) == "hf"
    assert api_key("https://nothuggingface.co/v1", both) == "sk"


@pytest.mark.parametrize("key", ["“secret”", "secret\nmore"])
def test_a_key_that_cannot_be_sent_is_named_but_not_shown(key):
    with pytest.raises(InvalidRequestError, match="HF_TOKEN has") as refusal:
        api_key("http://127.0.0.1/v1", {"HF_TOKEN": key})
    assert "secret" not in str(refusal.value)


def test_a_gateways_url_stands_for_the_grpc_port_on_its_host():
    assert grpc_address("http://example.test:8000/bughunt") == "example.test:50051"
    assert grpc_address("https://[::1]") == "[::1]:50051"
    assert grpc_address("example.test:7") == "example.test:7"
