import sys
from typing import Annotated

import typer

from fingerprint import hooks
from fingerprint.cli import commands

PANEL = commands.UPKEEP
app = typer.Typer()


@app.command()
def hook(
    event: Annotated[str, typer.Argument(metavar="EVENT", help="Such as SessionStart.")],
) -> None:
    """Answer one of Claude Code's events, read from standard input. Always exits 0."""
    sys.argv[1:] = [event]
    hooks.main()
