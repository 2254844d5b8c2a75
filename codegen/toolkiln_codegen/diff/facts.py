"""A difference between two packages, before any rule has judged it."""

import json
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

canonical = msgspec.json.Encoder(order="sorted").encode
"""Compare values through this: Python's `==` takes `true` for `1`."""

_LONGEST_VALUE = 120


@dataclass(frozen=True)
class Fact:
    kind: str
    detail: str = ""
    where: str = ""
    """An argument, a result field or a setting."""
    tools: tuple[str, ...] = ()
    """Empty when the fact is about the server."""
    schema: str = ""
    """The shared schema that holds the change. `where` is then one of the ways to it."""


def show(value: Any) -> str:
    text = json.dumps(msgspec.to_builtins(value), ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "..."


def was_now(old: Any, new: Any) -> str:
    if isinstance(old, str) and isinstance(new, str) and max(len(old), len(new)) > _LONGEST_VALUE:
        # Two long texts are shown from just before the place where they part.
        parting = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
        if (start := parting - 30) > 0:
            old, new = "..." + old[start:], "..." + new[start:]
    return f"was {'none' if old is None else show(old)}, now {'none' if new is None else show(new)}"


def differ(old: Any, new: Any) -> bool:
    return canonical(old) != canonical(new)


def compare_rest(old: msgspec.Struct, new: msgspec.Struct, judged: Container[str]) -> Iterator[Fact]:
    """A field that the package format gains is reported even before it has a rule."""
    for name in old.__struct_fields__:
        if name not in judged and differ(before := getattr(old, name), after := getattr(new, name)):
            yield Fact("unknown-change", was_now(before, after), name)
