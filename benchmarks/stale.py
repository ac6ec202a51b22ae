"""Measure the stale finder on a real store in its own repository.

    python benchmarks/stale.py CHECKOUT [--seed N] [--rounds N] [--uncommitted] [--list] [--time]

Each round deletes a few files, symbols or flags that memories name, in a temporary clone. They are
chosen from the code's side, by looking for what the repository defines in the memories' raw text,
so the finder's own reading of a memory has no say. `--list` prints the findings on the untouched
checkout, which have to be judged by reading.
"""

import argparse
import random
import re
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from fingerprint.memory import record
from fingerprint.memory.record import Memory
from fingerprint.review.stale.finder import find_stale

PER_ROUND = 4
STORE = re.compile(r"\.claude/[\w-]*memory/")
NOT_CODE = re.compile(r"\.(md|txt|lock|json|svg)$|(^|/)tests?/|[._]test\.|Test\.")
DEFINITIONS = {
    "symbol": re.compile(
        r"\b(?:def|class|function|fn|func|fun|struct|enum|interface|const) +(\w*[a-z][_A-Z]\w+)"
        r"|^(\w+_\w+)\(\) *\{|^(?:export |ARG |const )?([A-Z]+_[A-Z_]+) ?=",
        re.MULTILINE,
    ),
    "flag": re.compile(
        r"^[\s|\w-]*?(?<![\w-])(--[a-z][a-z-]+)(?:=\*)?(?: *\| *-\w)?\)|[\"'](--[a-z][a-z-]+)[\"']",
        re.MULTILINE,
    ),
}


def git(root: Path, *args: str) -> str:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    command = ["git", "-C", str(root), *identity, *args]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def store(root: Path) -> list[Memory]:
    paths = sorted(root.glob(".claude/*memory/**/*.md"))
    return [record.read(path) for path in paths if path.name != "MEMORY.md"]


def sources(root: Path) -> dict[str, str]:
    paths = [path for path in git(root, "ls-files", "-z").split("\0") if not STORE.match(path)]
    real = [path for path in paths if (root / path).is_file() and not (root / path).is_symlink()]
    return {path: (root / path).read_bytes().decode("latin-1") for path in real}


def whole(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")


def candidates(code: dict[str, str], memories: list[Memory]) -> dict[str, dict[str, set[Path]]]:
    """For each kind, what could be deleted and which memories name it."""
    counts = Counter(Path(path).name for path in code)
    spellings = {("file", path, path) for path in code if "/" in path or "." in path}
    spellings |= {
        ("file", path, name)
        for path in code
        if counts[name := Path(path).name] == 1 and "." in name
    }
    for path, text in code.items():
        for kind, pattern in DEFINITIONS.items():
            found = [] if NOT_CODE.search(path) else pattern.findall(text)
            spellings |= {(kind, "".join(groups), "".join(groups)) for groups in found}
    named: dict[str, dict[str, set[Path]]] = defaultdict(lambda: defaultdict(set))
    for kind, target, spelling in sorted(spellings):
        for memory in (memory for memory in memories if spelling in memory.text):
            edge = r"(?<![\w./-])" if kind == "file" else r"(?<![\w-])"
            if re.search(rf"{edge}{re.escape(spelling)}(?![\w-]|\.\w)", memory.text):
                named[kind][target].add(memory.path)
    return named


def plant(root: Path, code: dict[str, str], kind: str, target: str) -> None:
    """Delete a file, or every line of code with a name. Documentation goes on mentioning it."""
    if kind == "file":
        (root / target).unlink()
        return
    for path, text in code.items():
        if target in text and not path.endswith(".md"):
            lines = (root / path).read_bytes().decode("latin-1").splitlines(keepends=True)
            kept = [line for line in lines if not whole(target).search(line)]
            (root / path).write_bytes("".join(kept).encode("latin-1"))


def measure(root: Path, seed: int, rounds: int, commit: bool) -> None:
    memories, code, start = store(root), sources(root), git(root, "rev-parse", "HEAD").strip()
    for kind, named in sorted(candidates(code, memories).items()):
        targets = random.Random(seed).sample(sorted(named), min(len(named), rounds * PER_ROUND))
        flagged: dict[str, set[Path]] = {}
        for first in range(0, len(targets), PER_ROUND):
            planted = targets[first : first + PER_ROUND]
            for target in planted:
                plant(root, code, kind, target)
            if commit:
                git(root, "commit", "-qam", "Plant deletions", "--no-verify", "--allow-empty")
            lost = [stale for stale in find_stale(root, memories) if stale.change != "changed"]
            for target in planted:
                hits = (s.memory.path for s in lost if f"/{target}".endswith(f"/{s.subject}"))
                flagged[target] = named[target].intersection(hits)
                for path in sorted(named[target] - flagged[target]):
                    print(f"  missed {kind} {target} in {path.name}")
            git(root, "reset", "-q", "--hard", start)
        found, pairs = sum(map(bool, flagged.values())), sum(map(len, flagged.values()))
        wanted = sum(len(named[target]) for target in targets)
        print(f"{kind}: {found}/{len(targets)} deletions found, {pairs}/{wanted} memories flagged")


def time_it(root: Path) -> None:
    memories = store(root)
    for size in (1_000, 10_000):
        copies = (memories[number % len(memories)] for number in range(size))
        many = [replace(copy, body=f"{copy.body}\n\n{n}") for n, copy in enumerate(copies)]
        start, cpu = time.perf_counter(), time.process_time()
        find_stale(root, many)
        wall, cpu = time.perf_counter() - start, time.process_time() - cpu
        print(f"{size} memories: {wall:.1f} s, {cpu:.1f} s of CPU outside git")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=10)
    parser.add_argument("--uncommitted", action="store_true", help="leave deletions uncommitted")
    parser.add_argument("--list", action="store_true", help="print the unplanted findings")
    parser.add_argument("--time", action="store_true", help="time the store, repeated to size")
    options = parser.parse_args()
    checkout = options.checkout.resolve()
    if options.list:
        for stale in find_stale(checkout, store(checkout)):
            print(f"{stale.memory.path.name}: {stale.reason}")
    elif options.time:
        time_it(checkout)
    else:
        with tempfile.TemporaryDirectory() as folder:
            git(checkout, "clone", "-q", "--shared", ".", folder)
            measure(Path(folder), options.seed, options.rounds, not options.uncommitted)


if __name__ == "__main__":
    main()
