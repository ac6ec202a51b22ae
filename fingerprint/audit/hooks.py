"""Which of the client's events a product registers, and whether a handler speaks to the model."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile

from fingerprint.audit.findings import HOOK_EVENTS
from fingerprint.audit.lines import Line, lines_of
from fingerprint.audit.shipped import Role
from fingerprint.audit.tree import Tree

_EVENT = "|".join(HOOK_EVENTS)
_NAMED = re.compile(rf"""(?:["'.]|^|[{{,] ?)({_EVENT})(?:\\?["']|:| ?[=|+]| //=?|\.push)""")
_KEY = re.compile(rf"""["']({_EVENT})["']\s*:""")
_MENTIONED = re.compile(rf"\b({_EVENT})\b")
_SETTINGS = re.compile(r"settings(\.local)?\.json|settings ?(path|file)|hooks\.json")
_HANDLER = re.compile(r"\b(command|matcher)\b")
_SPELT_OUT = re.compile(r"type\W{2,5}command")
_REMOVAL = re.compile(
    r"\b(remov|delet|del |uninstall|legacy|obsolete|deprecat|stale|retired|old |clean|strip|pop\()"
)
_READS = re.compile(r"[=!]==? ?[\"']|\bcase |hook event name|\b(print|echo|log|console)\b")
_OPENS_BLOCK = re.compile(r"\b(def|function|func|fn) |\(\) ?\{$")
_SCRIPT = re.compile(r"[\w.-]+\.(?:py|[cm]?[jt]s|sh|rb|ps1)\b")
_COMMAND = re.compile(r"""command["']?\s*:""")
_SILENCED = re.compile(r"""--background|--detach|[ &]> ?/dev/null| &["']""")
_PRINTS = re.compile(
    r"additional context|\b(print|printf|println|echo|cat|puts|console\.log|stdout)\b"
)
_DIVERTED = re.compile(r"stderr|>&2|>>? ?[\"$/]|^#!")
_DELEGATES = re.compile(
    r"^(exec|python3?|node|bun|uvx?|npx|\"?\$)|\bimport\b.*\b(main|run|hook)"
    r"|\b(cli|main|hooks?) import|subprocess\.(run|call)|\binherit\b"
)
_FOLLOWED = 8

# What a handler prints reaches the model only at these events.
_SPEAKING = ("SessionStart", "UserPromptSubmit")


@dataclass(frozen=True)
class Hook:
    event: str
    line: Line
    scripts: tuple[str, ...]  # the file names in its commands
    silenced: bool = False  # sent to the background, or its output thrown away
    certain: bool = False  # in a plugin's manifest, or in an installer that spells out the handler


def registered(lines: list[Line], role: Role) -> Iterator[Hook]:
    """The registrations in one file: a manifest, an installer, or settings to paste."""
    if role == "manifest" or not any(_HANDLER.search(line.words) for line in lines):
        return
    if role == "code" and not any(_SETTINGS.search(line.words) for line in lines):
        return
    for index, line in enumerate(lines):
        events = (_NAMED if role == "code" else _KEY).findall(line.text)
        if not events or line.kind == "comment":
            continue
        if role == "code":
            if _READS.search(line.words) or _REMOVAL.search(line.words):
                continue
            certain = any(_SPELT_OUT.search(other.words) for other in lines[index : index + 8])
            if not certain and _under_removal(lines, index):
                continue
        else:
            certain = line.path.endswith(("hooks.json", "plugin.json"))
        entry = [other.text for other in _entry(lines, index)]
        scripts = tuple(_SCRIPT.findall(" ".join(entry)))
        commands = [text for text in entry if _COMMAND.search(text)]
        silenced = bool(commands) and all(map(_SILENCED.search, commands))
        yield from (Hook(event, line, scripts, silenced, certain) for event in events)


def in_force(hooks: list[Hook], tree: Tree, roles: Mapping[str, Role]) -> dict[str, Hook]:
    """One registration for each event, from the most reliable kind of file that has any."""
    hooks = hooks or _own_use(tree, roles) or _described(tree, roles)
    shipped = [hook for hook in hooks if hook.line.kind not in ("readme", "prompt")]
    if any(hook.certain and hook.line.kind == "config" for hook in shipped):
        shipped = [hook for hook in shipped if hook.certain]
    chosen: dict[str, Hook] = {}
    for hook in sorted(shipped or hooks, key=lambda hook: hook.line.kind == "code"):
        chosen.setdefault(hook.event, hook)
    return chosen


def _own_use(tree: Tree, roles: Mapping[str, Role]) -> list[Hook]:
    """The hooks in the repository's own settings that run the product's handlers."""
    path = ".claude/settings.json"
    handlers = {name.rpartition("/")[2] for name in roles if re.search(r"(^|/)hooks/", name)}
    lines = lines_of(path, "config", tree.read(path)) if path in tree.paths else []
    return [hook for hook in registered(lines, "config") if handlers.intersection(hook.scripts)]


def _described(tree: Tree, roles: Mapping[str, Role]) -> list[Hook]:
    """The events that the README names, where a shipped handler is named after them too."""
    handlers = {
        re.sub(r"[-_]", "", path.lower()): path.rpartition("/")[2]
        for path, role in roles.items()
        if role == "code" and "hook" in path
    }
    found: dict[str, Hook] = {}
    for path in (path for path, role in roles.items() if role == "readme" and handlers):
        for line in lines_of(path, "readme", tree.read(path)):
            for event in set(_MENTIONED.findall(line.text)) - found.keys():
                named = [name for key, name in handlers.items() if event.lower() in key]
                if named and event != "Setup":
                    found[event] = Hook(event, line, tuple(named))
    return list(found.values())


def speaking(hooks: Mapping[str, Hook], tree: Tree, roles: Mapping[str, Role]) -> list[Line]:
    """Where a handler's plain output becomes context."""
    found = []
    for hook in filter(None, map(hooks.get, _SPEAKING)):
        if hook.silenced:
            continue
        paths = [path for path in roles if path.rpartition("/")[2] in hook.scripts][:_FOLLOWED]
        code = [
            line
            for path in paths
            for line in lines_of(path, "code", tree.read(path))
            if line.kind == "code" and not _DIVERTED.search(line.words)
        ]
        if printing := [line for line in code if _PRINTS.search(line.words)]:
            found.append(printing[-1])
        elif not code or any(_DELEGATES.search(line.words) for line in code):
            found.append(hook.line)  # it runs a program whose output cannot be followed
    return found


def _under_removal(lines: list[Line], index: int) -> bool:
    """Whether the function or the list around this line is about taking hooks out."""
    before = lines[max(0, index - 40) : index][::-1]
    opener = next((other for other in before if _OPENS_BLOCK.search(other.words)), None)
    heading = next((other for other in before if not _NAMED.search(other.text)), None)
    return any(other and _REMOVAL.search(other.words) for other in (opener, heading))


def _entry(lines: list[Line], index: int) -> list[Line]:
    """An event's line, and those up to the next event's."""
    following = lines[index + 1 : index + 40]
    return [lines[index], *takewhile(lambda line: not _NAMED.search(line.text), following)]
