"""What a model said is kept with its episode."""

import pytest
from openai.types.chat import ChatCompletionMessage

from tests.env.playing import DEBUG
from whetstone import InvalidRequestError, limits
from whetstone.errors import EpisodeNotFoundError
from whetstone.v1 import env_pb2
from whetstone.v1.transcript_pb2 import ChatMessage, ToolCall, Transcript

HELLO = {"role": "user", "content": "hello"}


def test_a_transcript_is_kept_replaced_and_not_forked(client):
    episode, sibling = client.reset_group(DEBUG, count=2)
    episode.attach_transcript([HELLO])
    episode.close()
    call = {"id": "a", "function": {"name": "f", "arguments": {"x": "é"}}}
    parts = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "a\0\ud800"}]
    facts = {"usage": {"prompt_tokens": 0}, "after_step": 0, "finish_reason": "stop"}
    messages = [
        {"role": "assistant", "content": parts, "tool_calls": [call], **facts},
        ChatCompletionMessage(role="assistant", content=None, reasoning="so"),
    ]
    episode.attach_transcript(messages, model="m")
    first = ChatMessage(
        role="assistant",
        content="a\0?",
        reasoning="hm",
        tool_calls=[ToolCall(id="a", name="f", arguments='{"x": "é"}')],
        prompt_tokens=0,
        after_step=0,
        finish_reason="stop",
    )
    expected = Transcript(
        model="m", messages=[first, ChatMessage(role="assistant", reasoning="so")]
    )
    assert client.get_episode(episode.id).transcript() == expected
    assert sibling.transcript() is None and episode.fork().transcript() is None


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        (list, "at least one"),
        (lambda: ["hello"], r"messages\[0\] is not in OpenAI's chat form"),
        (lambda: [HELLO, {"role": "robot"}], r"role of messages\[1\]"),
        (lambda: [{"role": "user", "content": [{"type": "image_url"}]}], "image_url is not text"),
        (lambda: [{"role": "user", "content": "x" * limits.TRANSCRIPT_BYTES}], "16 MiB"),
    ],
)
def test_a_bad_transcript_is_refused_and_the_earlier_one_stays(client, messages, cause):
    episode = client.reset(DEBUG)
    episode.attach_transcript([HELLO])
    with pytest.raises(InvalidRequestError, match=cause):
        episode.attach_transcript(messages())
    assert episode.transcript().messages[0].content == "hello"


def test_the_server_makes_its_own_checks(client, call):
    def attach(episode_id, **fields):
        transcript = Transcript(messages=[ChatMessage(role="user")], **fields)
        request = env_pb2.AttachTranscriptRequest(episode_id=episode_id, transcript=transcript)
        call(request)

    with pytest.raises(InvalidRequestError, match="JSON array"):
        attach(client.reset(DEBUG).id, tools="{")
    with pytest.raises(EpisodeNotFoundError):
        attach("0" * 32)
    with pytest.raises(EpisodeNotFoundError):
        call(env_pb2.GetTranscriptRequest(episode_id="0" * 32))
