import typer

from fingerprint.cli import commands, memories, output
from fingerprint.memory import shelving

PANEL = commands.LIFECYCLE
app = typer.Typer()


@app.command()
def restore(name: memories.Name) -> None:
    """Bring an archived memory back."""
    with memories.changing() as store:
        entry = shelving.restore(store, store.find(name, "archived"))
        memories.open_ledger(store.places, writing=True).renew(entry.key)
        output.say(f"Restored {entry.memory.name}{'' if entry.in_use else ', as a proposal'}.")
