"""The command's options."""

from __future__ import annotations

from pathlib import Path

from pydantic import Field, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    """Scores a model before fine-tuning, after it and after GRPO. Run it again to resume."""

    model_config = SettingsConfigDict(
        cli_parse_args=True,
        cli_kebab_case=True,
        cli_prog_name="python -m examples.learning_curve",
        env_prefix="WHETSTONE_CURVE_",
        use_attribute_docstrings=True,
    )

    out: Path = Path("build/learning-curve")
    """Holds the store, and a folder for each stage."""
    until: str = "report"
    """The last stage to run."""
    whetstone: Path = Path(".venv/bin/whetstone")
    """The command that serves the tasks."""
    batch_size: PositiveInt = 25
    """Replies generated at once in an evaluation."""
    micro_batch: PositiveInt = 1
    """Sequences in one backward pass. It must divide sft-batch and group-size."""
    save_steps: PositiveInt = 4
    """Training steps between checkpoints."""

    seed: int = 0
    train_tasks: PositiveInt = 400
    eval_tasks: PositiveInt = 100

    model: str = "HuggingFaceTB/SmolLM2-135M-Instruct"
    samples: PositiveInt = 1
    """Rollouts of each held-out task."""
    temperature: PositiveFloat = 0.8
    """For evaluations and for GRPO."""
    max_tokens: PositiveInt = 112
    """The length of one reply."""

    demonstrations: PositiveInt = 120
    """Training tasks whose solutions are played for fine-tuning. GRPO gets the rest."""
    sft_epochs: PositiveFloat = 1
    sft_batch: PositiveInt = 4
    sft_rate: PositiveFloat = 1e-4

    grpo_steps: PositiveInt = 20
    groups: PositiveInt = 1
    """Tasks in one GRPO step."""
    group_size: int = Field(8, ge=2)
    grpo_rate: PositiveFloat = 1e-5
