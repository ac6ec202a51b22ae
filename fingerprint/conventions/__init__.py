"""A repository's house style: what it declares, what its code does, and where they differ."""
