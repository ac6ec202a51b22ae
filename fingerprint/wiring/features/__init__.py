"""Wiring that one feature needs beyond skills and allow rules: a module named after the feature.

Each has `targets(setup, wanted) -> list[Target]`, and is also asked when the spec lacks the
feature, or on `uninstall`, so that it can take its files away.
"""
