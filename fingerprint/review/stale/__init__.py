"""Memories that name a file, a symbol or a flag that has gone or changed."""
