"""A memory that points at a document goes stale when the document changes."""

import hashlib
import os


def digest(path: "str | os.PathLike[str]") -> str:
    """The same in every clone, whatever line endings git gives the file."""
    with open(path, "rb") as stream:
        return hashlib.sha256(stream.read().replace(b"\r\n", b"\n")).hexdigest()[:12]


def has_changed(root: str, source: str, recorded: str) -> bool:
    """`source` is a project-relative path, with or without a `#heading`."""
    path = os.path.join(root, source.partition("#")[0])
    return bool(source and recorded) and (not os.path.isfile(path) or digest(path) != recorded)
