"""Which of the client's events a product registers, and whether a handler speaks to the model."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from fingerprint.audit.findings import HOOK_EVENTS
from fingerprint.audit.lines import Line, lines_of
from fingerprint.audit.shipped import Role
from fingerprint.audit.tree import Tree

_EVENT = "|".join(HOOK_EVENTS)
_NAMED = re.compile(rf"""(?:["'.]|^|[{{,] ?)({_EVENT})(?:\\?["']|:| ?[=|+]| //=?|\.push)""")
_KEY = re.compile(rf"""["']({_EVENT})["']\s*:""")
_SETTINGS = re.compile(r"settings(\.local)?\.json|settings ?(path|file)|hooks\.json")
_HANDLER = re.compile(r"\b(command|matcher)\b")
_REMOVAL = re.compile(
    r"\b(remov|delet|del |uninstall|legacy|obsolete|deprecat|stale|retired|old |clean|strip|pop\()"
)
_READS = re.compile(r"[=!]==? ?[\"']|\bcase |hook event name|\b(print|echo|log|console)\b")
_OPENS_BLOCK = re.compile(r"\b(def|function|func|fn) |\(\) ?\{$")
_SCRIPT = re.compile(r"[\w.-]+\.(?:py|[cm]?[jt]s|sh|rb|ps1)\b")
_PRINTS = re.compile(
    r"additional context|\b(print|printf|println|echo|cat|puts|console\.log|stdout)\b"
)
_DELEGATES = re.compile(r"\b(exec|python3?|node|bun|uvx?|npx|main\(|run\w*\()|^\"?\$")

# What a handler prints reaches the model only at these events.
_SPEAKING = ("SessionStart", "UserPromptSubmit")


@dataclass(frozen=True)
class Hook:
    event: str
    line: Line
    scripts: tuple[str, ...]  # the file names in its commands


def registered(lines: list[Line], role: Role) -> Iterator[Hook]:
    """The registrations in one file: a manifest, an installer, or settings to paste."""
    if role == "manifest" or not any(_HANDLER.search(line.words) for line in lines):
        return
    if role == "code" and not any(_SETTINGS.search(line.words) for line in lines):
        return
    for index, line in enumerate(lines):
        events = (_NAMED if role == "code" else _KEY).findall(line.text)
        if events and line.kind != "comment" and (role != "code" or _installs(lines, index)):
            scripts = tuple(_scripts(lines, index))
            yield from (Hook(event, line, scripts) for event in events)


def in_force(hooks: list[Hook]) -> dict[str, Hook]:
    """One registration for each event. The README counts only where nothing else does."""
    shipped = [hook for hook in hooks if hook.line.kind != "readme"]
    manifests = [hook for hook in shipped if hook.line.path.endswith(("hooks.json", "plugin.json"))]
    chosen: dict[str, Hook] = {}
    for hook in manifests or shipped or hooks:
        chosen.setdefault(hook.event, hook)
    return chosen


def speaking(hooks: Mapping[str, Hook], tree: Tree, roles: Mapping[str, Role]) -> list[Line]:
    """Where a handler's plain output becomes context."""
    found = []
    for hook in filter(None, map(hooks.get, _SPEAKING)):
        paths = [path for path in roles if path.rpartition("/")[2] in hook.scripts]
        code = [
            line
            for path in paths
            for line in lines_of(path, "code", tree.read(path))
            if line.kind == "code" and not re.search("stderr|>", line.words)
        ]
        if printing := [line for line in code if _PRINTS.search(line.words)]:
            found.append(printing[-1])
        elif not code or any(_DELEGATES.search(line.words) for line in code):
            found.append(hook.line)
    return found


def _installs(lines: list[Line], index: int) -> bool:
    """False where code names an event to remove it, to compare with it or to print it."""
    line = lines[index]
    if _READS.search(line.words) or _REMOVAL.search(line.words):
        return False
    before = lines[max(0, index - 40) : index][::-1]
    opener = next((other for other in before if _OPENS_BLOCK.search(other.words)), None)
    heading = next((other for other in before if not _NAMED.search(other.text)), None)
    return not any(other and _REMOVAL.search(other.words) for other in (opener, heading))


def _scripts(lines: list[Line], index: int) -> Iterator[str]:
    for offset, line in enumerate(lines[index : index + 40]):
        if offset and _NAMED.search(line.text):
            return
        yield from _SCRIPT.findall(line.text)
