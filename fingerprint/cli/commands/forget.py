from typing import Annotated

import typer

from fingerprint.cli import commands, memories, output
from fingerprint.memory import shelving

PANEL = commands.LIFECYCLE
app = typer.Typer()


@app.command()
def forget(
    name: memories.Name,
    purge: Annotated[bool, typer.Option("--purge", help="Delete its file for good.")] = False,
) -> None:
    """Archive a memory. `restore` brings it back."""
    with memories.changing() as store:
        entry = store.find(name) if purge else store.find(name, "in use", "proposed")
        if purge:
            if entry.memory.guard:
                memories.require_person("forget --purge")
            shelving.purge(store, entry)
            output.say(f"Deleted {entry.memory.name}.")
        else:
            memories.retire(store, entry, "archived" if entry.in_use else "rejected")
            output.say(f"Archived {entry.memory.name}. `fingerprint restore` brings it back.")
