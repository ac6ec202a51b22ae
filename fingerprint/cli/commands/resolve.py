from typing import Annotated

import typer

from fingerprint.cli import commands, memories, output

PANEL = commands.LIFECYCLE
app = typer.Typer()


@app.command()
def resolve(
    name: memories.Name,
    by: Annotated[
        str, typer.Option("--by", metavar="NAME", help="The memory that supersedes it.")
    ] = "",
) -> None:
    """Archive a decision that is settled, or a memory that another supersedes."""
    with memories.changing() as store:
        entry = store.find(name, "in use")
        successor = store.find(by, "in use").memory.name if by else ""
        status = "superseded" if by else "resolved"
        memories.retire(store, entry, status, successor)
        output.say(f"Archived {entry.memory.name} as {status}.")
        if entry.memory.is_open_decision and not by:
            output.say(
                "To keep the outcome: fingerprint remember 'WHAT' --type project --why 'WHY'"
            )
