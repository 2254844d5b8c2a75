"""JSON Schema counts 5.0 as an integer, and some hosts write every number so. Most servers refuse it."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from jsonschema_rs import ValidationError, Validator

from toolkiln.arguments.slips import Path, with_changes

_encode = msgspec.json.Encoder().encode
_find_whole_float = re.compile(rb"\.0[],}]").search


def respell_integers(arguments: dict[str, Any], validator: Validator) -> dict[str, Any]:
    """Writes 5.0 as 5 wherever the schema asks for an integer. Any other number keeps its spelling."""
    if not _find_whole_float(_encode(arguments)):
        return arguments
    whole = dict(_whole_floats(arguments, ()))
    # The validator knows which places want an integer, through any reference or union: those that refuse a half.
    refusals = validator.iter_errors(with_changes(arguments, dict.fromkeys(whole, 0.5)))
    places = {path for error in refusals for path in _wanting_integers(error)}
    return with_changes(arguments, {path: int(whole[path]) for path in places & whole.keys()})


def _whole_floats(holder: dict[str, Any] | list[Any], path: Path) -> Iterator[tuple[Path, float]]:
    members: Any = holder.items() if isinstance(holder, dict) else enumerate(holder)
    for key, value in members:
        if isinstance(value, float) and value.is_integer():
            yield (*path, key), value
        elif isinstance(value, (dict, list)):
            yield from _whole_floats(value, (*path, key))


def _wanting_integers(error: ValidationError) -> Iterator[Path]:
    details = error.kind.as_dict()
    if "integer" in details.get("types", ()):
        yield tuple(error.instance_path)
    for branch in details.get("context", ()):
        for inner in branch:
            yield from _wanting_integers(inner)
