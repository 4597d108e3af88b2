"""The three held-out scores and GRPO's rewards, as a table and a plot."""

from __future__ import annotations

import json
import math
from itertools import pairwise
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from matplotlib.figure import Figure

_POINTS = {"before": "Before", "after-sft": "After fine-tuning", "after-grpo": "After GRPO"}


def report(out: Path, folder: Path) -> None:
    summaries = {
        label: json.loads((out / stage / "summary.json").read_text())
        for stage, label in _POINTS.items()
    }
    steps = [step for step in json.loads((out / "grpo/log.json").read_text()) if "reward" in step]
    pairs = pairwise(summaries.values())
    changes = ["", *(_change(earlier, later) for earlier, later in pairs)]
    lines = ["| Model | Held-out score | 95% CI | Change, task by task |", "|---|---|---|---|"]
    for (label, summary), change in zip(summaries.items(), changes, strict=True):
        low, high = summary["confidence_interval"]
        lines.append(
            f"| {label} | {summary['mean_score']:.3f} | {low:.3f} to {high:.3f} | {change} |"
        )
    mixed = 1 - fmean(step["frac_reward_zero_std"] for step in steps)
    lines += ["", f"GRPO took {len(steps)} steps, and {mixed:.0%} of its groups had mixed rewards."]
    (folder / "report.md").write_text("\n".join(lines) + "\n")
    _plot(summaries, steps).savefig(folder / "curve.png", dpi=150)


def _change(earlier: dict[str, Any], later: dict[str, Any]) -> str:
    """With the normal 95% interval of the paired differences."""
    pairs = zip(earlier["tasks"], later["tasks"], strict=True)
    gains = [after["mean_score"] - before["mean_score"] for before, after in pairs]
    margin = 1.96 * stdev(gains) / math.sqrt(len(gains)) if len(gains) > 1 else math.inf
    verdict = "" if abs(fmean(gains)) > margin else ", which is flat"
    return f"{fmean(gains):+.3f} ± {margin:.3f}{verdict}"


def _plot(summaries: dict[str, Any], steps: list[dict[str, float]]) -> Figure:
    figure = Figure(figsize=(9, 3.5), layout="constrained")
    held_out, training = figure.subplots(1, 2, sharey=True)
    held_out.plot(list(summaries), [summary["mean_score"] for summary in summaries.values()], "o-")
    intervals = (summary["confidence_interval"] for summary in summaries.values())
    held_out.vlines(list(summaries), *zip(*intervals, strict=True))
    held_out.set(title="Held-out score, with 95% intervals", ylim=(-0.03, 1.03), xmargin=0.2)
    training.plot([step["step"] for step in steps], [step["reward"] for step in steps], ".-")
    training.set(title="Mean reward on training tasks", xlabel="GRPO step")
    return figure
