from typing import Annotated

import typer

from fingerprint.cli import commands, memories, output, plan_view
from fingerprint.wiring import install

PANEL = commands.UPKEEP
app = typer.Typer()


@app.command()
def uninstall(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    user: memories.ForUser = False,
) -> None:
    """Take out everything that fingerprint added. Your memories stay."""
    places = memories.places_for(user)
    plan = install.removal_plan(places)
    if not plan.changes:
        output.say("Nothing of fingerprint's is installed here.")
        return
    if not yes:
        plan_view.print_diff(plan, plan_view.is_routine)
        if not output.confirm("Make these changes?", default=False):
            output.say("Nothing was changed.")
            return
    install.uninstall(plan)
    plan_view.print_summary(plan)
    output.say("The memories are kept, and `fingerprint apply` brings the spec back.")
