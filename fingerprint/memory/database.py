"""SQLite for the hot path, without the imports that the `sqlite3` package adds."""

import _sqlite3
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

Error = _sqlite3.Error

_WAIT_SECONDS = 4


def connect(path: str, *, scratch: bool = False) -> "Connection":
    """The database, or with `scratch` a copy in memory that leaves the disk alone."""
    db = _sqlite3.connect(":memory:" if scratch else path, _WAIT_SECONDS, isolation_level=None)
    if not scratch:
        # A killed process still rolls back; only a power cut can cost the last records.
        db.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = TRUNCATE")
    elif os.path.isfile(path):
        source = _sqlite3.connect(path, _WAIT_SECONDS)
        try:
            source.execute("PRAGMA schema_version")  # `backup` would wait on a lock for ever
            source.backup(db)
        except Error:
            pass
        source.close()
    return db


def begin(db: "Connection") -> "Connection":
    """Take the write lock now. Use as `with begin(db):`, which commits or rolls back."""
    db.execute("BEGIN IMMEDIATE")
    return db


def version(db: "Connection") -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def is_damaged(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    db = _sqlite3.connect(path, _WAIT_SECONDS)
    try:
        return bool(db.execute("PRAGMA quick_check").fetchone()[0] != "ok")
    except Error as error:
        return not isinstance(error, _sqlite3.OperationalError)  # locked or read-only is not damage
    finally:
        db.close()
