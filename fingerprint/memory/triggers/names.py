"""The project files that a memory takes to exist.

A missing one gets the memory flagged or withheld, so whatever is in doubt is left out.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from fingerprint.memory.triggers.declared import Declared
from fingerprint.memory.triggers.mentions import is_file, mentions
from fingerprint.memory.triggers.prose import Place, Sentence, sentences
from fingerprint.memory.triggers.stance import Stance, stance
from fingerprint.memory.triggers.tree import Tree

# A longer memory tells a story, in which the files of other projects turn up unannounced.
_SHORT = 600

_NOT_LITERAL = re.compile(r"[*?{<$]|^[~!]|^\.\./|^[A-Za-z]:|^/(?:home|Users|etc|usr|var|opt|tmp)/")
_NOT_IN_GIT = re.compile(
    r"(?:^|/)(?:node_modules|dist|build|target|out|coverage|vendor|tmp|logs?|\.?venv|\.git|\.next"
    r"|_?generated|site-packages)(?:/|$)|\.local\b|(?:^|/)\.env|secrets?\.|credentials\."
)
_MADE_UP = re.compile(
    r"\bpath/to/|(?:^|[/_.-])(?:foo|bar|baz|xxx+|X|N+|NAME|YYYY|my|your|some)(?:[/_.-]|$)|\["
)
_ANOTHER_PROJECT = re.compile(
    r"\b(?:sibling|separate|another|other|upstream|external|companion|new) (?:git )?repo"
    r"|\b[\w-]+/[\w-]+#\d",
    re.IGNORECASE,
)
_SOURCE_FOLDER = re.compile(r"src|lib|app|apps|packages|pkg|cmd|internal|scripts|tests?|docs")
_A_MEMORY = re.compile(r"\.claude/[\w-]*memory/")


def named_files(declared: Declared, files: frozenset[str]) -> list[str]:
    """Project-relative paths for `presence.missing`, given the files that the project has."""
    tree = _tree(files)
    found = [*_from_fields(declared, tree), *_from_text(declared, tree)]
    return [path for path in dict.fromkeys(found) if not _A_MEMORY.match(path)]


@lru_cache(maxsize=1)
def _tree(files: frozenset[str]) -> Tree:
    return Tree(files)


def _from_fields(declared: Declared, tree: Tree) -> Iterator[str]:
    for written in declared.paths:
        path = written.strip().replace("\\", "/")
        if _NOT_LITERAL.search(path) or not (path := path.removeprefix("./").strip("/")):
            continue
        matching = tree.resolve(path)
        if len(matching) == 1:
            yield matching[0]
        elif not matching and ("/" in written or is_file(path)) and _belongs_in_git(path, tree):
            yield path


def _from_text(declared: Declared, tree: Tree) -> Iterator[str]:
    seen = [
        (mention.path, sentence, stance(sentence, mention.start, mention.end))
        for sentence in sentences(declared.description, declared.body)
        for mention in mentions(sentence.text)
        if is_file(mention.path) and not mention.is_pattern
    ]
    absent = [f"/{path}" for path, _, view in seen if view is Stance.ABSENT]
    for path, sentence, view in seen:
        if view is Stance.EXAMPLE or any(f"/{path}".endswith(gone) for gone in absent):
            continue
        matching = tree.resolve(path)
        if len(matching) == 1:
            yield matching[0]
        elif not matching and view is Stance.PRESENT and _is_ours(path, sentence, declared, tree):
            yield path


def _belongs_in_git(path: str, tree: Tree) -> bool:
    is_in_submodule = path.partition("/")[0] in tree.files
    return not (is_in_submodule or _NOT_IN_GIT.search(path) or _MADE_UP.search(path))


def _is_ours(path: str, sentence: Sentence, declared: Declared, tree: Tree) -> bool:
    """Whether a path that the project does not have is meant as one of its own."""
    *folders, _ = path.split("/")
    if not folders or not _belongs_in_git(path, tree) or any(map(is_file, folders)):
        return False
    if _ANOTHER_PROJECT.search(declared.body):
        return False
    if folders[0] in tree.folders or tree.resolve("/".join(folders)):
        return True
    is_prominent = sentence.place is Place.DESCRIPTION or len(declared.body) <= _SHORT
    return bool(_SOURCE_FOLDER.fullmatch(folders[0])) or (is_prominent and path[0] != ".")
