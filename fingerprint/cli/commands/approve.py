import typer

from fingerprint.cli import commands, memories, output
from fingerprint.memory import shelving

PANEL = commands.LIFECYCLE
app = typer.Typer()


@app.command()
def approve(name: memories.Name) -> None:
    """Put a memory that an agent proposed to use."""
    memories.require_person("approve")
    with memories.changing() as store:
        entry = shelving.approve(store, store.find(name, "proposed"))
        memories.open_ledger(store.places, writing=True).renew(entry.key)
        output.say(f"Approved {entry.memory.name}: {entry.memory.description}")
