"""Memories that name a file, a symbol or a flag that has gone or changed."""

from fingerprint.review.stale.finder import find_stale
from fingerprint.review.stale.finding import Stale

__all__ = ["Stale", "find_stale"]
