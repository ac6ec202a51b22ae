"""Changing one value of a JSON document and leaving every other byte alone."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fingerprint import files
from fingerprint.errors import UserError

Keys = Sequence[str | int]
END = -1  # as the last key: append to the list

_GAP = re.compile(r"[\s,:\ufeff]*")
_DECODER = json.JSONDecoder()


@dataclass(frozen=True)
class _Member:
    key: str | int
    start: int
    value: int
    end: int


def parse(text: str, file: Path) -> dict[str, Any]:
    """The object in a JSON file. An empty file counts as an empty object."""
    fix = "No files were changed. Fix that line and run the command again."
    try:
        data = json.loads((files.plain(text).strip() and files.plain(text)) or "{}")
    except json.JSONDecodeError as error:
        before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
        what, line = error.msg[:1].lower() + error.msg[1:], error.lineno
        if after.startswith(("//", "/*")):
            what = "comments are not allowed"
        elif before.endswith(",") and after.startswith(("}", "]")):
            what, line = "a trailing comma", before.count("\n") + 1
        raise UserError(f"not valid JSON ({what}).", fix=fix, file=file, line=line) from None
    except RecursionError:
        raise UserError("nested too deeply to read.", file=file) from None
    if not isinstance(data, dict):
        raise UserError("should hold a JSON object.", fix=fix, file=file, line=1)
    return data


def line_of(text: str, keys: Keys) -> int:
    return text.count("\n", 0, _descend(text, keys)[0]) + 1


def put(text: str, keys: Keys, value: Any) -> str:
    """Set a value, making the objects and lists on the way to it."""
    position, missing = _descend(text, keys)
    if not missing:
        end = _DECODER.raw_decode(text, position)[1]
        return text[:position] + _dump(value, text, _indent_at(text, position)) + text[end:]
    for key in reversed(missing[1:]):
        value = [value] if key == END else {key: value}
    name = "" if missing[0] == END else json.dumps(missing[0], ensure_ascii=False) + ": "
    members, close = _members(text, position)
    newline = files.newline_of(text)
    if not members:
        outer = _indent_at(text, position)
        inner = outer + _unit(text)
        added = f"{newline}{inner}{name}{_dump(value, text, inner)}{newline}{outer}"
        return text[: position + 1] + added + text[close:]
    last = members[-1]
    if "\n" in text[position : last.start]:
        indent = _indent_at(text, last.start)
        added = f",{newline}{indent}{name}{_dump(value, text, indent)}"
    else:
        added = f", {name}{json.dumps(value, ensure_ascii=False)}"
    return text[: last.end] + added + text[last.end :]


def delete(text: str, keys: Keys) -> str:
    """Remove a value that is there. It undoes `put` into anything that was not empty."""
    position, _ = _descend(text, keys[:-1])
    members, close = _members(text, position)
    number = max(n for n, member in enumerate(members) if member.key == keys[-1])
    if number:
        return text[: members[number - 1].end] + text[members[number].end :]
    if len(members) > 1:
        return text[: members[0].start] + text[members[1].start :]
    return text[: position + 1] + text[close:]


def _descend(text: str, keys: Keys) -> tuple[int, Keys]:
    """Where the deepest value along the keys starts, and the keys that are left."""
    position = _skip(text, 0)
    for depth, key in enumerate(keys):
        found = [member for member in _members(text, position)[0] if member.key == key]
        if not found:
            return position, keys[depth:]
        position = found[-1].value  # of two equal keys, parsers take the last
    return position, ()


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    """The members of the object or list that opens here, and where it closes."""
    members: list[_Member] = []
    position = _skip(text, opening + 1)
    while text[position] not in "]}":
        key, value = len(members), position
        if text[opening] == "{":
            key, after_key = _DECODER.raw_decode(text, position)
            value = _skip(text, after_key)
        members.append(_Member(key, position, value, _DECODER.raw_decode(text, value)[1]))
        position = _skip(text, members[-1].end)
    return members, position


def _skip(text: str, position: int) -> int:
    return match.end() if (match := _GAP.match(text, position)) else position


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _unit(text: str) -> str:
    return match[1] if (match := re.search(r'\n([ \t]+)"', text)) else "  "


def _dump(value: Any, text: str, indent: str) -> str:
    dumped = json.dumps(value, indent=_unit(text), ensure_ascii=False)
    return dumped.replace("\n", files.newline_of(text) + indent)
