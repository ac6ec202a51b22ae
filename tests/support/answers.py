"""Answers that several tests start from."""

ROLE = "Backend engineer, ten years of Go"
PROJECT = "Billing service that syncs subscriptions"
INVARIANT = "Money is integer cents"
CORRECTION = "Never mock the database in integration tests"

STATIC = f'role = "{ROLE}"\nproject = "{PROJECT}"\ninvariants = ["{INVARIANT}"]\n'
TRIGGERS = 'forget = ["corrections", "file-gotchas", "recurring-errors"]\n'
HOOKED = STATIC + TRIGGERS + f'corrections = ["{CORRECTION}"]\n'


def memory(description, body="", **fields):
    lines = [f"{key}: {value}" for key, value in {"description": description, **fields}.items()]
    return "---\n" + "\n".join(lines) + f"\n---\n{body or description}\n"
