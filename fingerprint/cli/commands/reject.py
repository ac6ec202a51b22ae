import typer

from fingerprint.cli import commands, memories, output
from fingerprint.memory import shelving

PANEL = commands.LIFECYCLE
app = typer.Typer()


@app.command()
def reject(name: memories.Name) -> None:
    """Turn down a memory that an agent proposed."""
    with memories.changing() as store:
        entry = shelving.archive(store, store.find(name, "proposed"), "rejected")
        output.say(f"Rejected {entry.memory.name}. It is in the archive.")
