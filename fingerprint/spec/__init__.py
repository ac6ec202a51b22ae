"""The spec: what the answers call for, and the fewest strategies that provide it."""
