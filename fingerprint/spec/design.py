"""From answers and an audit to a spec, and to the text of its files."""

import math
import re
from typing import Any

import tomli_w
import tomlkit

from fingerprint import files, rendering, tomlfile
from fingerprint.spec import catalogue, page
from fingerprint.spec.answers import PERSONAL, Answers
from fingerprint.spec.choose import choose
from fingerprint.spec.model import NUMBER_TABLES, Audit, Personal, Spec, set_values

_HEADROOM = 1.25


def design(answers: Answers, audit: Audit, earlier: Spec | None, store_bytes: int = 0) -> Spec:
    """The smallest spec for the answers. Numbers and the store's place carry over."""
    choice = choose(answers, catalogue.load(), lambda s: len(audit.seen.get(s.name, ())))
    base = earlier or Spec()
    compaction = base.compaction
    if earlier is None and store_bytes * _HEADROOM > compaction.max_kb * 1000:
        roomy = math.ceil(store_bytes * _HEADROOM / 10_000) * 10
        compaction = compaction.model_copy(update={"max_kb": roomy})
    names = tuple(strategy.name for strategy in choice.strategies)
    spec = base.model_copy(
        update={
            "strategies": names,
            "injection": choice.injection,
            "compaction": compaction,
            "answers": shareable(answers),
        }
    )
    if earlier and _calls_for(earlier.answers) == _calls_for(spec.answers):
        # The answers ask for nothing new, so strategies that were chosen by hand stand.
        return spec.model_copy(update=earlier.model_dump(include={"strategies", "injection"}))
    return spec


def shareable(answers: Answers) -> Answers:
    """Without what is personal, but still calling for the strategy that carries it."""
    without = answers.model_copy(update={key: getattr(Answers(), key) for key in PERSONAL})
    missing = {need.name for need in answers.needs()} - {need.name for need in without.needs()}
    return without.model_copy(update={"re_explain": (*without.re_explain, *sorted(missing)[::-1])})


def personal_text(personal: Personal) -> str:
    header = "# Your own answers for this project. After an edit, run `fingerprint apply`.\n"
    return header + tomli_w.dumps(set_values(personal))


def spec_text(spec: Spec, audit: Audit, existing: str | None, *, user: bool = False) -> str:
    """A commented file; or the existing one with just the changed keys set, comments intact."""
    fresh = rendering.render(
        "spec/spec.toml.j2",
        user=user,
        format=spec.format,
        strategies=page.reasons(spec, audit).strategies,
        injection=spec.injection,
        memory_dir=spec.memory_dir,
        numbers=spec.enforced_numbers(),
        answers=set_values(spec.answers),
        audit=set_values(spec.audit),
    )
    if existing is None:
        return fresh
    document, model = tomlkit.parse(files.plain(existing)), tomlkit.parse(fresh)
    old = tomlfile.parse(existing, Spec, "the spec")
    for key in ("strategies", "injection", "memory_dir", "audit"):
        if getattr(old, key) != getattr(spec, key) and key in model:
            document[key] = model[key]
    for table in ("answers", *NUMBER_TABLES):
        _update(document, model, table, getattr(old, table), getattr(spec, table))
    text = re.sub(r"\n{3,}(?=\[)", "\n\n", document.as_string())
    if text == files.plain(existing):
        return existing
    return text.replace("\n", files.newline_of(existing))


def _update(document: Any, model: Any, name: str, old: tomlfile.Table, new: tomlfile.Table) -> None:
    wanted = model.get(name, {})
    if name not in document:
        if wanted:
            document[name] = wanted
        return
    table, defaults = document[name], type(new)()
    for key in type(new).model_fields:
        changed = getattr(old, key) != getattr(new, key)
        is_default = getattr(new, key) == getattr(defaults, key)
        if key in wanted and (changed or key not in table):
            table[key] = wanted[key]
        elif changed and not is_default:
            table[key] = getattr(new, key)
        # A number that someone tuned stays, for the day its strategy comes back.
        elif key in table and key not in wanted and is_default and (changed or name != "answers"):
            del table[key]
    if not table and "#" not in table.as_string():
        del document[name]


def _calls_for(answers: Answers) -> tuple[set[str], set[str]]:
    return {need.name for need in answers.needs()}, set(answers.injection)
