"""Tolerant access to a document's data, in which any value may be missing or of the wrong kind."""

import json
from typing import Any

Raw = dict[str, Any]


class Fault(Exception):
    """Something wrong that concerns only the operations that use it."""


def as_dict(value: Any) -> Raw:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    """A lone value counts as a list of one."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return str(value)
    return json.dumps(value) if isinstance(value, int | float) else ""


def is_true(value: Any) -> bool:
    """YAML 1.2 reads `yes` and `on` as text, but where OpenAPI wants a boolean they can mean only one thing."""
    return value is True or (isinstance(value, str) and value.lower() in ("true", "yes", "on"))
