"""Prints the settled package, and writes it or compares it with a folder."""
