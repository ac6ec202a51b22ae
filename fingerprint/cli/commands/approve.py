import typer

from fingerprint.cli import commands, memories, output

PANEL = commands.LIFECYCLE
app = typer.Typer()


@app.command()
def approve(name: memories.Name) -> None:
    """Put a memory that an agent proposed to use."""
    memories.require_person("approve")
    with memories.changing() as store:
        entry = memories.approve(store, store.find(name, "proposed"))
        output.say(f"Approved {entry.memory.name}: {entry.memory.description}")
