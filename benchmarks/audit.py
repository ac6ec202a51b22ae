"""Score the audit against labelled repositories, or rebuild the bundled matrix from them.

    python benchmarks/audit.py LABELS.json CLONES [--write-bundled]

CLONES holds one checkout for each label, named `owner+name`, at the labelled commit.
"""

import argparse
import json
import resource
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from fingerprint import files
from fingerprint.audit.findings import FIELDS, Repo
from fingerprint.audit.matrix import BUNDLED, Matrix
from fingerprint.audit.reader import read


def figures(counts: Counter[str]) -> str:
    right, extra, missed = counts["right"], counts["extra"], counts["missed"]
    precision, recall = right / (right + extra or 1), right / (right + missed or 1)
    f1 = 2 * right / (2 * right + extra + missed or 1)
    return f"precision {precision:.3f}  recall {recall:.3f}  F1 {f1:.3f}  ({right + missed} pairs)"


def compare(label: dict, repo: Repo) -> dict[str, set[str]]:
    unsure = set(label["unsure"])
    truth = {f"{name}:{value}" for name in FIELDS for value in label[name]} - unsure
    found = set(repo.signals) - unsure
    return {"right": found & truth, "extra": found - truth, "missed": truth - found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("labels", type=Path)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--write-bundled", action="store_true")
    options = parser.parse_args()

    labels = json.loads(options.labels.read_bytes())
    counts = {name: Counter[str]() for name in FIELDS}
    repos, seconds = [], []
    for label in labels:
        started = time.process_time()
        repo = read(label["repo"], options.clones / label["repo"].replace("/", "+"))
        seconds.append(time.process_time() - started)
        if repo.commit != label["commit"]:
            sys.exit(f"{label['repo']}: the clone is at {repo.commit}, not at {label['commit']}.")
        repos.append(repo)
        outcome = compare(label, repo)
        for verdict, signals in outcome.items():
            for signal in signals:
                counts[signal.partition(":")[0]][verdict] += 1
        wrong = [f"+{s}" for s in sorted(outcome["extra"])]
        wrong += [f"-{s}" for s in sorted(outcome["missed"])]
        print(f"{seconds[-1]:5.2f} s  {repo.source}  {' '.join(wrong)}")

    print()
    for name, counted in {**counts, "all": sum(counts.values(), Counter[str]())}.items():
        print(f"{name:12} {figures(counted)}")
    for key in ("is_memory_system", "complexity"):
        agreed = sum(label[key] == getattr(r, key) for label, r in zip(labels, repos, strict=True))
        print(f"{key}: {agreed} of {len(labels)} right")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        f"CPU time: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s; "
        f"peak memory {peak / (1e6 if sys.platform == 'darwin' else 1e3):.0f} MB"
    )
    if options.write_bundled:
        matrix = Matrix([repo for repo in repos if repo.is_memory_system], bundled=True)
        files.write_text(BUNDLED, json.dumps(matrix.to_json(), indent=1) + "\n")


if __name__ == "__main__":
    main()
