"""Reads the lines that name a file and say what happens to it."""

from __future__ import annotations

import re

from sandbox_service.patches.model import FileDiff
from sandbox_service.patches.refusals import PatchError
from whetstone.trees import EXECUTABLE, FILE, LINK, decode_path

NO_FILE = "/dev/null"

_MAX_HEADER_CHARACTERS = 40_000
_MODES = {"100644": FILE, "100664": FILE, "100755": EXECUTABLE, "120000": LINK}
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_ESCAPES = dict(zip(b"abfnrtv", b"\a\b\f\n\r\t\v", strict=True))
_TIMESTAMP = re.compile(r" \d{4}-\d\d-\d\d[ T]\d\d:\d\d[\d:. +Z-]{0,24}$")
_MODE_LINE = re.compile(r"(old|new|new file|deleted file) mode (\d+)")
_MOVE_LINE = re.compile(r"(rename|copy) (from|to) (.+)")
_INDEX_LINE = re.compile(r"index ([0-9a-f]+)\.\.[0-9a-f]+(?: (\d+))?")


def read_git_line(line: str) -> FileDiff:
    names = _bounded(line).removeprefix("diff --git ")
    if "  " not in names.rstrip(" "):  # A name that does end in a space does so on both sides.
        names = names.rstrip(" ")
    if match := re.fullmatch(rf'({_QUOTED}|[^"]+) ({_QUOTED})|({_QUOTED}) (.+)', names):
        old, new = (name for name in match.groups() if name)
    elif names.count(" ") == 1:
        old, new = names.split(" ")
    else:  # Names with spaces are equally long, or else rename lines follow.
        old, new = names[: len(names) // 2], names[len(names) // 2 + 1 :]
    return FileDiff(_unquoted(old), _unquoted(new), from_git=True)


def read_name_lines(diff: FileDiff, old_line: str, new_line: str) -> None:
    old, new = _name(old_line), _name(new_line)
    diff.has_name_lines = True
    diff.creates |= old == NO_FILE
    diff.deletes |= new == NO_FILE
    if old != NO_FILE:
        diff.old_name = old
    if new != NO_FILE:
        diff.new_name = new


def read_extended_line(diff: FileDiff, line: str) -> bool:
    """Takes in one of git's mode, rename, copy and index lines. False for any other line."""
    if match := _MODE_LINE.fullmatch(line.rstrip()):
        diff.creates |= match[1] == "new file"
        diff.deletes |= match[1] == "deleted file"
        if match[1].startswith("new"):
            diff.new_mode = _mode(match[2])
        else:
            diff.old_mode = _mode(match[2])
    elif match := _MOVE_LINE.fullmatch(line):
        diff.copies = match[1] == "copy"
        if match[2] == "from":
            diff.moved_from = _unquoted(_bounded(match[3]))
        else:
            diff.moved_to = _unquoted(_bounded(match[3]))
    elif match := _INDEX_LINE.fullmatch(line.rstrip()):
        diff.old_blob_id = match[1]
        if match[2]:
            diff.old_mode = _mode(match[2])
    return match is not None


def _mode(digits: str) -> int:
    if digits not in _MODES:
        raise PatchError(f"Mode {digits[:20]} is not supported. Use 100644, 100755 or 120000.")
    return _MODES[digits]


def _name(line: str) -> str:
    name, tab, _ = _bounded(line)[4:].lstrip(" ").partition("\t")
    return _unquoted(name if tab else _TIMESTAMP.sub("", name).rstrip(" \r"))


def _bounded(line: str) -> str:
    if len(line) > _MAX_HEADER_CHARACTERS:
        raise PatchError("A file header is too long to hold a usable path.")
    return line


def _unquoted(name: str) -> str:
    if not re.fullmatch(_QUOTED, name):
        return name
    return decode_path(re.sub(rb"\\([0-3][0-7]{2}|.)", _unescaped, name[1:-1].encode()))


def _unescaped(match: re.Match[bytes]) -> bytes:
    code = match[1]
    return bytes([int(code, 8) if len(code) == 3 else _ESCAPES.get(code[0], code[0])])
