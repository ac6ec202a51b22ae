"""Ranks memories for a query, and decides which are worth showing unasked. Hot path."""

from fingerprint.memory.search.words import analyse, chunks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection


class Hit:
    """A memory's id, its score, and the query's words that it matched."""

    __slots__ = ("id", "score", "terms")

    def __init__(self, id: int, score: float, terms: list[str]) -> None:
        self.id = id
        self.score = score
        self.terms = terms


def rank(db: "Connection", query: str, hidden: set[int], limit: int) -> list[Hit]:
    """The memories that match `query` at all, best first."""
    words = dict([pair for chunk in chunks(query[:2000]) for pair in analyse(chunk)][:64])
    if not words:
        return []
    rows = db.execute(
        "SELECT rowid, -bm25(search_text, 4, 1), head || ' ' || body FROM search_text"
        " WHERE search_text MATCH ? ORDER BY 2 DESC LIMIT ?",
        (" OR ".join(f'"{term}"' for term in words), limit + len(hidden)),
    )
    return [
        Hit(key, score, [words[term] for term in dict.fromkeys(text.split()) if term in words])
        for key, score, text in rows
        if key not in hidden
    ][:limit]


def relevant(db: "Connection", prompt: str, hidden: set[int], limit: int) -> list[Hit]:
    """The memories worth putting before the model for `prompt`: usually none or one."""
    hits = rank(db, prompt, hidden, limit)
    small = db.execute("SELECT count(*) FROM search_text_docsize").fetchone()[0] < 20
    return [hit for hit in hits if (len(hit.terms) > 1 if small else hit.score > 9)]
