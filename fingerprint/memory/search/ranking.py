"""Ranks memories for a query, and decides which are worth showing unasked. Hot path.

FTS5 narrows the store to a few candidates, and `Query` scores those on a scale that is the same
for every store, which is what lets a fixed gate work.
"""

import math

from fingerprint.memory.search.query import Candidate, Query

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

CANDIDATES = 24
POSTINGS = 1500  # the most index entries that one search reads, whatever the store's size
RUNNER_UP = 0.8  # of the best score


class Hit:
    """A memory's id, its score, and the query's words that it matched."""

    __slots__ = ("id", "score", "terms")

    def __init__(self, id: int, score: float, terms: list[str]) -> None:
        self.id = id
        self.score = score
        self.terms = terms


def rank(db: "Connection", query: str, hidden: set[int], limit: int) -> list[Hit]:
    """The memories that share a word with `query`, or clearly its meaning, best first."""
    return _hits(db, Query(db, query), hidden, limit)


def relevant(db: "Connection", prompt: str, hidden: set[int], limit: int) -> list[Hit]:
    """The memories worth putting before the model for `prompt`: usually none or one."""
    query = Query(db, prompt)
    hits = _hits(db, query, hidden, limit)
    return [
        hit for hit in hits if hit.score >= max(gate(query.memories), RUNNER_UP * hits[0].score)
    ]


def gate(memories: int) -> float:
    """The score that a memory needs. The best chance match grows with the size of the store."""
    return 0.34 + 0.062 * math.log(memories + 2)


def _hits(db: "Connection", query: Query, hidden: set[int], limit: int) -> list[Hit]:
    hits = []
    for key in _candidates(db, query, hidden, max(limit, CANDIDATES)):
        row = db.execute("SELECT * FROM search_text WHERE rowid = ?", (key,)).fetchone()
        memory = Candidate(*row)
        score = query.score(memory)
        if score >= gate(query.memories) or memory.strengths.keys() & query.words.keys():
            hits.append(Hit(key, score, query.matches(memory)))
    return sorted(hits, key=lambda hit: (-hit.score, hit.id))[:limit]


def _candidates(db: "Connection", query: Query, hidden: set[int], count: int) -> list[int]:
    expression = _expression(query)
    if not expression:
        return []
    # The inner limit bites only when even the rarest term is in thousands of memories.
    rows = db.execute(
        "SELECT id FROM (SELECT rowid AS id, bm25(search_text, 3, 1) AS cost FROM search_text"
        " WHERE search_text MATCH ? LIMIT ?) ORDER BY cost LIMIT ?",
        (expression, 2 * POSTINGS + len(hidden), count + len(hidden)),
    ).fetchall()
    return [key for (key,) in rows if key not in hidden][:count]


def _expression(query: Query) -> str:
    """An FTS5 query for the rarest terms, then their neighbours, until the budget is spent.

    Terms hold only letters and digits, so quoting them leaves no syntax to a prompt.
    """
    phrases: list[str] = []
    spent = 0
    for column, terms in (("", list(query.words)), ("head:", query.related)):
        for holders, term in sorted((query.holders.get(term, 0), term) for term in terms):
            if holders and (spent + holders <= POSTINGS or not phrases):
                phrases.append(f'{column}"{term}"')
                spent += holders
    return " OR ".join(phrases)
