"""Check a whole store against its project, with a fixed number of git processes."""

from collections.abc import Sequence
from pathlib import Path

from fingerprint.memory.record import Memory
from fingerprint.review.stale.claims import Claims
from fingerprint.review.stale.files import Files
from fingerprint.review.stale.finding import Stale
from fingerprint.review.stale.project import Project
from fingerprint.review.stale.symbols import Symbols

# A memory is sometimes written from an old picture of the code, so look a little before it.
_COMMITS_BEFORE = 20


def find_stale(root: Path, memories: Sequence[Memory]) -> list[Stale]:
    """Each file, symbol and flag that a memory names and the project has lost or changed."""
    if not memories:
        return []
    with Project(root) as project:
        dates = [project.history.written(project.path_of(m.path), m.path) for m in memories]
        claims = [Claims(memory) for memory in memories]
        names = {name for claimed in claims for name in claimed.symbols}
        oldest = max(written.age for written in dates)
        files = Files(project)
        symbols = Symbols(project, names, oldest + _COMMITS_BEFORE)
        found: list[Stale] = []
        for claimed, written in zip(claims, dates, strict=True):
            # A file counts once however it is spelled, and stands for all that went with it.
            lost = {stale.file: stale for stale in files.check(claimed, written)}
            gone = {file for file, stale in lost.items() if stale.change == "gone"}
            found += lost.values()
            found += [stale for stale in symbols.check(claimed, written) if stale.file not in gone]
        # What git was told to ignore has left the repository, but not people's working copies.
        ignored = project.ignored({stale.file for stale in found if stale.change == "gone"})
        return [stale for stale in found if stale.file not in ignored]
