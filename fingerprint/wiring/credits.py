"""The part of an audit that a spec quotes."""

import re

from fingerprint.audit.matrix import Matrix, bundled_matrix
from fingerprint.spec import catalogue
from fingerprint.spec.model import Audit, DecayRule


def to_keep(matrix: Matrix) -> Audit:
    """Nothing of the bundled matrix, which every clone has."""
    return Audit() if matrix.bundled else _summarise(matrix)


def in_full(kept: Audit) -> Audit:
    return kept if kept.sources else _summarise(bundled_matrix())


def shareable_source(source: str) -> str:
    """`owner/name` or a URL without its credentials; for a folder, just its name."""
    if re.fullmatch(r"[\w-]+/[\w.-]+", source):
        return source
    if re.match(r"(?!file:)[a-z+]{2,}://|[\w.-]+@[\w.-]+:", source):
        return re.sub(r"(?<=://)[^/]*@|[?#].*", "", source)
    return re.split(r"[/\\]", source.rstrip("/\\"))[-1]


def _summarise(matrix: Matrix) -> Audit:
    data = matrix.to_json()
    data["repos"] = [repo | {"source": shareable_source(repo["source"])} for repo in data["repos"]]
    matrix = Matrix.from_json(data)
    seen = {strategy.name: matrix.seen_in(strategy.signals) for strategy in catalogue.load()}
    return Audit(
        sources=tuple(f"{r.source}@{(r.commit or '')[:7]}".rstrip("@") for r in matrix.repos),
        matrix=matrix.markdown() if matrix.rows() else "",
        seen={name: tuple(sources) for name, sources in seen.items() if sources},
        decay={
            repo.source: DecayRule(rule=repo.decay_rule, numbers=numbers)
            for repo in matrix.repos
            if repo.decay_rule
            and (numbers := {k: n for k, n in repo.decay_numbers.items() if n > 1})
        },
    )
