"""Ticket logs as people have them."""

import json

LOG = ".claude/memory/features.json"
ANSWERS = 'forget = ["already-built"]\n'

EXISTING = """{
    "version": "1.0",
    "last_updated": "2025-03-02T09:00:00Z",
    "team": {"name": "Caf\\u00e9"},
    "features": {
        "SHOP-1": {
            "summary": "Sign-in through OAuth",
            "keywords": ["user", "authentication", "oauth", "login"],
            "files": ["web/session.py"],
            "status": "implemented",
            "dev": "First Developer",
            "date": "2025-03-01",
            "points": 3.50
        },
        "SHOP-2": {
            "summary": "Export orders as CSV",
            "keywords": ["export", "orders", "csv"],
            "files": [],
            "status": "planned",
            "reviewer": null
        }
    }
}
"""


def tickets(box, folder=""):
    return json.loads((box.root / folder / LOG).read_text(encoding="utf-8-sig"))["features"]


def summaries(box, folder=""):
    return {id: fields["summary"] for id, fields in tickets(box, folder).items()}


def clone(box, name="second clone"):
    """Another developer's copy, which `box` can pull from by its path."""
    folder = box.base / name
    box.git("clone", "-q", box.root, folder)
    box.git("config", "user.name", "Second Developer", cwd=folder)
    return folder
