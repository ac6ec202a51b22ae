"""Noticing, in a process that lives long, that a memory was edited in place."""

import os
import time

from fingerprint.memory import layout
from fingerprint.memory.index import Index, sources_of

# A store larger than this is looked over at most once a second, so a burst of calls pays once.
_LARGE = 2_000


class Watch:
    """Does what `Index.catch_edits` does in half the time, by remembering the paths."""

    def __init__(self) -> None:
        self._paths: list[str] = []
        self._times: list[int] | None = None
        self._next_look = 0.0

    def catch_edits(self, index: Index) -> None:
        if time.monotonic() < self._next_look:
            return
        if self._times != list(map(_changed_at, self._paths)):
            paths = sources_of(index.places)
            for store in index.rules.stores.values():
                memories, folders = layout.walk(store)
                paths += [*folders, *(os.path.join(store, file) for file in memories)]
            times = list(map(_changed_at, paths))
            index.catch_edits()
            self._paths, self._times = paths, times
        self._next_look = time.monotonic() + (len(self._paths) > _LARGE)


def _changed_at(path: str) -> int:
    try:
        found = os.stat(path)
    except OSError:
        return 0
    return found.st_ctime_ns + found.st_mtime_ns + found.st_size
