"""Weighing the lines of a product against the cues in `cues.toml`."""

import functools
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fingerprint.audit.lines import Line, words

ENOUGH = 4
# A large product says nearly everything once, so each this many lines call for one more mention.
_LINES_PER_MENTION = 30_000
_OFTEN = 4  # this many times the mentions needed adds one to a score
_NEARBY = 6
_PITCH_LINES = 25
_KEPT = 40

_WORD = re.compile(r"[a-z][a-z0-9]+")
_OPENING = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)|[^|]*")
_LITERAL = re.compile(r"[a-z0-9]+(?![?*])")
_MERE_MENTION = re.compile(r"^(import|from|export \{|use) |^[\w ]+,$|\b(print|echo|log\w*)\b")
_ON_TOPIC = re.compile(
    r"(mem|recall|remember|stor|search|retriev|decay|session|db)[^/]*(/skill.md)?$"
)
_DENIAL = re.compile(
    r"(\b(no|not|non|never|without|zero|nor|instead of|rather than|unlike|vs|prevent\w*|avoid\w*)\b"
    r"|n't|❌)[^.;:|—]{0,45}$"
)


@dataclass(frozen=True, eq=False)
class Cue:
    signal: str
    weight: int
    kinds: frozenset[str]
    says: re.Pattern[str]
    near: re.Pattern[str] | None
    unless: re.Pattern[str] | None
    path: re.Pattern[str] | None
    once: bool

    def matches(self, lines: list[Line], index: int, path: str) -> bool:
        line = lines[index]
        if self.path and not self.path.search(path):
            return False
        found = self.says.search(line.words)
        if not found or (self.unless and self.unless.search(f"{path} {line.words}")):
            return False
        deniable = line.kind != "code" and "pitch" not in self.kinds
        if deniable and _DENIAL.search(line.words, 0, found.start()):
            return False
        around = lines[max(0, index - _NEARBY) : index + _NEARBY + 1]
        return not self.near or bool(
            self.near.search(" ".join([path, *(other.words for other in around)]))
        )


@dataclass
class Rulebook:
    cues: dict[str, list[Cue]] = field(default_factory=dict)
    given: dict[str, dict[str, int]] = field(default_factory=dict)
    by_opening: dict[str, list[Cue]] = field(default_factory=dict)


@functools.cache
def rulebook() -> Rulebook:
    table = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
    terms = table.pop("terms")

    def expand(pattern: str) -> str:
        return re.sub(r"<([A-Z]+)>", lambda name: f"({terms[name[1]]})", pattern)

    def optional(entry: dict[str, Any], key: str) -> re.Pattern[str] | None:
        return re.compile(expand(entry[key])) if key in entry else None

    book = Rulebook()
    for signal, rule in table.items():
        book.given[signal] = rule.get("given", {})
        book.cues[signal] = []
        for entry in rule.get("cue", []):
            phrases = [expand(phrase) for phrase in entry["says"]]
            cue = Cue(
                signal,
                entry["weight"],
                frozenset(entry["in"].split()),
                re.compile(rf"\b(?:{'|'.join(phrases)})"),
                near=optional(entry, "near"),
                unless=optional(entry, "unless"),
                path=optional(entry, "path"),
                once=entry.get("once", False),
            )
            book.cues[signal].append(cue)
            for opening in {opening for phrase in phrases for opening in _openings(phrase)}:
                book.by_opening.setdefault(opening, []).append(cue)
    return book


def _openings(phrase: str) -> list[str]:
    """The letters that a match must begin with. Indexing by them spares nearly every search."""
    group = _OPENING.match(phrase)
    assert group
    choices = re.sub(r"\([^()]*\)", " ", group[1]).split("|") if group[1] else [phrase]
    literals = [_LITERAL.match(choice) for choice in choices]
    if not all(literals):
        raise ValueError(f"a phrase must open with plain words: {phrase}")
    return [literal[0] for literal in literals if literal]


@functools.lru_cache(maxsize=100_000)
def _opened_by(word: str, kind: str) -> tuple[Cue, ...]:
    index = rulebook().by_opening
    prefixes = (word[:end] for end in range(2, min(len(word), 24) + 1))
    return tuple(cue for prefix in prefixes for cue in index.get(prefix, ()) if kind in cue.kinds)


class Tally:
    """The lines that have matched each cue so far."""

    def __init__(self) -> None:
        self.hits: dict[Cue, list[Line]] = defaultdict(list)
        self.size = 0

    def add(self, lines: list[Line]) -> None:
        path = words(lines[0].path) if lines else ""
        self.size += len(lines)
        for index, line in enumerate(lines):
            said = _WORD.findall(line.words)
            kinds = (line.kind, "pitch") if _is_pitch(line, index) else (line.kind,)
            opened = {cue for kind in kinds for word in said for cue in _opened_by(word, kind)}
            for cue in opened:
                if len(self.hits[cue]) < _KEPT and cue.matches(lines, index, path):
                    self.hits[cue].append(line)

    def met(self, signal: str) -> list[Cue]:
        """The cues for a signal that were mentioned often enough, strongest first."""
        cues = [cue for cue in rulebook().cues[signal] if len(self.hits[cue]) >= self._needed(cue)]
        return sorted(cues, key=lambda cue: -cue.weight)

    def score(self, signal: str, known: Iterable[str]) -> int:
        given = rulebook().given[signal]
        met = self.met(signal)
        often = any(
            len(self.hits[cue]) >= _OFTEN * self._needed(cue) for cue in met if cue.weight > 1
        )
        premises = sum(given.get(name, 0) for name in ("always", *known))
        return sum(cue.weight for cue in met) + often + premises

    def _needed(self, cue: Cue) -> int:
        if cue.once or cue.kinds == {"readme"}:
            return 1
        return min(1 + self.size // _LINES_PER_MENTION, _OFTEN)

    def support(self, signal: str) -> list[Line]:
        """The best line or two for each cue that speaks for a signal."""
        return [
            line for cue in self.met(signal) for line in sorted(self.hits[cue], key=_weakness)[:2]
        ]


def _is_pitch(line: Line, index: int) -> bool:
    if line.kind == "readme":
        return index < _PITCH_LINES and line.path.lower().startswith("readme")
    return line.kind in ("config", "manifest") and "description" in line.words[:14]


def _weakness(line: Line) -> tuple[bool, bool, bool]:
    return (
        line.kind == "comment",
        bool(_MERE_MENTION.search(line.words)),
        not _ON_TOPIC.search(words(line.path)),
    )
