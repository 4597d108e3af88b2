"""What providers mean by their finish reasons and errors. They share no codes, only words."""

from __future__ import annotations

import re
from typing import Literal, TypeAlias

Finish: TypeAlias = Literal["whole", "cut", "malformed", "filtered", "failed"]

_FINISHES: dict[Finish, str] = {
    "whole": r"|stop(_sequence)?|eos(_token)?|end_turn|completed?|tool_(calls?|use)|function_call",
    "cut": r"(model_)?length|max_tokens|model_context_window_exceeded|repetition",
    "malformed": r".*malformed_function_call",
    "filtered": r"content_filter.*|sensitive|safety|recitation",
}
_CONTEXT_FULL = re.compile(
    r"context[ _](length|size|window)|maximum (model|context|prompt|allowed( input)?) length"
    r"|(prompt|input) is too long|max_new_tokens` must be <=|input token count"
    r"|reduce the length of the messages|range of input length|exceeded model token limit",
    re.IGNORECASE,
)
_UNSUPPORTED = re.compile(r"unsupported|not supported|not permitted", re.IGNORECASE)


def finish_of(reason: str | None) -> Finish:
    """A reason that is not known here is the server's failure, so it cannot pass for a stop."""
    word = (reason or "").lower()
    return next((name for name, words in _FINISHES.items() if re.fullmatch(words, word)), "failed")


def says_context_is_full(error: str) -> bool:
    return bool(_CONTEXT_FULL.search(error))


def refuses_field(error: str, name: str) -> bool:
    return bool(
        _UNSUPPORTED.search(error) and re.search(rf"['\"`]{re.escape(name)}\\?['\"`]", error)
    )
