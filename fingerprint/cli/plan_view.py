"""A plan in a terminal."""

from pathlib import Path

from fingerprint.cli import output
from fingerprint.wiring.plan import Plan, Step

_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_NEW_FILE_LINES = 25


def print_diff(plan: Plan, *, whole: bool = True) -> None:
    """Without `whole`, a long file that is new or removed is only named."""
    for step in _visible(plan):
        label = _label(step)
        lines = step.diff(label)[2:]
        entire = step.verb != "update"
        if entire and not whole and len(lines) > _NEW_FILE_LINES:
            output.say(f"{step.verb} {label} ({len(lines) - 1} lines)", style="bold")
            continue
        output.say(f"{step.verb} {label}", style="bold")
        for line in lines[entire:]:
            output.say(line, style=_STYLES.get(line[:1], "dim"))
    print_kept(plan)


def print_summary(plan: Plan) -> None:
    for step in _visible(plan):
        output.say(f"  {step.verb}d {_label(step)}")
    print_kept(plan)


def print_kept(plan: Plan) -> None:
    for step in plan.kept:
        fix = " Put the edit in the spec, or run `fingerprint apply --force` to drop it."
        advice = fix if "edit" in step.outcome.kept else ""
        output.warn(f"Kept {_label(step)}: {step.outcome.kept}.{advice}")


def _visible(plan: Plan) -> list[Step]:
    """The tool's private folder is its own business."""
    return [step for step in plan.changes if not step.path.is_relative_to(plan.places.state)]


def _label(step: Step) -> str:
    label = output.short_path(step.path)
    if step.path.is_symlink():
        return f"{label} -> {output.short_path(Path(step.path).resolve())}"
    return label
