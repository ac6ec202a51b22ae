"""Lending a tool and taking it back."""

from datetime import date, timedelta

LOAN_DAYS = 7
CLOSED_ON = (0, 6)


def due_date(lent: date) -> date:
    due = lent + timedelta(days=LOAN_DAYS)
    while due.weekday() in CLOSED_ON:
        due += timedelta(days=1)
    return due


def may_renew(renewals: int, people_waiting: int) -> bool:
    return renewals < 2 and people_waiting == 0


def available_from(returned: date, has_battery: bool) -> date:
    return returned + timedelta(days=1 if has_battery else 0)
