"""Loads a model so that fine-tuning, GRPO and evaluations all show it the same prompt."""

from __future__ import annotations

from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import get_json_schema
from trl.chat_template_utils import qwen2_5_chat_template, supports_tool_calling

from whetstone.adapters.trl import environment_factories

ON_GPU = torch.cuda.is_available()
DEVICE = "cuda" if ON_GPU else "cpu"
# A CPU that has these instructions is twice as fast with them. Any other would be far slower.
IN_BFLOAT16 = ON_GPU or torch.cpu.get_capabilities().get("avx512_bf16", False)


def load(name: str) -> tuple[Any, Any]:
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    if not supports_tool_calling(tokenizer):
        if tokenizer.eos_token != "<|im_end|>":
            raise SystemExit(f"The chat template of {name} has no tool calls.")
        tokenizer.chat_template = qwen2_5_chat_template  # It uses the same turn markers.
    tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    return model.to(DEVICE), tokenizer


def tools(address: str) -> list[dict[str, Any]]:
    """As TRL words them, which is not quite as `tool_schemas` does."""
    return [get_json_schema(environment_factories(address=address)["debug"]().submit_fix)]
