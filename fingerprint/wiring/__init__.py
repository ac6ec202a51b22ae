"""From a spec to files. One plan serves the diff, the write, the check and the removal."""
