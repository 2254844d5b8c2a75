"""Looking into JSON Schemas: their subschemas, and what references and `allOf` add up to."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from toolkiln_codegen.api import Schema

Definitions = Mapping[str, Schema]

REFERENCE = "#/$defs/"
UNIONS = ("anyOf", "oneOf")
SAME_VALUE = frozenset({"allOf", *UNIONS, "not", "if", "then", "else", "dependentSchemas"})
"""The keywords whose subschemas describe the value itself, and not something inside it."""
_MAPS = frozenset({"properties", "patternProperties", "dependentSchemas"})
_LISTS = frozenset({"allOf", *UNIONS, "prefixItems"})
_SINGLES = frozenset(
    {"items", "contains", "unevaluatedItems", "additionalProperties", "unevaluatedProperties", "propertyNames"}
    | {"not", "if", "then", "else", "contentSchema"}
)
NESTING = _MAPS | _LISTS | _SINGLES
"""Every keyword that holds schemas."""


def subschemas(schema: Schema, keywords: frozenset[str] = NESTING) -> Iterator[Schema]:
    """The direct subschemas under some keywords."""
    for keyword, value in schema.items():
        if keyword in keywords and not isinstance(value, bool):
            yield from value.values() if keyword in _MAPS else value if keyword in _LISTS else [value]


def referrers(schema: Schema, keywords: frozenset[str] = NESTING) -> Iterator[Schema]:
    """Each schema with a `$ref`, from this one down through some keywords. References are not followed."""
    if "$ref" in schema:
        yield schema
    for member in subschemas(schema, keywords):
        yield from referrers(member, keywords)


def referred_names(schema: Schema, keywords: frozenset[str] = NESTING) -> list[str]:
    return [target(each) for each in referrers(schema, keywords)]


def map_subschemas(schema: Schema, change: Callable[[str, Schema], Schema]) -> Schema:
    """A copy with each direct subschema replaced by `change(keyword, subschema)`."""
    copy = dict(schema)
    for keyword, value in schema.items():
        if keyword in _MAPS:
            copy[keyword] = {name: change(keyword, member) for name, member in value.items()}
        elif keyword in _LISTS:
            copy[keyword] = [change(keyword, member) for member in value]
        elif keyword in _SINGLES and isinstance(value, dict):
            copy[keyword] = change(keyword, value)
    return copy


def reachable(schema: Schema, definitions: Definitions) -> dict[str, Schema]:
    """The definitions that a schema refers to, at any remove."""
    reached: dict[str, Schema] = {}
    pending = referred_names(schema)
    while pending:
        if (name := pending.pop()) not in reached:
            reached[name] = definitions[name]
            pending += referred_names(reached[name])
    return reached


def target(schema: Schema) -> str:
    """The name of the definition that a schema refers to."""
    reference: str = schema["$ref"]
    return reference.removeprefix(REFERENCE)


def types(schema: Schema) -> list[str]:
    stated = schema.get("type", [])
    return [stated] if isinstance(stated, str) else list(stated)


def listed_values(schema: Schema) -> list[Any]:
    """What `const` or `enum` allows. Empty without them."""
    return [schema["const"]] if "const" in schema else schema.get("enum", [])


def with_null(schema: Schema) -> Schema:
    """A copy whose own `type`, `const` and `enum` let null through."""
    schema = dict(schema)
    if "type" in schema and "null" not in types(schema):
        schema["type"] = [*types(schema), "null"]
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    if "enum" in schema and None not in schema["enum"]:
        schema["enum"] = [*schema["enum"], None]
    return schema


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
        if optional:
            part = with_null(part)
        for keyword, value in part.items():
            merged[keyword] = _merge(keyword, merged[keyword], value) if keyword in merged else value
    return merged


def _merge(keyword: str, outer: Any, inner: Any) -> Any:
    match keyword:
        case "properties":
            return outer | {name: _both(outer.get(name), member) for name, member in inner.items()}
        case "required":
            return list(dict.fromkeys([*outer, *inner]))
        case "enum":
            return [value for value in outer if value in inner] or outer
        case "items":
            return _both(outer, inner)
        case "additionalProperties" if outer is True or inner is False:
            return inner
    return outer


def _both(first: Schema | None, second: Schema) -> Schema:
    return second if not first or first == second else {"allOf": [first, second]}
