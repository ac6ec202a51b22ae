"""Reading the label on a tool."""


def tool_id(scanned: str) -> str:
    return scanned.strip().upper().replace("O", "0").zfill(6)
