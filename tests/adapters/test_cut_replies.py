"""What the adapters work out from tokens. `make test-trainers` checks this inside the trainers."""

import pytest

from whetstone.adapters.tokens import prompt_opens_thinking, was_cut

END = 0


class Letters:
    """A token for each character, and one special token."""

    def decode(self, ids, skip_special_tokens=False):
        return "".join(map(chr, ids)).replace("\0", "" if skip_special_tokens else "<end>")


def test_only_a_prompt_that_ends_within_think_opens_it():
    prompts = [b"user\0assistant\n<think>\n", b"<think>\n\n</think>\n\n", b"say <think>\0assistant"]
    assert [prompt_opens_thinking(Letters(), list(p)) for p in prompts] == [True, False, False]


@pytest.mark.parametrize(
    ("reply", "sampling", "cut"),
    [
        (b"but no", {}, True),
        (b"but no", {"stop": "</a>", "stop_token_ids": None}, True),
        ([*b"done", END], {}, False),
        (b"done!", {"stop_token_ids": [ord("!")]}, False),
        (b"done</a>\n", {"stop": ["</a>"]}, False),
    ],
)
def test_a_reply_was_cut_unless_something_stopped_it(reply, sampling, cut):
    assert was_cut(Letters(), list(reply), sampling) is cut
