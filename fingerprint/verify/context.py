"""What a model was sent, sorted by the route that it came by."""

import re
from dataclasses import dataclass
from pathlib import Path

from fingerprint.places import Places

QUESTION = "What do you know about me and this project?"
HOOK = "hook"

# How the client introduces an instruction file, and a hook's output, and what ends them.
_OPENING = re.compile(
    r"^Contents of (?P<file>.+?)(?: \([^()\n]*\))?:$"
    r"|^(?:<system-reminder>\s*)?(?P<event>[A-Z][A-Za-z]+)(?::\S+)?"
    r" hook (?:success|additional context): ?"
    r"|</system-reminder>|^# Environment\nYou have been invoked",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Part:
    via: str
    text: str

    @property
    def from_hook(self) -> bool:
        return self.via.startswith(HOOK)

    @property
    def was_cut(self) -> bool:
        """Past its limit, the client swaps a hook's output for a preview and a file's path."""
        return self.from_hook and "<persisted-output>" in self.text


def from_hook(event: str, text: str) -> Part:
    return Part(f"{HOOK} ({event})", text.strip())


def from_file(places: Places, path: str, text: str) -> Part:
    file = Path(path)
    for base, prefix in ((Path(places.worktree), ""), (Path.home(), "~/")):
        if file.is_relative_to(base) and not places.is_user:
            return Part(prefix + file.relative_to(base).as_posix(), text.strip())
    return Part(path, text.strip())


def parts_of(places: Places, texts: list[str]) -> list[Part]:
    """The instruction files and hook outputs in a request. The client's own prose is left out."""
    parts = []
    for text in texts:
        openings = list(_OPENING.finditer(text))
        for opening, following in zip(openings, [*openings[1:], None], strict=False):
            body = text[opening.end() : following.start() if following else None]
            if opening["file"]:
                parts.append(from_file(places, opening["file"], body))
            elif opening["event"]:
                parts.append(from_hook(opening["event"], body))
    return parts
