"""One folder, read once, into findings."""

import threading
from collections.abc import Iterable
from pathlib import Path

from fingerprint.audit import cues, decay, hooks
from fingerprint.audit.findings import FIELDS, SIGNALS, Evidence, Repo
from fingerprint.audit.lines import Line, lines_of
from fingerprint.audit.shipped import shipped
from fingerprint.audit.tree import MAX_FILE_BYTES, Tree

_CITED = 3
# These may rest on the evidence for their premises: a vector store is there to be searched.
_BY_IMPLICATION = (
    "injection:hook",
    "save:explicit",
    "save:automatic",
    "retrieval:semantic",
    "database",
)


def read(source: str, folder: Path, stop: threading.Event | None = None) -> Repo:
    tree = Tree(folder)
    roles = shipped(tree)
    tally = cues.Tally()
    registrations: list[hooks.Hook] = []
    settings: list[decay.Setting] = []
    for path, role in roles.items():
        if stop and stop.is_set():
            raise KeyboardInterrupt
        lines = lines_of(path, role, tree.read(path))
        tally.add(lines)
        registrations += hooks.registered(lines, role)
        settings += decay.settings(lines)

    events = hooks.in_force(registrations, tree, roles)
    found = {f"hook_events:{event}": [hook.line] for event, hook in events.items()}
    if speaking := hooks.speaking(events, tree, roles):
        found["hook speaks"] = speaking
    for kind in FIELDS["decay"]:
        if numbers := decay.chosen(settings, kind):
            found[f"{kind} setting"] = [setting.line for setting in numbers]
    _conclude(tally, found)

    is_memory_system = "memory system" in found
    evidence = {s: _best(found[s]) for s in SIGNALS if s in found and is_memory_system}
    kinds = [kind for kind in FIELDS["decay"] if f"decay:{kind}" in evidence]
    return Repo(
        source,
        tree.commit,
        is_memory_system,
        complexity=_complexity(found),
        evidence=evidence,
        decay_rules={kind: decay.rule(kind, settings, found[f"decay:{kind}"]) for kind in kinds},
        decay_numbers=decay.spec_numbers(settings, kinds),
        notes=tuple(
            f"{path} was not read: it is over {MAX_FILE_BYTES:,} bytes."
            for path in sorted(tree.too_large)[:_CITED]
        ),
    )


def _conclude(tally: cues.Tally, found: dict[str, list[Line]]) -> None:
    """Add each signal that its cues and the earlier findings make likely enough."""
    for signal, given in cues.rulebook().given.items():
        if tally.score(signal, found) < cues.ENOUGH:
            continue
        premises = [name for name in given if name in found and given[name] > 0]
        direct = [line for name in premises if ":" not in name for line in found[name]]
        lines = direct + tally.support(signal)
        if not lines and signal in _BY_IMPLICATION:
            lines = [found[name][0] for name in premises]
        if lines:
            found[signal] = lines


def _best(lines: Iterable[Line]) -> tuple[Evidence, ...]:
    """A few lines of code, or else of claims."""
    places = list(dict.fromkeys(line.evidence for line in lines))
    return tuple(([place for place in places if place.basis == "code"] or places)[:_CITED])


def _complexity(found: dict[str, list[Line]]) -> str:
    if found.keys() & {"storage:vector", "storage:server", "daemon"}:
        return "high"
    runs = any(name.startswith("hook_events:") for name in found)
    return "medium" if runs or found.keys() & {"storage:sqlite", "injection:mcp"} else "low"
