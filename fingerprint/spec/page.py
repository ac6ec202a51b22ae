"""The spec as a page for people."""

from collections.abc import Sequence
from dataclasses import dataclass

from fingerprint import rendering
from fingerprint.spec import catalogue, choose
from fingerprint.spec.model import NUMBER_TABLES, Audit, Spec
from fingerprint.spec.setup import Setup

_CREDITS = 2


@dataclass(frozen=True)
class Reasons:
    """Why the spec is as it is, from its shareable answers alone."""

    strategies: list[dict[str, str]]  # name, summary, because and seen
    left_out: dict[str, list[str]]  # a reason, and the strategies that it holds for
    uncovered: list[str]


def reasons(spec: Spec, audit: Audit) -> Reasons:
    answers, chosen = spec.answers, spec.chosen
    left_out: dict[str, list[str]] = {}
    for strategy in catalogue.load():
        if strategy not in chosen:
            reason = choose.why_left_out(strategy, chosen, answers)
            left_out.setdefault(reason, []).append(strategy.name)
    return Reasons(
        [
            {
                "name": strategy.name,
                "summary": strategy.summary,
                "because": "; ".join(
                    dict.fromkeys(need.answer for need in choose.served_by(strategy, answers))
                )
                or "it is the simplest start",
                "seen": _credit(audit.seen.get(strategy.name, ())),
            }
            for strategy in chosen
        ],
        left_out,
        [choose.why_uncovered(need) for need in choose.uncovered(chosen, answers)],
    )


def render(setup: Setup, audit: Audit, covered: Sequence[str]) -> str:
    """It is committed, so it is the same for everyone who shares the spec."""
    spec = setup.spec
    needs = {need.name for need in spec.answers.needs()}
    enforced = spec.enforced_numbers()
    return rendering.render(
        "spec/page.md.j2",
        **vars(reasons(spec, audit)),
        **{table: enforced.get(table, {}) for table in NUMBER_TABLES},
        answers=spec.answers.model_dump(),
        audit=audit.model_dump(),
        injection=spec.injection,
        memory_dir=spec.memory_dir,
        features=sorted(spec.features),
        hooked=spec.hooked,
        personal=[f"Your {name}" for name in ("role", "preferences") if name in needs],
        facts=[
            {"label": fact.label, "text": fact.text, "covered": fact.text in covered}
            for fact in setup.facts
            if not fact.personal
        ],
    )


def _credit(sources: Sequence[str]) -> str:
    more = f" and {len(sources) - _CREDITS} more" if len(sources) > _CREDITS else ""
    return ", ".join(sources[:_CREDITS]) + more or "none of the audited tools"
