"""A summary as text."""

from __future__ import annotations

from typing import Any


def render(summary: dict[str, Any]) -> str:
    passes = [f"pass@{k}" for k in summary["pass_at"]]
    rows = [["task", "scored", "score", *passes, "steps", "tokens in", "tokens out"]]
    rows += [_row(task["task_id"], task) for task in summary["tasks"]]
    rows.append(_row("all", summary))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
        for name, *cells in rows
    ]
    return "\n".join([*lines, "", *_verdict(summary)])


def _row(name: str, figures: dict[str, Any]) -> list[str]:
    def shown(value: float | None, form: str) -> str:
        return "-" if value is None else format(value, form)

    return [
        name,
        str(figures["scored"]),
        shown(figures["mean_score"], ".3f"),
        *(shown(chance, ".2f") for chance in figures["pass_at"].values()),
        shown(figures["steps"], ".1f"),
        shown(figures["prompt_tokens"], ",.0f"),
        shown(figures["completion_tokens"], ",.0f"),
    ]


def _verdict(summary: dict[str, Any]) -> list[str]:
    lines = []
    if summary["scored"]:
        low, high = summary["confidence_interval"]
        lines.append(f"Mean score {summary['mean_score']:.3f} (95% CI {low:.3f} to {high:.3f}).")
        if missing := summary["rollouts"] - summary["scored"]:
            least, most = summary["mean_bounds"]
            lines[-1] += f" With the {missing} unscored, it could be {least:.3f} to {most:.3f}."
        endings = ", ".join(f"{count} {name}" for name, count in sorted(summary["endings"].items()))
        lines.append(f"Endings: {endings}.")
    lines.append(
        f"Scored {summary['scored']} of {summary['rollouts']} rollouts."
        f" Rate limits: {summary['rate_limits']}."
        f" Endpoint failures: {summary['endpoint_failures']}."
    )
    for ending, count in summary["unscored"].items():
        lines.append(f"Not scored, {count} {ending}: {summary['errors'][ending]}")
    return lines
