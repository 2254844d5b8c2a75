"""JSON Schema counts 5.0 as an integer, and some hosts write every number so. Most servers refuse it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec
from jsonschema_rs import ValidationError, Validator

from toolkiln.arguments.slips import Path, with_changes

_MOST_PLACES = 10_000
_encode = msgspec.json.Encoder().encode
_find_whole_float = re.compile(rb"\.0[],}]").search


def respell_integers(arguments: dict[str, Any], validator: Validator) -> dict[str, Any]:
    """Writes 5.0 as 5 wherever the schema asks for an integer. Any other number keeps its spelling."""
    if not _find_whole_float(_encode(arguments)):
        return arguments
    samples: dict[Path, Path] = {}
    _sample(arguments, (), (), samples)
    # The validator knows which places want an integer, through any reference or union: those that refuse a half.
    halves = with_changes(arguments, dict.fromkeys(islice(samples.values(), _MOST_PLACES), 0.5))
    wanting = {path for error in validator.iter_errors(halves) for path in _wanting_integers(error)}
    places = {place for place, path in samples.items() if path in wanting}
    return _respelt(arguments, (), places) if places else arguments


def _sample(value: Any, place: Path, path: Path, samples: dict[Path, Path]) -> None:
    """Finds one whole float for each place. A list's items share a place, so a long list costs one question."""
    if isinstance(value, dict):
        for key, item in value.items():
            _sample(item, (*place, key), (*path, key), samples)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _sample(item, (*place, 0), (*path, index), samples)
    elif isinstance(value, float) and value.is_integer():
        samples.setdefault(place, path)


def _respelt(value: Any, place: Path, places: set[Path]) -> Any:
    if isinstance(value, dict):
        return {key: _respelt(item, (*place, key), places) for key, item in value.items()}
    if isinstance(value, list):
        return [_respelt(item, (*place, 0), places) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and place in places else value


def _wanting_integers(error: ValidationError) -> Iterator[Path]:
    details = error.kind.as_dict()
    if "integer" in details.get("types", ()):
        yield tuple(error.instance_path)
    for branch in details.get("context", ()):
        for inner in branch:
            yield from _wanting_integers(inner)
