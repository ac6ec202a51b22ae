"""Whether two texts say the same thing, or nearly.

Search drops "not", "before" and the order of words. Here they are what tells a repeated rule from
a changed one, so only words that cannot change a rule are dropped.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

NOT = "¬"

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(
    rf"[{_UNSPACED}{NOT}<>=≤≥]|(?<![\w-])-{{1,2}}[a-z]\b|-?\d+(?:[.,:]\d+)*"
    rf"|[^\W\d_{_UNSPACED}](?:[^\W_{_UNSPACED}]|[\u0900-\u0963])*(?:\+\+|#)?"
)
_NEGATION = re.compile(
    r"\b(?:\w+n't|dont|cannot|not|never|no(?! longer)|no longer|avoid|instead of|rather than)\b"
    r"|[❌🚫⛔✗]|!(?==)"
)
_FILLERS = frozenset(
    """a an the please always ever should must shall we you i our your my is are be am do does it
    its this that these those of in for as and all any every each remember sure just really very
    also here there please 请 的 了""".split()  # noqa: SIM905
)
# Verbs that add nothing to their object: "money is stored as cents" says "money is cents".
_LIGHT = frozenset(["us", "stor", "make", "mak", "kept", "ensur"])
_CONDITION = re.compile(r"\b(?:if|when|unless|except|only|but|until|while)\b|除非|如果|但|場合")
_ITEM = re.compile(r"\s*(?:[-*+>]|\d+[.)])\s+")
_SENTENCE_END = re.compile(r"(?<=[.!?;])[*_\"')]*\s+|[。]|(?<=[^\x00-\x7f])[!?;]")
_CLAUSE_END = re.compile(r"[,:](?!\d)|[(、—–]| -+ |\b(?:because|since|so that)\b")


def says(haystack: str, statement: str) -> bool:
    """Whether a document already states this, in nearly these words.

    Letter case, markup, word endings, filler words and a phrase moved to the front make no
    difference. Any other word that is added, dropped, swapped or negated does.
    """
    wanted = [claim for sentence in sentences(statement) if (claim := _claim(sentence))]
    stated = {form for sentence in sentences(haystack) for form in _readings(sentence)}
    return bool(wanted) and all(_is_among(claim, stated) for claim in wanted)


def similarity(a: str, b: str) -> float:
    """From 0 to 1: the share of their words that two texts have in common."""
    first, second = _features(a), _features(b)
    if not first or not second:
        return 0.0
    # Half credit for "npm" against "pnpm": one name for a rival of the other.
    ours, theirs = first - second, second - first
    near = min(_count_within(ours, theirs), _count_within(theirs, ours))
    return (2 * len(first & second) + near) / (len(first) + len(second))


def closeness(haystack: str, statement: str) -> float:
    """The statement's similarity to the whole document or to its nearest sentence."""
    return max(similarity(part, statement) for part in (haystack, *sentences(haystack)))


def sentences(text: str) -> Iterator[str]:
    """Folded sentences. Items under a heading such as "Never do this" are negated."""
    forbidden = False
    for line in re.sub(r"(?<=[^\s.:]) ?\n *(?=[a-z])", " ", text.replace("\r", "")).split("\n"):
        folded = _fold(line)
        item = _ITEM.match(folded)
        for sentence in filter(str.strip, _SENTENCE_END.split(folded[item.end() if item else 0 :])):
            yield f"{NOT} {sentence}" if forbidden and item and NOT not in sentence else sentence
        if folded.strip() and not item:
            leads_in = folded.startswith("#") or folded.rstrip("* ").endswith(":")
            forbidden = leads_in and (NOT in folded or "forbid" in folded or "don'ts" in folded)


def words(text: str) -> list[str]:
    """The stems that carry meaning, in order. Each is the start of a word of the text."""
    return [_stem(word) for word in _WORD.findall(_fold(text)) if word not in _FILLERS]


def _fold(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", "'").lstrip("\ufeff")
    return _NEGATION.sub(f" {NOT} ", folded)


def _stem(word: str) -> str:
    if not (word.isascii() and word.isalpha()):
        return word
    for ending in ("ies", "ing", "ed", "es", "s", "e", "y"):
        stem = word.removesuffix(ending)
        if stem != word and (len(stem) > 2 or stem == "us") and word != "https":
            return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] else stem
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def _claim(sentence: str) -> tuple[str, ...]:
    return tuple(word for word in words(sentence) if word not in _LIGHT)


def _readings(sentence: str) -> Iterator[tuple[str, ...]]:
    """The sentence, also without its label ("Style: ...") and without what it goes on to say."""
    label, colon, rest = sentence.partition(": ")
    is_label = colon and len(label.split()) <= 4 and NOT not in label
    for text in (sentence, rest) if is_label and not _CONDITION.search(label) else (sentence,):
        yield _claim(text)
        for cut in list(_CLAUSE_END.finditer(text))[:8]:
            if not _CONDITION.search(text, cut.end()):
                yield _claim(text[: cut.start()])


def _is_among(claim: tuple[str, ...], stated: set[tuple[str, ...]]) -> bool:
    # "In tests, never mock" is "never mock in tests"; "tabs, not spaces" has no such twin.
    turns = range(len(claim)) if 4 <= len(claim) <= 40 and claim.count(NOT) < 2 else (0,)
    return any(
        claim[turn:] + claim[:turn] in stated
        for turn in turns
        if not turn or claim[turn - 1] != NOT
    )


@lru_cache(maxsize=4096)
def _features(text: str) -> frozenset[str]:
    """Words, and pairs of characters where a script has no spaces."""
    found = [word for word in words(text) if word not in ("to", "on", "with", "by", "at")]
    unspaced = [len(word) == 1 and word >= "\u0e00" for word in found]
    pairs = [a + b for (a, x), (b, y) in pairwise(zip(found, unspaced, strict=True)) if x and y]
    return frozenset(found + pairs)


def _count_within(some: frozenset[str], others: frozenset[str]) -> int:
    if len(some) * len(others) > 100:
        return 0
    return sum(any(min(len(a), len(b)) > 2 and (a in b or b in a) for b in others) for a in some)
