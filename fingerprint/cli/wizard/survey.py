"""The wizard's audit phase."""

import contextlib
from collections.abc import Sequence

from fingerprint.audit.matrix import bundled_matrix
from fingerprint.cli import audit_view, output
from fingerprint.spec.model import Audit
from fingerprint.wiring import credits

_OPTIONS = {
    "bundled": "Just use the bundled comparison",
    "known": "Clone and read three well-known ones now",
    "search": "Search GitHub for others",
    "own": "Read repositories that I name",
}


def survey(sources: Sequence[str], *, ask: bool) -> Audit:
    sources = sources or (_choose() if ask else [])
    if sources:
        matrix = audit_view.run_with_progress(sources)
    else:
        matrix = bundled_matrix()
        output.say(f"The bundled matrix: {len(matrix.repos)} public repositories, read earlier.")
    for repo in () if matrix.bundled else matrix.repos:
        if repo.is_memory_system:
            audit_view.print_findings(repo)
    audit_view.print_matrix(matrix, brief=matrix.bundled)
    return credits.to_keep(matrix)


def _choose() -> list[str]:
    from fingerprint.audit.run import WELL_KNOWN
    from fingerprint.cli.wizard import prompts

    while True:
        with contextlib.suppress(prompts.BackError):
            match prompts.pick("First, compare other memory systems?", _OPTIONS):
                case "known":
                    labels = {name: f"{name}: {words}" for name, words in WELL_KNOWN.items()}
                    return prompts.tick("Which? They are read, never run.", labels, WELL_KNOWN)
                case "search":
                    return audit_view.choose_from_search()
                case "own":
                    return prompts.lines("Which?", hint="A git URL, owner/name or folder")
                case _:
                    return []
