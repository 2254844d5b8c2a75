"""Plain JSON values: their types, and their shortest text."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any

import msgspec

BROAD_TYPES = ("string", "number", "boolean", "array", "object", "null")
"""Every value has exactly one of these."""
_TYPE_NAMES = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}


def type_of(value: Any) -> str:
    return _TYPE_NAMES.get(type(value), "null")


def broad(type_name: str) -> str:
    return "number" if type_name == "integer" else type_name


def distinct(values: Iterable[Any]) -> list[Any]:
    """Without repeats. Unlike a set, it takes lists and objects, and tells `true` from `1`."""
    return list({repr(value): value for value in values}.values())


def stated_fields(struct: msgspec.Struct) -> dict[str, Any]:
    """The fields that are not at their default."""
    values = ((name, getattr(struct, name), default) for name, default in _defaults(type(struct)).items())
    return {name: value for name, value, default in values if value != default}


@cache
def _defaults(kind: type[msgspec.Struct]) -> dict[str, Any]:
    return {
        field.name: field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
        for field in msgspec.structs.fields(kind)
    }


compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=stated_fields).encode
