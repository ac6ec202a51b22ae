"""`fingerprint audit`: compare other memory systems."""

from pathlib import Path
from typing import Annotated

import typer

from fingerprint import files
from fingerprint.audit.matrix import Matrix, bundled_matrix
from fingerprint.cli import audit_view, commands, output
from fingerprint.client import launch
from fingerprint.errors import UserError

app = typer.Typer()
PANEL = commands.START


@app.command()
def audit(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="A folder, a git URL or owner/name on GitHub."),
    ] = None,
    search: Annotated[
        bool, typer.Option("--search", help="Find repositories on GitHub. Words are the query.")
    ] = False,
    query: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Search for TEXT, and audit each SOURCE too.")
    ] = None,
    deep: Annotated[
        bool, typer.Option("--deep", help="Have your own Claude Code read them too. Costs money.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print markdown.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page that sorts and filters.")
    ] = None,
) -> None:
    """Compare how memory systems save, recall and forget. With no SOURCE, those bundled."""
    if as_json and markdown:
        raise UserError("--json and --markdown both print the result.", fix="Pass one of them.")
    sources = sources or []
    searching = search or query is not None
    claude = _client(bool(sources) or searching) if deep else None
    if searching:
        if query is None and sources:
            query, sources = " ".join(sources), []
        matrix = _search(query, sources, claude, ask=not (as_json or markdown))
    else:
        matrix = audit_view.read_sources(sources, claude=claude) if sources else bundled_matrix()

    if not matrix.bundled:
        for repo in matrix.repos:
            for note in repo.notes:
                output.warn(f"{repo.source}: {note}")
    if as_json or markdown or matrix.repos:
        _print(matrix, as_json, markdown)
    if html and matrix.repos:
        from fingerprint.audit import report

        files.write_text(html, report.page(matrix))
        output.error_console.print(output.printable(f"Wrote {html}"), soft_wrap=True)
    if matrix.errors:
        raise typer.Exit(2 if matrix.bundled or not matrix.repos else 1)


def _client(has_work: bool) -> str:
    if not has_work:
        raise UserError("--deep needs something to read.", fix="Name a SOURCE, or pass --search.")
    claude = launch.find()
    if claude is None:
        raise UserError(
            "--deep needs `claude` on PATH.", fix="Install Claude Code, or omit --deep."
        )
    output.warn("--deep has Claude read each repository on your account, which costs money.")
    return claude


def _search(query: str | None, sources: list[str], claude: str | None, *, ask: bool) -> Matrix:
    from fingerprint.audit import search

    if query is not None:
        search.check(query)
    sources = [*sources, *audit_view.choose_from_search(query, ask=ask)]
    return audit_view.run_with_progress(sources, claude=claude)


def _print(matrix: Matrix, as_json: bool, markdown: bool) -> None:
    if as_json:
        output.emit_json(matrix.to_json())
    elif markdown:
        from fingerprint.audit import report

        print(output.printable(report.markdown(matrix)), end="")
    else:
        for repo in matrix.repos:
            if repo.is_memory_system and not matrix.bundled:
                audit_view.print_findings(repo)
        if matrix.bundled:
            output.say(
                "The bundled matrix. To audit another, name its folder, URL or owner/name.\n"
            )
        audit_view.print_matrix(matrix)
