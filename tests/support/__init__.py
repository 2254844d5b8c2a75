"""Helpers that drive toolkiln from outside: real processes, real sockets, real clients."""
