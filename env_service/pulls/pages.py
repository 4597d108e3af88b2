"""Lays a pull request out as text, in as many parts as the episode's limit on text calls for."""

from __future__ import annotations

from dataclasses import dataclass

from env_service.pulls.diffs import Pull, Row, read_pull
from whetstone.tasks import Task

# Kept free for the message above a part and the note beneath it.
MARGIN_CHARS = 180


@dataclass(frozen=True)
class Pages:
    pull: Pull
    parts: list[list[Row]]

    def text(self, part: int) -> str:
        rows = self.parts[part]
        lines = [row.text for row in rows]
        if part and rows[0].file:
            lines.insert(0, f"File {rows[0].file[-40:]}, continued")
        if len(self.parts) > 1:
            lines.append(f"[Part {part + 1} of {len(self.parts)}. add_comment shows the next.]")
        return "\n".join(lines)

    def file_index(self, part: int) -> int:
        """The first file that a part shows."""
        file = next((row.file for row in self.parts[part] if row.file), None)
        return self.pull.filenames.index(file) if file else 0

    def turned(self, part: int, file: str, line: int) -> int:
        """The part nearest to a place or, if that is already open or none is named, the next."""
        places = [
            (abs((row.line or 0) - line), number)
            for number, rows in enumerate(self.parts)
            for row in rows
            if (file or line) and row.file and file in ("", row.file)
        ]
        wanted = min(places)[1] if places else part
        return wanted if wanted != part else (part + 1) % len(self.parts)


def lay_out(task: Task, index: int, max_text_chars: int) -> Pages:
    pull = read_pull(task, index)
    cover = pull.message
    head = [
        *([task.scenario.description, ""] if index == 0 else []),
        f"Pull request {index + 1} of {len(task.scenario.pull_requests)}:"
        f" {cover.pr_id}, {cover.title}",
        f"By {cover.author or 'an unnamed author'}, into {cover.base_branch}.",
        cover.description,
    ]
    room = max(max_text_chars - MARGIN_CHARS, 1)
    parts: list[list[Row]] = [[]]
    used = 0
    for row in (*map(Row, head), *pull.rows):
        for start in range(0, len(row.text) or 1, room):
            text = row.text[start : start + room]
            if used and used + len(text) > room:
                parts.append([])
                used = 0
            parts[-1].append(Row(text, row.file, row.line))
            used += len(text) + 1
    return Pages(pull, parts)
