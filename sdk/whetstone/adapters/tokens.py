"""What a trainer's tokens show of a reply, and its text does not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from whetstone.tools import opens_thinking

_TAIL_TOKENS = 16


def prompt_opens_thinking(tokenizer: Any, prompt: Sequence[int]) -> bool:
    """It is decoded as replies are, so that where `</think>` is dropped from them, this is too."""
    return opens_thinking(tokenizer.decode(prompt[-_TAIL_TOKENS:], skip_special_tokens=True))


def was_cut(tokenizer: Any, reply: Sequence[int], sampling: Mapping[str, Any]) -> bool:
    """Whether a reply ends in neither a special token nor one of the request's stops."""
    if not reply or reply[-1] in (sampling.get("stop_token_ids") or ()):
        return False
    stops, tail = sampling.get("stop") or (), tokenizer.decode(reply[-_TAIL_TOKENS:])
    if any(stop in tail for stop in ([stops] if isinstance(stops, str) else stops)):
        return False
    return bool(tokenizer.decode(reply[-1:], skip_special_tokens=True))
