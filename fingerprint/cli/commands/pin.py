import typer

from fingerprint.cli import commands, memories, output
from fingerprint.memory import shelving

PANEL = commands.LIFECYCLE
app = typer.Typer()


@app.command()
def pin(name: memories.Name) -> None:
    """Disclose a memory in every session, and never prune it."""
    with memories.changing() as store:
        entry = store.find(name, "in use")
        shelving.set_fields(entry, {"pinned": True})
        output.say(f"Pinned {entry.memory.name}.")
