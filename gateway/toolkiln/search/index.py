"""Ranks tools for a plain-language query, by BM25."""

import re
import sqlite3
from collections.abc import Callable, Sequence
from itertools import islice

from toolkiln.catalog import Entry
from toolkiln.registration import Tool


class Index:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._tools = [entry.tool for entry in entries]
        self._database = sqlite3.connect(":memory:")
        self._database.execute("CREATE VIRTUAL TABLE tools USING fts5(name, path, description, tokenize='porter')")
        self._database.executemany(
            "INSERT INTO tools(rowid, name, path, description) VALUES (?, ?, ?, ?)",
            [
                (row, " ".join(_words(tool.name)), " ".join(_words(tool.operation.path)), tool.description)
                for row, tool in enumerate(self._tools)
            ],
        )

    def find(self, query: str, limit: int, allowed: Callable[[Tool], bool]) -> list[Tool]:
        # Quoted, a word is never an FTS5 operator.
        match = " OR ".join(f'"{word}"' for word in dict.fromkeys(_words(query)))
        if not match:
            return []
        rows = self._database.execute(
            "SELECT rowid FROM tools WHERE tools MATCH ? ORDER BY bm25(tools, 4, 2, 1), rowid", [match]
        )
        return list(islice(filter(allowed, (self._tools[row] for (row,) in rows)), limit))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", text).lower())
