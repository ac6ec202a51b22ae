"""The numbers behind a decay rule, read from a product's constants and defaults."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from fingerprint.audit.lines import Line, words

_SETTING = re.compile(
    r"""([A-Za-z][A-Za-z0-9_]{2,48})["']?\s*"""
    r"""(?::\s*[A-Za-z]\w*(?: \| None)?\s*=|:=|:-|[:=,]|\?\?|\|\|)"""
    r"""\s*(?:Field\(default=)?["']?(\d[\d_]{0,11}(?:\.\d{1,4})?)["']?\s*(?:[,;)}]|#|//|$)"""
)
_ELSEWHERE = re.compile(
    r"\b(log|cache|backup|token|auth|oauth|lock|timeout|retry|telemetry|metric|temp|tmp|marker"
    r"|queue|outbox|ms|seconds?|secs?|batch|preview|display|results?|search|query|debug|audit"
    r"|pid|http|rate limit|heartbeat|staging|job)s?\b"
)
_STORED = r"(memor(y|ies)|lessons?|entries|facts|notes|observations|learnings|retained|items)"
_KINDS = {
    "promotion": r"\b(promot|graduat)\w* .*(threshold|count|min|uses|after|at)|min .*\bpromot",
    "usage": r"\b(unused|idle|inactiv\w+|dormant|demot\w+|unaccessed|uncited)\b.*"
    r"(days|sessions|threshold|loads|after)|(sessions|days) (unused|idle|without)",
    "consolidation": r"\b(consolidat|merge|cluster)\w* .*(threshold|min|size|count|at|after)"
    r"|min cluster",
    "time": r"half ?life|decay (factor|rate|lambda)|\b(decay|archive|expir\w+|retention|ttl|stale"
    r"|prune|max age|forget)\b.*\b(days|months|weeks)\b",
    "size": rf"\bmax (\w+ )?{_STORED}$|\b{_STORED} (cap|limit|max (lines|kb|bytes))$"
    rf"|\bmax {_STORED} (lines|kb|bytes|count)$",
}
_LEAD = {
    "time": "fades with age",
    "usage": "fades unless used",
    "size": "capped in size",
    "consolidation": "merged or summarised",
    "promotion": "promoted when proven",
}
# Only a setting that means the same as one of the spec's keys is offered in its place.
_SPEC_KEYS = {
    "dormant_after": r"(dormant|stale|idle|inactiv\w+|unused|decay)\b.*\bsessions$",
    "prune_after": r"(prune|archive|expir\w+|forget)\b.*\bsessions$",
    "dormant_after_days": r"(dormant|stale|idle|inactiv\w+|unused)\b.*\bdays$",
    "prune_after_days": r"(prune|archive|expir\w+|forget|ttl|retention|max age)\b.*\bdays$",
    "merge_at": r"min cluster size|(merge|consolidat\w+) (at|min (count|size|memories))",
    "max_kb": r"\bmax\b.*\bkb$",
}


@dataclass(frozen=True)
class Setting:
    kind: str
    name: str
    value: str
    line: Line


def settings(lines: list[Line]) -> Iterator[Setting]:
    for line in lines:
        if line.kind not in ("code", "config"):
            continue
        for name, value in _SETTING.findall(line.text) if re.search(r"\d", line.text) else ():
            said = words(name)
            kind = next((kind for kind, shape in _KINDS.items() if re.search(shape, said)), None)
            number = value.replace("_", "")
            if kind and float(number) and not _ELSEWHERE.search(f"{said} {words(line.path)}"):
                yield Setting(kind, name, number, line)


def chosen(found: list[Setting], kind: str) -> list[Setting]:
    """At most two settings of a kind. A name that is set again later keeps its first value."""
    first: dict[str, Setting] = {}
    for setting in found:
        if setting.kind == kind:
            first.setdefault(words(setting.name).removeprefix("default "), setting)
    return list(first.values())[:2]


def rules(found: list[Setting], kinds: Collection[str]) -> dict[str, str]:
    """A few words for each kind of decay, with its settings under the code's own names."""
    stated = {}
    for kind in kinds:
        numbers = ", ".join(f"{each.name} = {each.value}" for each in chosen(found, kind))
        stated[kind] = f"{_LEAD[kind]} ({numbers})" if numbers else _LEAD[kind]
    return stated


def spec_numbers(found: list[Setting], kinds: Collection[str]) -> dict[str, int]:
    numbers: dict[str, int] = {}
    for setting in (setting for kind in kinds for setting in chosen(found, kind)):
        for key, shape in _SPEC_KEYS.items():
            if setting.value.isdigit() and re.search(shape, words(setting.name)):
                numbers.setdefault(key, int(setting.value))
                break
    return numbers
