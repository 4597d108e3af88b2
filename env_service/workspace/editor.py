"""`str_replace_editor`: the editor that many models are trained on, over our views and edits."""

from __future__ import annotations

import re

from env_service.kinds.base import Services
from env_service.workspace.editing import edit_files
from env_service.workspace.effect import Effect, RefusedError, within
from env_service.workspace.listing import list_directory
from env_service.workspace.text import is_binary, shown_path
from env_service.workspace.viewing import view_file
from service_base.workspace_rules import resolve_path
from whetstone import limits
from whetstone.trees import Tree
from whetstone.v1 import actions_pb2 as pb

_LISTED_LEVELS = 2
_NEXT_PAGE = "view with view_range=[{}, -1]"
# The first such word in a refusal is ours. Later ones may be quoted from the file.
_OUR_WORD = re.compile(r"^line_start|^line_end|(?<=: )old_text(?= )")
_THEIR_WORDS = {
    "line_start": "view_range's start",
    "line_end": "view_range's end",
    "old_text": "old_str",
}


async def use_editor(
    services: Services, files: Tree, request: pb.StrReplaceEditor, room: int
) -> Effect:
    try:
        if request.command == pb.EDITOR_COMMAND_VIEW:
            return await _view(files, request, room)
        return await edit_files(services, files, [_patch(files, request)])
    except RefusedError as error:
        reason = _OUR_WORD.sub(lambda word: _THEIR_WORDS[word[0]], str(error), count=1)
        raise RefusedError(reason) from None


async def _view(files: Tree, request: pb.StrReplaceEditor, room: int) -> Effect:
    entry = files.get(resolve_path(files, request.path))
    if entry and isinstance(entry.node, Tree):
        listing = pb.ListDirectory(path=request.path, recursive=True, max_depth=_LISTED_LEVELS)
        return list_directory(files, listing, room)
    _existing(files, request.path)
    if len(request.view_range) not in (0, 2):
        raise RefusedError("view_range must be two numbers, such as [10, 40] or [10, -1].")
    first, last = request.view_range or (1, -1)
    page = pb.ViewFile(path=request.path, line_start=first, line_end=None if last == -1 else last)
    return await view_file(files, page, room, next_page=_NEXT_PAGE)


def _patch(files: Tree, request: pb.StrReplaceEditor) -> pb.Patch:
    if request.command == pb.EDITOR_COMMAND_CREATE:
        if not request.HasField("file_text"):
            raise RefusedError("create needs file_text.")
        return pb.Patch(path=request.path, new_content=request.file_text)
    data = _existing(files, request.path)
    if request.command == pb.EDITOR_COMMAND_INSERT:
        return pb.Patch(path=request.path, new_content=_inserted(data, request))
    if not request.old_str:
        raise RefusedError("str_replace needs old_str: text that occurs exactly once in the file.")
    return pb.Patch(path=request.path, old_text=request.old_str, new_text=request.new_str)


def _existing(files: Tree, given: str) -> bytes:
    path = resolve_path(files, given)
    if (data := files.read(path)) is None:
        problem = "is a directory" if files.get(path) else "does not exist"
        raise RefusedError(f"{shown_path(path or '.')} {problem}. View a directory to list it.")
    return data


def _inserted(data: bytes, request: pb.StrReplaceEditor) -> str:
    """The file with whole lines added, which end as its first line does."""
    if not (added := request.insert_text or request.new_str) or not request.HasField("insert_line"):
        raise RefusedError("insert needs insert_line and insert_text.")
    if len(data) > limits.ACTION_BYTES or is_binary(data):
        raise RefusedError("The file is binary or too large for insert. Use run_shell.")
    try:
        whole = data.decode()
    except UnicodeDecodeError:
        raise RefusedError("The file is not UTF-8. Use run_shell.") from None
    text = whole.removeprefix("\ufeff")
    ending = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    lines = text.count("\n") + (text[-1:] not in ("", "\n"))
    after = within("insert_line", request.insert_line, 0, lines)
    parts = text.split("\n", after)
    rest = parts[after] if after < len(parts) else ""
    head = whole[: len(whole) - len(rest)] + ending * (after == len(parts))
    added = added.replace("\r\n", "\n").removesuffix("\n").replace("\n", ending)
    return head + added + ending + rest
