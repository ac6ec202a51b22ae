"""Tickets on branches that are not merged yet and in other worktrees, where work gets repeated."""

import re
from collections.abc import Iterator
from pathlib import Path

from fingerprint import git
from fingerprint.errors import UserError
from fingerprint.places import relative
from fingerprint.tickets import document
from fingerprint.tickets.ticket import Ticket


def news(root: str, file: Path) -> tuple[list[Ticket], list[str]]:
    """What each has added or changed since it left this branch, and which could not be read."""
    path = relative(str(file.resolve()), root)
    if not path:
        return [], []

    def committed(commit: str) -> str:
        return git.ask(root, "cat-file", "blob", f"{commit}:{path}") or ""

    found: list[Ticket] = []
    skipped = []
    for name, commit, checkout in _others(root, path):
        fork = (git.ask(root, "merge-base", "HEAD", commit) or "").strip()
        try:
            text = document.read(checkout / path) if checkout else committed(commit)
            changed = document.changes(fork and committed(fork), text, Path(path))
        except UserError as error:
            skipped.append(f"Skipped {name}: {str(error).splitlines()[0]}")
        else:
            found += [Ticket(id, fields, name) for id, fields in changed.items()]
    return found, skipped


def _others(root: str, path: str) -> Iterator[tuple[str, str, Path | None]]:
    """A name and a commit for each, and for a worktree its folder, to see uncommitted tickets."""
    # Only a branch with an unmerged commit to this very file can have news.
    log = ("--literal-pathspecs", "log", "--no-show-signature", "--format=%S")
    unmerged = ("--branches", "--exclude=*/HEAD", "--remotes", "--not", "HEAD")
    sources = git.ask(root, *log, *unmerged, "--", path) or ""
    for branch in dict.fromkeys(sources.split()):
        yield branch, branch, None
    listing = git.ask(root, "worktree", "list", "--porcelain") or ""
    for folder, commit in re.findall(r"^worktree (.+)\nHEAD (\w+)", listing, re.MULTILINE):
        if Path(folder).resolve() != Path(root):
            yield f"worktree {Path(folder).name}", commit, Path(folder)
