import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerprint.spec import catalogue, frictions
from fingerprint.spec.answers import Answers
from fingerprint.spec.catalogue import INJECTIONS, Strategy
from fingerprint.spec.choose import choose, uncovered

answers = st.builds(
    Answers,
    forget=st.lists(st.sampled_from(list(frictions.FRICTIONS)), min_size=1),
    capture=st.sampled_from(["explicit", "automatic"]),
    blast_radius=st.sampled_from(["low", "medium", "high"]),
    switching=st.sampled_from(["one-codebase", "many-clients"]),
    injection=st.lists(st.sampled_from(INJECTIONS)),
)


def names(**given):
    choice = choose(Answers(**given), catalogue.load(), lambda strategy: 0)
    return [strategy.name for strategy in choice.strategies], list(choice.injection)


def made_up(name, covers, complexity=1):
    fixed = {"summary": "", "enables": (), "works_with": ("hook",), "signals": ()}
    return Strategy(name=name, covers=covers, complexity=complexity, **fixed)


@given(answers)
def test_no_smaller_set_covers_as_much(answers):
    choice = choose(answers, catalogue.load(), lambda strategy: 0)
    allowed = set(answers.injection or INJECTIONS)
    usable = [
        strategy
        for strategy in catalogue.load()
        if allowed & set(strategy.works_with) and not (strategy.fallback and "hook" in allowed)
    ]
    assert uncovered(choice.strategies, answers) == uncovered(usable, answers)
    assert all(set(strategy.works_with) & set(choice.injection) for strategy in choice.strategies)
    fewer = len(choice.strategies) - 1
    for rival in itertools.combinations(usable, fewer) if fewer else ():
        assert len(uncovered(rival, answers)) > len(uncovered(usable, answers))


def test_it_beats_the_greedy_choice():
    wide = made_up("wide", ("role", "project", "preferences", "invariants"))
    left = made_up("left", ("role", "project", "corrections"))
    right = made_up("right", ("preferences", "invariants", "decisions"))
    wanted = Answers(forget=(*left.covers, *right.covers))
    assert choose(wanted, [wide, left, right], lambda strategy: 0).strategies == (left, right)


def test_ties_go_to_complexity_and_then_to_the_audit():
    rare, common = made_up("rare", ("role",)), made_up("common", ("role",))
    heavy = made_up("heavy", ("role",), complexity=2)
    sightings = {"rare": 1, "common": 2, "heavy": 9}
    choice = choose(Answers(role="x"), [heavy, rare, common], lambda s: sightings[s.name])
    assert choice.strategies == (common,)


@pytest.mark.parametrize(
    ("given", "strategies", "injection"),
    [
        ({}, ["static-facts"], ["claude-md"]),
        ({"role": "x", "blast_radius": "high"}, ["static-facts", "approval-inbox"], ["claude-md"]),
        ({"role": "x", "injection": ["hook"]}, ["session-briefing"], ["hook"]),
        ({"forget": ["decisions"]}, ["decision-log"], ["hook"]),
        ({"forget": ["decisions", "corrections"]}, ["keyword-recall"], ["hook"]),
        ({"corrections": ["x"], "injection": ["claude-md"]}, ["memory-index"], ["claude-md"]),
        ({"agents": ["reviewer"]}, ["namespaces"], ["agent-scoped"]),
    ],
)
def test_answers_call_for(given, strategies, injection):
    assert names(**given) == (strategies, injection)


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("Recurring_Error", ("recurring-errors",)),
        ("things I told it not to do", ("corrections",)),
        ("what I was doing yesterday", ("where-i-left-off",)),
        ("why we chose Postgres", ("decisions",)),
        ("that I’m a data scientist", ("role",)),
        ("同样的报错", ("recurring-errors",)),
        ("my lunch", ()),
    ],
)
def test_free_text_is_mapped(words, meant):
    assert frictions.meant_by(words) == meant


def test_what_nothing_covers_is_reported(box):
    done = box.init('forget = ["my lunch"]\ncapture = "automatic"\ninjection = ["claude-md"]')
    for text in (done.stdout, box.read(".claude/memory-spec.md")):
        assert "“my lunch”, and no strategy covers that" in text
        assert "needs auto-capture and the hook injection" in text
