"""Keeps the search tables in step with the memories. Runs only when a file has changed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from fingerprint.memory.search.words import terms

VERSION = 1


@dataclass(frozen=True)
class Document:
    name: str
    stem: str
    description: str
    body: str
    keywords: Sequence[str] = ()
    links: Sequence[str] = ()


def create(db: Connection) -> None:
    db.execute("CREATE VIRTUAL TABLE search_text USING fts5(head, body, tokenize=ascii)")


def update(db: Connection, added: Mapping[int, Document], removed: Iterable[int]) -> None:
    db.executemany("DELETE FROM search_text WHERE rowid = ?", [(key,) for key in removed])
    for key, document in added.items():
        head = " ".join([document.name, document.stem, document.description, *document.keywords])
        db.execute(
            "INSERT INTO search_text (rowid, head, body) VALUES (?, ?, ?)",
            (key, " ".join(terms(head)), " ".join(terms(document.body))),
        )
