"""Likeness and merging, on their own."""

import random
from collections import Counter
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from fingerprint.memory import record, saving
from fingerprint.memory.likeness import DUPLICATE, Likeness, terms_of
from fingerprint.review import merging

WORDS = ["never", "cache", "deploy", "before", "测试", "a: b", "#12", '"x"', "`--force`", "staging"]
phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join)
drafts = st.builds(
    lambda text, more, why, how, paths: saving.Draft(
        f"Mind {text}\n\n{more}", why=why, how=how, fields={"paths": paths}
    ),
    phrases,
    *[phrases | st.just("")] * 3,
    st.lists(st.sampled_from(["*.py", "{a,b}/**", "x y"]), unique=True),
)


@settings(max_examples=60)
@given(st.lists(drafts, min_size=2, max_size=6))
def test_a_merge_loses_nothing(drafts):
    memories = [record.parse(Path("a.md"), draft.compose("a")) for draft in drafts]
    rule = record.parse(Path("b.md"), merging.merged(memories))
    for draft, memory in zip(drafts, memories, strict=True):
        assert set(terms_of(memory.text)) <= set(terms_of(rule.body))
        assert draft.why in rule.body
        assert draft.how in rule.body
        assert set(memory.paths) <= set(rule.paths)


def test_opposite_points_both_stay():
    texts = ["Migrate before deploying", "Deploy before migrating", "migrate before deploying."]
    rule = merging.merged([record.parse(Path("a.md"), text) for text in texts])
    assert record.parse(Path("b.md"), rule).body.lower().count("before") == 2


def test_work_grows_in_step_with_the_store_and_a_distant_copy_is_found(monkeypatch):
    between, calls = Likeness.between, Counter()

    def counted(self, first, second):
        calls[len(self.near)] += 1
        return between(self, first, second)

    monkeypatch.setattr(Likeness, "between", counted)
    for size in (200, 1000):
        sample = random.Random(size).sample
        texts = [Counter(["all", *(f"w{n}" for n in sample(range(150), 12))]) for _ in range(size)]
        likeness = Likeness([*texts, texts[0]])
        likeness.clusters(set(range(size)), 5)
        assert calls[size + 1] <= 30 * size
    texts = [Counter(["all", f"w{number}", f"v{number}"]) for number in range(1000)]
    assert Likeness([*texts, texts[0]]).near[1000][0] > DUPLICATE


def test_a_text_with_no_words_is_like_nothing():
    assert Likeness([Counter(), Counter(), Counter(["pnpm"])]).near == [{}, {}, {}]
