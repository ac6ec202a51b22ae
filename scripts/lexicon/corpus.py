"""Short passages of developers' prose, from a repository's Markdown and commit messages."""

import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

PER_KIND = 9000  # so that no one large project sets the vocabulary
NOT_PROSE = re.compile(
    r"```.*?```|<[^>\n]*>|\]\([^)]*\)|https?://\S+|\S*@\S+|\(?#\d+\)?|\b[0-9a-f]{7,}\b"
    r"|^[\w-]+-by:[^\n]*|^(Merge|Bumps?|Generated with) [^\n]*",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
BREAK = re.compile(r"\n\s*\n|\n\s*(?:[-*#|>]+|\d+\.)\s|(?<=[.?!])\s+(?=[A-Z])")
TRANSLATED = re.compile(r"(^|/)pages\.|\.[a-z]{2}([-_]\w\w)?\.md$")


def passages(repository: Path, commit: str) -> list[str]:
    """A seeded sample of the repository's sentences, as of `commit`."""
    messages = _git(repository, "log", "--no-merges", "--format=%B%x00", commit)
    sample = []
    for texts in (_markdown(repository, commit), messages.split("\0")):
        found = sorted({sentence for text in texts for sentence in _sentences(text)})
        sample += random.Random(0).sample(found, min(PER_KIND, len(found)))
    return sample


def _markdown(repository: Path, commit: str) -> Iterator[str]:
    for name in _git(repository, "ls-tree", "-rz", "--name-only", commit).split("\0"):
        if name.endswith((".md", ".mdx")) and not TRANSLATED.search(name):
            yield _git(repository, "show", f"{commit}:{name}")


def _sentences(text: str) -> Iterator[str]:
    for part in BREAK.split(NOT_PROSE.sub(" ", text)):
        words = re.sub(r"[*`#|\[\]]", " ", part).split()
        sentence = " ".join(words[:40])
        if sum(word.isalpha() for word in words) >= 4 and sentence.isascii():
            yield sentence


def _git(repository: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", repository, *arguments], errors="replace")
