"""Turns the command's SOURCE arguments into a list of sources, each with its split."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from packaging.utils import canonicalize_name

from task_builder.projects.releases import Manifest, Source, bundled_releases
from whetstone.errors import InvalidRequestError
from whetstone.tasks.documents import parse_document

BUNDLED = "bundled"
_EVAL_ONE_IN = 8


def chosen_sources(arguments: Sequence[str]) -> list[Source]:
    sources = [source for argument in arguments for source in _named_by(argument.strip())]
    name, uses = Counter(source.name.lower() for source in sources).most_common(1)[0]
    if uses > 1:
        raise InvalidRequestError(f"two sources are named {name}. Name them apart in a manifest.")
    return _with_splits(sorted(sources, key=lambda source: source.name))


def _named_by(argument: str) -> list[Source]:
    path, bundled = Path(argument).expanduser(), bundled_releases()
    if argument.lower() == BUNDLED:
        return list(bundled.values())
    if argument and path.is_dir():
        name = re.sub(r"[^\w.-]+", "-", path.resolve().name, flags=re.ASCII).strip("_.-")
        return [Source(name=name[:100] or "project", path=str(path.resolve()))]
    if path.is_file() and path.suffix.lower() in (".yaml", ".yml"):
        return _in_manifest(path)
    if pin := re.fullmatch(r"([A-Za-z0-9][\w.-]{0,99})\s*(?:==\s*(\w[\w.!+-]*))?", argument, re.A):
        known = bundled.get(canonicalize_name(pin[1]))
        if known and pin[2] in (None, known.version):
            return [known.model_copy(update={"split": ""})]
        if pin[2]:
            return [Source(name=canonicalize_name(pin[1]), version=pin[2])]
    raise InvalidRequestError(
        f"{argument!r} is not a source. Give a project's folder, NAME==VERSION, a manifest"
        f" (.yaml), `{BUNDLED}`, or one of its libraries: {', '.join(bundled)}."
    )


def _in_manifest(file: Path) -> list[Source]:
    def placed(source: Source) -> Source:
        folders = {key: getattr(source, key) for key in ("path", "history")}
        found = {key: str(file.parent / Path(f).expanduser()) for key, f in folders.items() if f}
        return source.model_copy(update=found)

    return [*map(placed, parse_document(Manifest, file.read_bytes(), str(file)).sources)]


def _with_splits(sources: list[Source]) -> list[Source]:
    """Each source lies wholly in one, so a lone source has nothing to hold out."""
    drawn = sorted(sources, key=lambda source: hashlib.sha256(source.name.encode()).digest())
    undecided = [source.name for source in drawn if not source.split]
    has_eval = any(source.split == "eval" for source in sources)
    wanted = 0 if has_eval or len(sources) == 1 else max(1, len(sources) // _EVAL_ONE_IN)
    held_out = undecided[:wanted]
    return [
        source.model_copy(
            update={"split": source.split or ("eval" if source.name in held_out else "train")}
        )
        for source in sources
    ]
