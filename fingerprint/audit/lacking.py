"""The audited strategies that this tool's own catalogue has nothing for."""

from fingerprint.audit.matrix import STRATEGIES
from fingerprint.spec import catalogue

# Every setup has these, so no strategy in the catalogue stands for them.
_BUILT_IN = {"injection:skill", "storage:markdown"}
# The hook ranks by recency and runs the lifecycle, whichever strategies it serves.
_BUILT_IN |= {"retrieval:recency"}
_BUILT_IN |= {"decay:usage", "decay:size", "decay:consolidation", "decay:promotion"}


def lacking() -> frozenset[str]:
    offered = _BUILT_IN.union(*(strategy.signals for strategy in catalogue.load()))
    return frozenset(name for name, signals in STRATEGIES.items() if not offered >= {*signals})
