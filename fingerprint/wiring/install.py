"""Whole jobs: setting up from answers, applying a spec, and taking it all out again."""

import os
from dataclasses import dataclass
from pathlib import Path

from fingerprint import files, tomlfile
from fingerprint.client import builtin
from fingerprint.memory import index, layout
from fingerprint.memory.store import Store
from fingerprint.places import Places
from fingerprint.spec import design
from fingerprint.spec import setup as setups
from fingerprint.spec.answers import PERSONAL, Answers
from fingerprint.spec.model import Audit, Personal, Spec
from fingerprint.spec.setup import Setup
from fingerprint.wiring import credits, sections, seeds, wanted
from fingerprint.wiring.plan import Plan
from fingerprint.wiring.targets import Exact


@dataclass(frozen=True)
class Proposal:
    setup: Setup
    plan: Plan
    covered: dict[str, str]  # answers that are not said again, and what holds them


def shelved_spec(places: Places) -> Path:
    """Where `uninstall` puts the spec, with its hand edits, for a later `init` or `apply`."""
    return Path(places.state, "uninstalled.toml")


def earlier_setup(places: Places) -> Setup | None:
    if os.path.exists(places.spec_file) or not shelved_spec(places).exists():
        return setups.find(places)
    return Setup(places, tomlfile.load(shelved_spec(places), Spec), setups.personal(places))


def propose(places: Places, answers: Answers, audit: Audit, *, private: bool) -> Proposal:
    earlier = earlier_setup(places)
    personal = Personal(
        **answers.model_dump(include=set(PERSONAL)),
        private=private or setups.personal(places).private,
    )
    store = (earlier or Setup(places, Spec(), personal)).store
    size = sum(os.lstat(store / file).st_size for file in layout.walk(str(store))[0])
    found = credits.in_full(audit)
    spec = design.design(answers, found, earlier.spec if earlier else None, size)
    setup = Setup(places, spec.model_copy(update={"audit": audit}), personal)
    sown = seeds.sow(setup, earlier.spec.answers if earlier else Answers())
    text = design.spec_text(setup.spec, found, _spec_text(places), user=places.is_user)
    own = Exact(Path(places.personal_file), design.personal_text(personal))
    targets = [*wanted.targets(setup, sown.entries), *sown.files, own, *_spec_at_home(places, text)]
    held = sections.covered(setup, Store(places, setups.rules_with(setup)).entries)
    covered = {fact.text: "your own instructions or memories" for fact in held} | sown.covered
    return Proposal(setup, Plan(places, targets), covered)


def apply_plan(setup: Setup, *, force: bool = False) -> Plan:
    restored = _spec_at_home(setup.places, _spec_text(setup.places))
    return Plan(setup.places, [*wanted.targets(setup), *restored], force=force)


def removal_plan(places: Places) -> Plan:
    """It works with the spec gone too, since hooks may have outlived it."""
    setup = setups.find(places) or Setup(places, Spec(), setups.personal(places))
    shelve = [Exact(shelved_spec(places), _spec_text(places)), Exact(Path(places.spec_file), None)]
    return Plan(places, [*shelve, *wanted.removal(setup)])


def uninstall(plan: Plan) -> None:
    if plan.changes:
        plan.places.make_state()
    plan.write(installed=False)
    Path(index.file_of(plan.places)).unlink(missing_ok=True)


def builtin_notice(setup: Setup) -> str:
    """How the client's own memory stands to this one, and which rules it escapes."""
    places, features = setup.places, setup.spec.features
    if setup.answers.builtin_memory == "take-over":
        return "Claude Code's built-in memory is switched off here. Its files are left as they are."
    if not builtin.memory_is_on(places) or not {"memories", "approval"} & features:
        return ""
    escaped = ["the budget", "decay", "redaction"]
    escaped += ["approval"] * ("approval" in features)
    escaped += ["the separation of clients and agents"] * ("namespaces" in features)
    same = builtin.memory_folder(places) == str(setup.store.resolve())
    return (
        f"Claude Code's built-in memory stays on{', in this very folder' if same else ''}. For "
        f"what it saves and loads, {', '.join(escaped[:-1])} and {escaped[-1]} cannot be enforced. "
        'To switch it off, answer builtin_memory = "take-over".'
    )


def builtin_default(places: Places, answers: Answers) -> str:
    """Take over only where it would break a rule that was asked for, and has nothing to lose."""
    holds_memories = layout.walk(builtin.memory_folder(places))[0]
    strict = answers.isolated and not places.is_user
    return "take-over" if strict and not holds_memories else "beside"


def _spec_text(places: Places) -> str | None:
    current = files.read_if_present(Path(places.spec_file))
    return files.read_if_present(shelved_spec(places)) if current is None else current


def _spec_at_home(places: Places, text: str | None) -> list[Exact]:
    return [Exact(Path(places.spec_file), text, shared=True), Exact(shelved_spec(places), None)]
