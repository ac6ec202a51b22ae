"""Changing a TOML list without losing the comments that stand between its items."""

import re
from collections.abc import Callable
from typing import Any

import tomlkit
from tomlkit.items import Array

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?\'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|\n", re.DOTALL)
_END = None  # stands for the closing bracket, which may have comments above it too


def carried_over(old: Any, new: Any, generated: Callable[[str], bool]) -> Any:
    """`new` with the comments of `old`. Those of a dropped item stay, unless `generated`."""
    if not (isinstance(old, Array) and isinstance(new, Array)):
        return new
    before, after = _blocks(old), _blocks(new)
    if not _own_comments(old.as_string(), generated):
        return new
    lines = [line for item in new for line in before.get(item, after[item])]
    dropped = [line for item in before if item not in new for line in before[item]]
    lines += _own_comments("\n".join(dropped), generated)
    return tomlkit.array("[\n" + "".join(f"    {line}\n" for line in lines) + "]")


def _own_comments(text: str, generated: Callable[[str], bool]) -> list[str]:
    return [token for token in _TOKEN.findall(text) if token[0] == "#" and not generated(token)]


def _blocks(array: Array) -> dict[str | None, list[str]]:
    """Each item's own line, after the comment lines above it."""
    blocks: dict[str | None, list[str]] = {}
    above: list[str] = []
    beside = None
    for token in _TOKEN.findall(array.as_string()):
        if token == "\n":
            beside = None
        elif not token.startswith("#"):
            beside = blocks[str(tomlkit.value(token))] = [*above, f"{token},"]
            above = []
        elif beside:
            beside[-1] += f" {token}"
        else:
            above.append(token)
    return blocks | {_END: above}
