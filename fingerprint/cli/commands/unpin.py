import typer

from fingerprint.cli import commands, memories, output
from fingerprint.memory import shelving

PANEL = commands.LIFECYCLE
app = typer.Typer()


@app.command()
def unpin(name: memories.Name) -> None:
    """Let a pinned memory decay again."""
    with memories.changing() as store:
        entry = store.find(name, "in use")
        if entry.memory.pinned:
            shelving.set_fields(entry, {"pinned": None})
        ledger = memories.open_ledger(store.places, writing=True)
        ledger.of(entry.key).pin(entry.key, False)
        ledger.renew(entry.key)
        output.say(f"Unpinned {entry.memory.name}.")
