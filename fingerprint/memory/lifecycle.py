"""Fresh, dormant, prunable or pinned, and when a review falls due. On the hot path."""

import os
import time

from fingerprint.memory.usage import Usage, Use
from fingerprint.places import Places
from fingerprint.spec.rules import Rules

# Kinds of memory that do not decay.
STANDING = "standing"
DECISION = "decision"
GUARD = "guard"
ON_TRIGGER = "on-trigger"


def status(rules: Rules, use: Use, *, pinned: bool, kind: str) -> str:
    """The status of a memory that is neither proposed nor archived."""
    if pinned or use.pinned:
        return "pinned"
    if kind == ON_TRIGGER:
        return "dormant"
    if kind or not rules.decays or not _past(use, rules.dormant_after, rules.dormant_after_days):
        return "fresh"
    return "prunable" if _past(use, rules.prune_after, rules.prune_after_days) else "dormant"


def _past(use: Use, sessions: int, days: int) -> bool:
    return use.idle_days >= days if days else use.idle >= sessions


def review_due(rules: Rules, usage: Usage, places: Places) -> bool:
    """Counted from the last review, or else from when this person set the project up."""
    sessions = usage.sessions - usage.get("reviewed_session")
    marker = os.path.join(places.state, ".gitignore")  # the first file that the tool writes there
    since = usage.get("reviewed_at") or (os.path.exists(marker) and os.path.getmtime(marker))
    days = (time.time() - since) / 86_400 if since else 0
    return rules.configured and (sessions >= rules.every_sessions or days >= rules.every_days)
