"""Memory files, their index, their ranking and their life."""
