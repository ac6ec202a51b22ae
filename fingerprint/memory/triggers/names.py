"""The project files that a memory takes to exist."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from fingerprint.memory.triggers.declared import Declared
from fingerprint.memory.triggers.mentions import mentions
from fingerprint.memory.triggers.prose import Place, sentences

_ABSENT = re.compile(
    r"\b(?:remov|delet|renam|retir|replac|migrat|deprecat|supersed)(?:ed|e|ing)\b"
    r"|\b(?:moved|dropped|gone|no longer|used to|formerly|previously|old|(?:git-?)?ignored)\b"
    r"|(?:not|n't|never) (?:yet )?(?:exist|create|add|commit)",
    re.IGNORECASE,
)
_NOT_A_PATH = re.compile(r"[*?{]|^[/~]|^\.\./|^[A-Za-z]:")


def named_files(declared: Declared, files: frozenset[str]) -> list[str]:
    """Project-relative paths for `presence.missing`, given the files that the project has."""
    found = []
    for path in _claims(declared):
        matching = _by_ending(files).get(path, [])
        if path in matching or (not matching and "/" in path):
            found.append(path)
        elif len(matching) == 1:
            found.append(matching[0])
    return list(dict.fromkeys(found))


def _claims(declared: Declared) -> Iterator[str]:
    for written in declared.paths:
        path = written.strip().replace("\\", "/").removeprefix("./")
        if not _NOT_A_PATH.search(path):
            yield path.rstrip("/")
    for sentence in sentences(declared.description, declared.body):
        if sentence.place is not Place.CODE_BLOCK and not _ABSENT.search(sentence.text):
            for mention in mentions(sentence.text):
                if mention.is_file and not mention.is_pattern:
                    yield mention.path


@lru_cache(maxsize=1)
def _by_ending(files: frozenset[str]) -> dict[str, list[str]]:
    endings = defaultdict(list)
    for path in files:
        steps = path.split("/")
        for start in range(len(steps)):
            endings["/".join(steps[start:])].append(path)
    return endings
