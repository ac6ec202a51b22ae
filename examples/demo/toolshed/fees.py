"""What a member owes."""

CENTS_PER_DAY = 50
GRACE_DAYS = 2


def late_fee(days_late: int, replacement_cents: int) -> int:
    return min(max(days_late - GRACE_DAYS, 0) * CENTS_PER_DAY, replacement_cents // 4)


def deposit(replacement_cents: int) -> int:
    return 2_000 if replacement_cents > 15_000 else 0
