"""A verification report in a terminal."""

from fingerprint.cli import output, plan_view
from fingerprint.places import Places
from fingerprint.spec import setup as setups
from fingerprint.verify import run
from fingerprint.verify.context import QUESTION
from fingerprint.verify.report import Report
from fingerprint.wiring import install

_MODES = {
    "wire": f"Asked your Claude Code “{QUESTION}” and read its request on a local listener.",
    "simulated": "Claude Code is not installed, so its loading was simulated. This is not proof.",
    "live": "The real model answered:",
}
_MOST_LISTED = 20


def present(report: Report, places: Places, claude: str | None, *, ask: bool) -> Report:
    """Print a report and, while the wiring is at fault, offer to patch it and try again."""
    _print(report)
    while ask and output.interactive() and any(problem.patchable for problem in report.problems):
        plans = [install.apply_plan(setup, force=True) for setup in setups.in_force(places)]
        if not any(plan.changes for plan in plans):
            break
        for plan in plans:
            plan_view.print_diff(plan)
        if not output.confirm("Patch the wiring like this, and try again?"):
            break
        for plan in plans:
            plan.write()
        _print(report := run.verify(places, claude))
    return report


def _print(report: Report) -> None:
    output.say(_MODES[report.mode], style="yellow" if report.mode == "simulated" else "")
    if report.answer:
        output.say(report.answer, style="italic")
    found = [check for check in report.checks if check.routes]
    if report.ok and not report.checks:
        output.say("  There are no facts or memories to look for yet.")
    for check in found[:_MOST_LISTED] + report.missing:
        route = check.routes[0] if check.routes else "missing"
        route += f", in {check.where}" if check.where else ""
        room = max(output.console.width - len(route) - 8, 20)
        text = check.wanted.text
        text = text[: room - 1] + "…" if output.console.is_terminal and len(text) > room else text
        mark, style = ("✓", "green") if check.routes else ("✗", "red")
        output.say(f"  {mark} {text}  ← {route}", style=style)
    if len(found) > _MOST_LISTED:
        output.say(f"  ✓ and {len(found) - _MOST_LISTED} more", style="green")
    for item in report.unexpected:
        output.say(f"  ✗ {item['reason']}: {item['name']}  ← {item['via']}", style="red")
    for check in report.duplicates:
        output.say(f"  ✗ doubled: {check.wanted.text}  ← {', '.join(check.routes)}", style="red")
    for name, gone in report.stale.items():
        output.say(f"  ! may be stale: {name} names {', '.join(gone)}, now gone", style="yellow")
    routes = ", ".join(f"{via} {size:,}" for via, size in report.routes.items())
    cost = f"Cost per session: {report.bytes:,} bytes, about {report.tokens:,} tokens"
    output.say(f"{cost} ({routes})." if routes else f"{cost}.")
    for note in report.notes:
        output.say(note, style="dim")
    for problem in report.problems:
        output.say(output.short_paths(f"{problem.cause} {problem.fix}"), style="red")
    passed = "Verified." if report.mode != "simulated" else "The simulation passed."
    output.say(passed if report.ok else "Not verified.", style="bold")
