"""The settings of a config file with their lines, in any of the usual notations.

Configs are also JavaScript, and JSON with comments, so they are scanned rather than parsed.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""//[^\n]*|/\*(?s:.*?)\*/|(?P<key>["']?[\w@/$.-]+["']?)\s*:(?!/)"""
    r"""|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[{}]"""
)
_VALUE = re.compile(r"\s*(\[[^\]]{0,200}|[^,}\n]*)")
_PAIR = re.compile(r"([ \t]*)(?:- )?[\"']?([\w@/.-]+)[\"']?[ \t]*[=:][ \t]*(.*)")
_SECTION = re.compile(r"\[(.*)\][ \t]*(?:[#;].*)?")


class Setting(NamedTuple):
    section: str  # the keys that it stands under, joined by dots
    key: str
    value: str  # as written, without quotes
    line: int


def read(text: str) -> list[Setting]:
    braced = re.match(r"\s*[{/]", text) or re.search(r"\bexport default\b|\bmodule\.exports", text)
    found = _braced(text) if braced else _by_line(text)
    return [s._replace(value=re.sub(r"[\"']|\s[#;].*", "", s.value).strip()) for s in found]


def _braced(text: str) -> Iterator[Setting]:
    under: list[str] = []
    key, line, counted = "", 1, 0
    for token in _TOKEN.finditer(text):
        if token["key"]:
            key = token["key"].strip("\"'")
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            value = _VALUE.match(text, token.end())
            yield Setting(".".join(filter(None, under)), key, value[1] if value else "", line)
        elif token[0] == "{":
            under.append(key)
            key = ""
        elif token[0] == "}":
            key = under.pop() if under else ""  # the next item of a list has the same key


def _by_line(text: str) -> Iterator[Setting]:
    """INI, TOML and YAML."""
    section = ""
    under: list[tuple[int, str]] = []
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if header := _SECTION.fullmatch(line.strip()):
            section, under = header[1], []
            yield Setting(section, "", "", number)
        elif pair := _PAIR.match(line):
            indent, key, value = len(pair[1]) + 2 * line.lstrip().startswith("- "), pair[2], pair[3]
            under = [(depth, name) for depth, name in under if depth < indent]
            path = ".".join(filter(None, [section, *(name for _, name in under)]))
            if not value:
                under.append((indent, key))
                value = " ".join(
                    re.findall(r"^\s*- (.*)", "\n".join(lines[number : number + 2]), re.M)
                )
            yield Setting(path, key, value, number)
