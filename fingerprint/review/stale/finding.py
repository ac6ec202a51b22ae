"""What the search for stale memories reports."""

from dataclasses import dataclass
from typing import Literal

from fingerprint.memory.record import Memory


@dataclass(frozen=True)
class Stale:
    memory: Memory
    subject: str  # the file, symbol or flag
    change: Literal["gone", "renamed", "changed"]
    reason: str
    renamed_to: str | None = None
    file: str = ""  # the subject's full path, or the file that held it
