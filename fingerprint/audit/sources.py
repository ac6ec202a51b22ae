"""Turning what the user typed into a folder to read: itself, or a cached shallow clone."""

import contextlib
import hashlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from fingerprint import git
from fingerprint.errors import UserError

MAX_CLONE_SECONDS = 120
MAX_CLONE_MB = 500
_ASK_SECONDS = 15

_SHORTHAND = re.compile(r"(?:github\.com/)?([A-Za-z0-9][\w-]*/[\w.-]+?)(?:\.git)?/?", re.ASCII)
_URL = re.compile(r"(https?|ssh|git)://\w\S*|file://.+|\w[\w.-]*@\w[\w.-]*:\S+")
_ON_GITHUB = re.compile(
    r"(?:https://(?:www\.)?|git@)github\.com[/:]([\w-]+/[\w.-]+?)(?:\.git)?(?:[/?#].*)?", re.ASCII
)
_SETTINGS = {
    "core.symlinks": "false",  # a link is checked out as a small text file
    "core.hooksPath": os.devnull,
    "core.fsmonitor": "false",
}


@dataclass(frozen=True)
class Checkout:
    folder: Path
    note: str | None = None


def shown(text: str) -> str:
    """Text without the credentials that a URL in it may carry."""
    return re.sub(r"(https?://)[^/\s]*@", r"\1", text, flags=re.IGNORECASE)


def github_name(source: str) -> str | None:
    found = _SHORTHAND.fullmatch(source) or _ON_GITHUB.fullmatch(shown(source))
    return found[1] if found else None


def is_source(text: str) -> bool:
    """As against a word to search for."""
    return bool(_URL.fullmatch(text) or github_name(text) or _is_folder(text))


def local(source: str) -> Checkout | None:
    """The folder that a source names, unless it has to be cloned."""
    folder = Path(os.path.expanduser(source))
    return Checkout(folder) if _is_folder(source) and not _is_bare(folder) else None


def cloned(source: str, stop: threading.Event) -> Checkout:
    """A clone is reused while the remote's HEAD stands still, or cannot be reached."""
    url = url_of(source)
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fingerprint/clones"
    cache.mkdir(parents=True, exist_ok=True)
    clone = cache / hashlib.sha256(shown(url).encode()).hexdigest()[:24]
    with FileLock(clone.with_suffix(".lock"), timeout=MAX_CLONE_SECONDS + _ASK_SECONDS):
        if clone.exists():
            try:
                remote = run_git(["ls-remote", "--", url, "HEAD"], cache, _ASK_SECONDS, stop)
            except UserError:
                return Checkout(clone, "It could not be reached, so an earlier clone was read.")
            if remote.split()[:1] == (git.ask(clone, "rev-parse", "HEAD") or "").split():
                return Checkout(clone)
        _clone(url, clone, stop)
    return Checkout(clone)


def _is_folder(source: str) -> bool:
    return os.path.isdir(os.path.expanduser(source))


def _is_bare(folder: Path) -> bool:
    return all(os.path.exists(folder / name) for name in ("HEAD", "objects", "refs"))


def url_of(source: str) -> str:
    if _is_folder(source):
        return Path(source).expanduser().resolve().as_uri()
    if os.path.isfile(source):
        raise UserError("a file, not a folder. Give the folder that holds the repository.")
    if _URL.fullmatch(source):
        page = re.match(r"https://(www\.)?github\.com/[^/]+/[^/?#]+", source)
        return page[0] if page else source  # the address of a file's page names its repository
    if name := github_name(source):
        return f"https://github.com/{name}"
    raise UserError("no such folder, and not a git URL or an owner/name on GitHub.")


def _clone(url: str, clone: Path, stop: threading.Event) -> None:
    settings = [f"--config={key}={value}" for key, value in _SETTINGS.items()]
    shallow = ["--depth=1", "--no-tags", "--no-recurse-submodules", "--quiet", "--template="]
    with tempfile.TemporaryDirectory(dir=clone.parent, ignore_cleanup_errors=True) as staging:
        draft = Path(staging, "clone")
        arguments = ["clone", *settings, *shallow, "--origin=origin", "--", url, str(draft)]
        run_git(arguments, draft.parent, MAX_CLONE_SECONDS, stop, growing=draft)
        git.ask(draft, "remote", "remove", "origin")  # its URL may hold a token
        if clone.exists():
            clone.rename(Path(staging, "outdated"))
        draft.rename(clone)


def run_git(
    arguments: list[str],
    cwd: Path,
    seconds: int,
    stop: threading.Event,
    growing: Path | None = None,
) -> str:
    """Run git without prompts, and end it at the limits of time and size."""
    if shutil.which("git") is None:
        raise UserError("git is not installed, so only local files can be read.")
    from git import Git  # the import is slow, and fails without git

    handle = Git(cwd).execute(
        ["git", *arguments],
        as_process=True,
        start_new_session=True,  # no terminal for ssh to prompt on, and one group to end
        env={
            "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
            "GIT_TERMINAL_PROMPT": "0",
            "GIT_ASKPASS": "",
            "GIT_LFS_SKIP_SMUDGE": "1",
        },
    )
    process = handle.proc
    assert process
    deadline = time.monotonic() + seconds
    printed = None
    try:
        while printed is None:
            with contextlib.suppress(subprocess.TimeoutExpired):
                printed, complaint = process.communicate(timeout=0.3)
            if growing and _megabytes(growing) > MAX_CLONE_MB:
                raise UserError(f"larger than the limit of {MAX_CLONE_MB} MB.")
            if stop.is_set() or time.monotonic() > deadline:
                raise UserError(f"not cloned within the limit of {seconds} seconds.")
    finally:
        if process.poll() is None:
            _end(process)
    if process.returncode:
        reason = shown(complaint.decode(errors="replace")).strip().partition("\n")[0]
        raise UserError(
            f"could not be cloned ({reason.removeprefix('fatal: ')[:200]}).",
            fix="Check the name, your access to it and the network.",
        )
    return str(printed.decode(errors="replace"))


def _end(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _megabytes(folder: Path) -> float:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):  # git renames its temporary files
                total += max(os.lstat(os.path.join(parent, name)).st_size, 4096)
    return total / 1e6
