"""When to text a member."""


def send_hour(wanted: int) -> int:
    return min(max(wanted, 9), 19)
