"""Compares what two forms of one type allow, apart from their properties and items."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import jsonschema_rs

from toolkiln_codegen.api import Schema
from toolkiln_codegen.diff.facts import Fact, differ, show, was_now
from toolkiln_codegen.diff.forms import WORDING, Form
from toolkiln_codegen.subschemas import UNIONS

Unchanged = Callable[[Any, Any], bool]

_SIZES = {"string": "Length", "array": "Items", "object": "Properties"}
_BOOLEANS = {b"true": True, b"false": False}
_ENCODINGS = ("format", "contentEncoding", "contentMediaType")
_SCALAR_LIMITS = frozenset(
    {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "pattern", "minLength", "maxLength"}
)
_UNDERSTOOD = _SCALAR_LIMITS | frozenset(
    {"type", "enum", "const", "default", "$ref", "allOf", *UNIONS, *WORDING, *_ENCODINGS}
    | {"properties", "required", "additionalProperties", "items", "prefixItems", "uniqueItems"}
    | {end + size for end in ("min", "max") for size in _SIZES.values()}
)


def compare_limits(old: Form, new: Form, unchanged: Unchanged) -> Iterator[Fact]:
    yield from _values(old, new)
    yield from _other_keywords(old, new, unchanged)
    yield from _encodings(old, new)
    if old.whole != new.whole:
        yield Fact("type removed" if new.whole else "type added", f"was {old.label}, now {new.label}")
    if _listed_values_still_fit(old, new):
        return
    if old.type == "number":
        yield from _bounds(old, new)
        yield from _multiples(old, new)
    if old.type in _SIZES:
        yield from _sizes(old, new, _SIZES[old.type])
    if old.type == "string":
        before, after = set(old.each("pattern", str)), set(new.each("pattern", str))
        if before != after:
            detail = was_now(" and ".join(sorted(before)) or None, " and ".join(sorted(after)) or None)
            yield _moved(bool(after - before), f"pattern {detail}")
    if old.type == "array" and (unique := any(new.each("uniqueItems"))) != any(old.each("uniqueItems")):
        yield _moved(unique, f"uniqueItems {was_now(not unique, unique)}")


def compare_wording(old: Sequence[Schema], new: Sequence[Schema]) -> Iterator[Fact]:
    for keyword in WORDING:
        before, after = ([part[keyword] for part in parts if keyword in part] for parts in (old, new))
        if (before or after) and differ(before, after):
            yield Fact("reworded", f"{keyword} {was_now(_only(before), _only(after))}")


def compare_defaults(old: Sequence[Schema], new: Sequence[Schema]) -> Iterator[Fact]:
    before, after = ([part["default"] for part in parts if "default" in part][:1] for parts in (old, new))
    if differ(before, after):
        kind = "default changed" if before and after else "default added" if after else "default removed"
        yield Fact(kind, f"default {was_now(_only(before), _only(after))}")


def _only(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else values or None


def _moved(tighter: bool, detail: str) -> Fact:
    return Fact("narrowed" if tighter else "widened", detail)


def _values(old: Form, new: Form) -> Iterator[Fact]:
    before, after = (form.values or (_BOOLEANS if form.type == "boolean" else None) for form in (old, new))
    if before is not None and after is not None:
        if lost := [value for key, value in before.items() if key not in after]:
            yield Fact("narrowed", f"no longer {show(lost)}")
        if gained := [value for key, value in after.items() if key not in before]:
            yield Fact("widened", f"now also {show(gained)}")
    elif after is not None:
        yield Fact("narrowed", f"now only {show(list(after.values()))}")
    elif before is not None:
        yield Fact("widened", f"no longer only {show(list(before.values()))}")


def _listed_values_still_fit(old: Form, new: Form) -> bool:
    """An enum that gives way to a range or a pattern loses nothing if each of its values is within them."""
    if not old.values or new.values or old.type not in ("string", "number"):
        return False
    limits = [{keyword: part[keyword] for keyword in _SCALAR_LIMITS & part.keys()} for part in new.parts]
    try:
        validator = jsonschema_rs.Draft202012Validator({"allOf": [True, *limits]})
    except ValueError:
        return False
    return all(map(validator.is_valid, old.values.values()))


def _bounds(old: Form, new: Form) -> Iterator[Fact]:
    for keyword, sign in (("minimum", 1), ("maximum", -1)):
        (before, was), (after, now) = (_bound(form, keyword, sign, old.whole or new.whole) for form in (old, new))
        if before != after:
            yield _moved(after > before, f"{keyword} was {was}, now {now}")


def _bound(form: Form, keyword: str, sign: int, whole: bool) -> tuple[tuple[float, bool], str]:
    """The tightest bound at one end, as a rank that grows with tightness, and in words."""
    bounds = [((-math.inf, False), "none")]
    for exclusive, name in ((False, keyword), (True, f"exclusive{keyword.title()}")):
        for value in form.each(name, int | float):
            rank = (sign * value, exclusive)
            if whole:
                rank = (math.floor(sign * value) + 1 if exclusive else math.ceil(sign * value), False)
            bounds.append((rank, f"{value} (exclusive)" if exclusive else str(value)))
    return max(bounds)


def _multiples(old: Form, new: Form) -> Iterator[Fact]:
    before, after = (form.each("multipleOf", int | float) for form in (old, new))
    if set(before) != set(after):
        steps = [Fraction(str(step)) for step in [*before, *([1] if old.whole else [])]]
        still_fits = all(any(step % Fraction(str(wanted)) == 0 for step in steps) for wanted in after if wanted)
        yield _moved(not still_fits, f"multipleOf {was_now(_only(before), _only(after))}")


def _sizes(old: Form, new: Form, size: str) -> Iterator[Fact]:
    before, after = (max(form.each(f"min{size}", int | float), default=0) for form in (old, new))
    if before != after:
        yield _moved(after > before, f"min{size} {was_now(before, after)}")
    before, after = (min(form.each(f"max{size}", int | float), default=None) for form in (old, new))
    if before != after:
        yield _moved(after is not None and (before is None or after < before), f"max{size} {was_now(before, after)}")


def _encodings(old: Form, new: Form) -> Iterator[Fact]:
    """A format is not enforced, but a date that becomes a timestamp, or text that becomes base64, is another type."""
    for keyword in _ENCODINGS:
        before, after = (sorted(set(form.each(keyword, str))) for form in (old, new))
        if before != after:
            respelled = (before and after) or keyword == "contentEncoding" or "binary" in before + after
            kind = "type changed" if old.type == "string" and respelled else "reworded"
            if old.type == "number" and {*before, *after} == {"int32", "int64"} and before and after:
                kind = "narrowed" if "int32" in after else "widened"
            yield Fact(kind, f"{keyword} {was_now(_only(before), _only(after))}")


def _other_keywords(old: Form, new: Form, unchanged: Unchanged) -> Iterator[Fact]:
    """`not`, `if`, `patternProperties` and the like: any change but a removal may refuse a value that was fine."""
    were, are = _unread(old), _unread(new)
    for keyword in sorted({*were, *are}):
        before, after = were.get(keyword, []), are.get(keyword, [])
        if unchanged(before, after):
            continue
        if keyword.startswith("x-") or keyword in ("readOnly", "writeOnly"):
            kind = "reworded"
        elif keyword.startswith("dependent") and all(any(unchanged(was, now) for was in before) for now in after):
            if len(before) == len(after):
                continue
            kind = "widened"
        else:
            # Without its `patternProperties`, a closed object allows less.
            kind = "unjudged" if after or keyword == "patternProperties" else "widened"
        detail = was_now(_only(before), _only(after)) if differ(before, after) else "refers to a schema that changed"
        yield Fact(kind, f"{keyword} {detail}")


def _unread(form: Form) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    for part in form.parts:
        for keyword in part.keys() - _UNDERSTOOD:
            if keyword in ("dependentRequired", "dependentSchemas") and isinstance(part[keyword], dict):
                for name, value in part[keyword].items():
                    # Each is a list of demands that hold apart, so that dropping one is not taken for a change.
                    demands = value["allOf"] if isinstance(value, dict) and value.keys() == {"allOf"} else value
                    found.setdefault(f"{keyword}.{name}", []).extend(demands if isinstance(demands, list) else [value])
            else:
                found.setdefault(keyword, []).append(part[keyword])
    return found
