"""Endpoints that demand, refuse and report what real providers do."""

import json

import pytest

from tests.evaluation.model_server import FINDING, TASK, ModelServer, Raw, finds_one_bug, reply
from whetstone.exporting import trajectory
from whetstone.tools import tool_schemas

SIGNATURE = {"google": {"thought_signature": "c2lnbmVk"}}


def refusal(message, status=400, **fields):
    return Raw(status, json.dumps({"error": {"message": message, **fields}}))


def earlier_replies(request):
    return [message for message in request["messages"] if message["role"] == "assistant"]


def deepseek(request):
    if not (earlier := earlier_replies(request)):
        return reply("", FINDING, reasoning_content="Line 22.", finish_reason="tool_calls")
    if earlier[0].get("reasoning_content") != "Line 22.":
        return refusal("The `reasoning_content` in the thinking mode must be passed back")
    return reply("Done.")


def gemini(request):
    if not (earlier := earlier_replies(request)):
        call = {"id": "", "function": dict(zip(("name", "arguments"), FINDING, strict=True))}
        return reply(None, tool_calls=[call | {"type": "function", "extra_content": SIGNATURE}])
    if earlier[0]["tool_calls"][0].get("extra_content") != SIGNATURE:
        return Raw(400, '[{"error": {"message": "Function call is missing a thought_signature"}}]')
    return reply("Done.")


def groq(request):
    if not (earlier := earlier_replies(request)):
        return reply(None, FINDING, reasoning="Line 22.")
    if "reasoning" in earlier[0]:
        return refusal("'messages.2' : property 'reasoning' is unsupported")
    return reply("Done.")


def openai_reasoning(request):
    if "max_tokens" in request:
        said = "Unsupported parameter: 'max_tokens' is not supported with this model."
        return refusal(said, param="max_tokens", code="unsupported_parameter")
    return finds_one_bug(request) if request["max_completion_tokens"] == 99 else Raw(400)


def mistral(request):
    thought = [{"type": "thinking", "thinking": [{"type": "text", "text": "Line 22."}]}]
    if request.get("max_tokens") != 99 or "max_completion_tokens" in request:
        return refusal("Extra inputs are not permitted", 422)
    if not (earlier := earlier_replies(request)):
        return reply(thought, FINDING)
    return reply("Done.") if earlier[0]["content"] == thought else Raw(400)


@pytest.mark.parametrize("provider", [deepseek, gemini, groq, openai_reasoning, mistral])
def test_a_rollout_of_several_turns_is_scored(evaluate, one_bug, provider):
    with ModelServer(player=provider) as server:
        summary = evaluate(server, TASK, "--samples=2", "--max-tokens=99")
    assert (summary["scored"], summary["mean_score"]) == (2, one_bug), summary["errors"]
    assert summary["endpoint_failures"] == 0


@pytest.mark.parametrize("reason", ["insufficient_system_resource", "aborted", "never_heard_of"])
def test_a_reply_that_the_server_broke_off_is_asked_for_again(evaluate, one_bug, reason):
    with ModelServer(*[reply("I", finish_reason=reason)] * 4) as server:
        summary = evaluate(server, TASK, "--samples=2", "--concurrency=1")
    assert (summary["mean_score"], summary["unscored"]) == (one_bug, {"endpoint_failed": 1})
    assert reason in summary["errors"]["endpoint_failed"]


def test_what_a_filter_stopped_has_no_score(evaluate):
    script = [
        reply("I", finish_reason="content_filter"),
        reply(None, finish_reason="content_filter: PROHIBITED_CONTENT"),
        refusal("The prompt was filtered.", code="content_filter"),
    ]
    with ModelServer(*script) as server:
        summary = evaluate(server, TASK, "--samples=3")
    assert (summary["unscored"], summary["mean_bounds"]) == ({"filtered": 3}, [0, 1])


def test_a_full_context_is_scored_in_any_providers_words(evaluate, one_bug):
    google = "The input token count (9000) exceeds the maximum number of tokens allowed (8192)."
    xai = "This model's maximum prompt length is 8192 but the request contains 9000 tokens."
    errors = [
        Raw(400, json.dumps([{"error": {"code": 400, "message": google}}])),
        Raw(400, json.dumps({"code": "Client specified an invalid argument", "error": xai})),
        refusal("Please reduce the length of the messages or completion.", param="messages"),
        refusal("Input is too long for requested model."),
    ]
    with ModelServer(*(a for error in errors for a in (reply(None, FINDING), error))) as server:
        summary = evaluate(server, TASK, "--samples=4", "--concurrency=1")
    assert (summary["endings"], summary["mean_score"]) == ({"context_full": 4}, one_bug)
    assert summary["endpoint_failures"] == 0


def test_a_call_that_the_server_could_not_read_uses_a_step(evaluate):
    script = [
        refusal("Failed to call a function.", code="tool_use_failed", failed_generation="<fun"),
        reply(None, finish_reason="function_call_filter: MALFORMED_FUNCTION_CALL"),
    ]
    with ModelServer(*script) as server:
        summary = evaluate(server, TASK)
    assert (summary["steps"], summary["mean_score"], summary["endpoint_failures"]) == (2, 0, 0)
    assert "could not be read" in server.requests[-1]["messages"][-1]["content"]


def test_the_transcript_has_what_the_model_said_and_not_what_was_sent_back(evaluate, client):
    first = reply("Two calls.", FINDING, ("skip", '{"comm'), reasoning_content="Line 22.")
    with ModelServer(first) as server:
        evaluate(server, TASK, "--run=said")
    [state] = client.list_episodes(run="said")
    episode = client.get_episode(state.episode_id)
    replies = [m for m in episode.transcript().messages if m.role == "assistant"]
    assert [(m.after_step, m.completion_tokens) for m in replies] == [(0, 10), (2, 10)]
    row = trajectory(episode)
    _, _, calling, *answers, last = row["messages"]
    assert calling == json.loads(first.body)["choices"][0]["message"]
    assert [m["content"] for m in answers] == [s.result.text for s in episode.steps()[1:3]]
    assert last == {"role": "assistant", "content": "That is all."}
    assert (row["model"], row["prompt_tokens"], row["completion_tokens"]) == ("mock", 200, 20)
    assert json.loads(row["tools"]) == tool_schemas("review")
