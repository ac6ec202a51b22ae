"""One module for each command, found by its name. Each has a Typer `app` and a help `PANEL`."""

START = "Start here"
EVERYDAY = "Memories"
LIFECYCLE = "A memory's life"
UPKEEP = "Upkeep"
WORKFLOWS = "Workflows"

PANELS = (START, EVERYDAY, LIFECYCLE, UPKEEP, WORKFLOWS)
