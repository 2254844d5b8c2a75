"""The overlay: its keys, and reading it with the line of every fault."""
