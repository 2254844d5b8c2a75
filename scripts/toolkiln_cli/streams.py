"""Standard streams that cannot change a command's outcome by being closed, or by lacking a character."""

import io
import os
import sys
from pathlib import Path
from typing import Any, TextIO

from toolkiln.errors import UsageError


class _Output(io.FileIO):
    """After `| head` has left, the command finishes and keeps its own exit code: a write that worked is no failure."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            with Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), self.fileno())
            if isinstance(error, BrokenPipeError):
                return len(data)
            raise UsageError(f"The output cannot be written: {error.strerror}") from None


def settle() -> None:
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    sys.stdout, sys.stderr = _output(sys.stdout), _output(sys.stderr)


def _output(stream: TextIO | None) -> TextIO:
    """A file or a pipe gets UTF-8, as JSON and Markdown need. A terminal gets what it can show."""
    raw = _Output(stream.fileno(), "w", closefd=False) if stream else _Output(os.devnull, "w")
    encoding = stream.encoding if stream and stream.isatty() else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(raw), encoding, "backslashreplace", line_buffering=True)
