"""Looking into JSON Schemas: their subschemas, and what references and `allOf` add up to."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from toolkiln_codegen.api import Schema

Definitions = Mapping[str, Schema]

REFERENCE = "#/$defs/"
UNIONS = ("anyOf", "oneOf")
SAME_VALUE = frozenset({"allOf", *UNIONS, "not", "if", "then", "else", "dependentSchemas"})
"""The keywords whose subschemas describe the value itself, and not something inside it."""
MAPS = frozenset({"properties", "patternProperties", "dependentSchemas"})
_LISTS = frozenset({"allOf", *UNIONS, "prefixItems"})
_SINGLES = frozenset(
    {"items", "contains", "unevaluatedItems", "additionalProperties", "unevaluatedProperties", "propertyNames"}
    | {"not", "if", "then", "else", "contentSchema"}
)
NESTING = MAPS | _LISTS | _SINGLES
"""Every keyword that holds schemas."""
_TYPE_NAMES = {str: "string", bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}


def subschemas(schema: Schema) -> list[tuple[str, Schema]]:
    """Each direct subschema, with its keyword."""
    found = []

    def note(keyword: str, member: Schema) -> Schema:
        found.append((keyword, member))
        return member

    map_subschemas(schema, note)
    return found


def map_subschemas(schema: Schema, change: Callable[[str, Schema], Schema]) -> Schema:
    """A copy with each direct subschema replaced by `change(keyword, subschema)`."""
    copy = dict(schema)
    for keyword, value in schema.items():
        if keyword in MAPS:
            copy[keyword] = {name: change(keyword, member) for name, member in value.items()}
        elif keyword in _LISTS:
            copy[keyword] = [change(keyword, member) for member in value]
        elif keyword in _SINGLES and isinstance(value, dict):
            copy[keyword] = change(keyword, value)
    return copy


def reachable(schema: Schema, definitions: Definitions) -> dict[str, Schema]:
    """The definitions that a schema refers to, at any remove."""
    reached: dict[str, Schema] = {}
    pending = [schema]
    while pending:
        current = pending.pop()
        pending += (member for _, member in subschemas(current))
        if "$ref" in current and (name := target(current)) not in reached:
            reached[name] = definitions[name]
            pending.append(reached[name])
    return reached


def target(schema: Schema) -> str:
    """The name of the definition that a schema refers to."""
    reference: str = schema["$ref"]
    return reference.removeprefix(REFERENCE)


def types(schema: Schema) -> list[str]:
    stated = schema.get("type", [])
    return [stated] if isinstance(stated, str) else list(stated)


def type_of(value: Any) -> str:
    return _TYPE_NAMES.get(type(value), "null")


def branches(schema: Schema) -> list[Schema]:
    return [branch for keyword in UNIONS for branch in schema.get(keyword, ())]


def is_null(schema: Schema) -> bool:
    return types(schema) == ["null"] or schema.get("enum") == [None] or schema.get("const", ...) is None


def parts(schema: Schema, definitions: Definitions) -> Iterator[tuple[Schema, bool]]:
    """Every schema that a value must match at once, outermost first, each with whether null gets around it.

    References, `allOf` and unions with one branch besides null are followed, and are absent from what is yielded.
    """
    seen = set()
    pending = [(schema, False)]
    while pending:
        part, optional = pending.pop()
        part = dict(part)
        inner = [(member, optional) for member in part.pop("allOf", ())]
        if "$ref" in part:
            if (name := target(part)) not in seen:
                seen.add(name)
                inner.insert(0, (definitions[name], optional))
            del part["$ref"]
        for keyword in UNIONS:
            if len(others := [branch for branch in part.get(keyword, ()) if not is_null(branch)]) == 1:
                inner.append((others[0], len(part.pop(keyword)) > 1 or optional))
        yield part, optional
        pending += reversed(inner)


def flatten(schema: Schema, definitions: Definitions) -> Schema:
    """The parts of a schema as one, for reading. Where two disagree the outer wins, so it is no use for validation."""
    if "$ref" not in schema and "allOf" not in schema and "anyOf" not in schema and "oneOf" not in schema:
        return schema
    merged: Schema = {}
    for part, optional in parts(schema, definitions):
        if optional and "type" in part and "null" not in types(part):
            part["type"] = [*types(part), "null"]
        if optional and "const" in part:
            part["enum"] = [part.pop("const")]
        if optional and "enum" in part and None not in part["enum"]:
            part["enum"] = [*part["enum"], None]
        for keyword, value in part.items():
            merged[keyword] = _merge(keyword, merged[keyword], value) if keyword in merged else value
    return merged


def _merge(keyword: str, outer: Any, inner: Any) -> Any:
    match keyword:
        case "properties":
            return outer | {name: both(outer.get(name), member) for name, member in inner.items()}
        case "required":
            return list(dict.fromkeys([*outer, *inner]))
        case "enum":
            return [value for value in outer if value in inner] or outer
        case "items":
            return both(outer, inner)
        case "additionalProperties" if outer is True or inner is False:
            return inner
    return outer


def both(first: Schema | None, second: Schema) -> Schema:
    return second if not first or first == second else {"allOf": [first, second]}
