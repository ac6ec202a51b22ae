"""Carrying a hand edit over to newly generated text."""

import difflib


def carry_over(base: str, edited: str, wanted: str) -> str | None:
    """`wanted` with the edits made to `base`; None if both changed the same line.

    Generated text is lists of facts, so unlike `git merge-file` this lets neighbours change.
    """
    old, mine, new = (text.splitlines(keepends=True) for text in (base, edited, wanted))
    moved = {
        a + offset: b + offset
        for a, b, length in _compare(old, new).get_matching_blocks()
        for offset in range(length)
    }
    merged = list(new)
    for tag, start, end, first, last in reversed(_compare(old, mine).get_opcodes()):
        if tag == "equal":
            continue
        if tag == "replace" and any(line not in moved for line in range(start, end)):
            return None
        dropped = [moved[line] for line in range(start, end) if line in moved]
        anchor = max((moved[line] + 1 for line in moved if line < start), default=0)
        position = dropped[0] if dropped else anchor
        for line in reversed(dropped):
            del merged[line]
        merged[position:position] = [
            line for line in mine[first:last] if line in old or line not in new
        ]
    return "".join(merged)


def additions(base: str, edited: str) -> str:
    """The lines that are someone's own."""
    generated = set(base.split("\n"))
    return "".join(f"{line}\n" for line in edited.split("\n") if line not in generated)


def _compare(a: list[str], b: list[str]) -> "difflib.SequenceMatcher[str]":
    return difflib.SequenceMatcher(None, a, b, autojunk=False)
