"""Masking secrets, the user's own listed literals among them."""

from pathlib import Path

from fingerprint import files
from fingerprint.memory.capture import secrets
from fingerprint.places import Places

LITERALS = "secrets.txt"  # one to a line, in the private folder of the project or of the user


def literals_file(places: Places) -> Path:
    return Path(places.state, LITERALS)


def redact(places: Places, text: str) -> secrets.Redacted:
    lists = [file for file in map(literals_file, (places, Places())) if file.exists()]
    lines = [line for file in lists for line in files.read_text(file).split("\n")]
    return secrets.redact(text, [line for line in lines if not line.startswith("# ")])
