"""Reads a schema as the parts that must all hold, each with the place where it is written."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from toolkiln_codegen import subschemas
from toolkiln_codegen.api import Schema

Home = tuple[str, ...]
"""`schema` or `endpoint`, its name, then the steps to a part. Inline objects are known and named by it."""

_SHAPING = ("properties", "items", "prefixItems", "enum", "oneOf", "anyOf", "patternProperties")
_IMPLIED = {"object": ("properties", "additionalProperties", "patternProperties"), "array": ("items", "prefixItems")}


class Part(NamedTuple):
    schema: Schema
    home: Home

    def inside(self, schema: Schema, *steps: str) -> "Part":
        return Part(schema, (*self.home, *steps))

    @property
    def target(self) -> str | None:
        return subschemas.target(self.schema) if "$ref" in self.schema else None

    @property
    def is_shaping(self) -> bool:
        """Whether it says more about a value's Python type than its JSON type does."""
        schema = self.schema
        return any(map(schema.get, _SHAPING)) or "const" in schema or bool(self.map_values)

    @property
    def map_values(self) -> Schema | None:
        values = self.schema.get("additionalProperties")
        return values if isinstance(values, dict) and not self.schema.get("patternProperties") else None

    def without(self, *keywords: str) -> "Part":
        return Part({key: value for key, value in self.schema.items() if key not in keywords}, self.home)


def component(name: str, schemas: Mapping[str, Schema]) -> Part:
    return Part(schemas[name], ("schema", name))


def written(parts: Iterable[Part]) -> Iterator[Part]:
    """The parts and their `allOf` members. A member's home ends in its number, which names leave out."""
    for part in parts:
        if members := part.schema.get("allOf"):
            yield from written(part.inside(member, f"#{index}") for index, member in enumerate(members))
            yield part.without("allOf")
        else:
            yield part


def flattened(parts: Iterable[Part], schemas: Mapping[str, Schema]) -> list[Part]:
    """The same with references followed, each part once, and the inherited ones first."""
    found: dict[Home, Part] = {}
    followed: set[str] = set()

    def add(some: Iterable[Part]) -> None:
        for part in written(some):
            if (name := part.target) and name not in followed:
                followed.add(name)
                add([component(name, schemas)])
            found.setdefault(part.home, part.without("$ref") if name else part)

    add(parts)
    return list(found.values())


def declared_types(parts: Sequence[Part]) -> list[str] | None:
    """The JSON types that every part allows, or None when no part names one."""
    allowed = None
    for part in parts:
        if types := subschemas.types(part.schema):
            allowed = types if allowed is None else _shared_types(allowed, types)
    return allowed


def _shared_types(first: list[str], second: list[str]) -> list[str]:
    shared = [name for name in first if name in second]
    numeric = {"integer", "number"}
    if numeric.isdisjoint(shared) and numeric.intersection(first) and numeric.intersection(second):
        shared.append("integer")  # One says integer and the other number.
    return shared


def implied_types(parts: Sequence[Part]) -> list[str]:
    return [kind for kind, keywords in _IMPLIED.items() if any(key in one.schema for one in parts for key in keywords)]


def allowed_values(parts: Sequence[Part]) -> list[Any] | None:
    """What `enum` and `const` leave, or None when they are not used."""
    allowed = None
    for part in parts:
        if values := subschemas.listed_values(part.schema):
            spelt = set(map(repr, values))
            allowed = values if allowed is None else [value for value in allowed if repr(value) in spelt]
    return allowed


def first_union(parts: Sequence[Part]) -> tuple[list[Part], list[Part]]:
    """The branches of the first `oneOf` or `anyOf`, and everything else. Branches that only add rules are dropped."""
    rest = list(parts)
    for position in range(len(rest)):
        for keyword in ("oneOf", "anyOf"):
            part = rest[position]
            if schemas := part.schema.get(keyword):
                rest[position] = part.without(keyword)
                kinds = written(Part(schema, ()) for schema in schemas)
                if any(one.is_shaping or one.target or "type" in one.schema for one in kinds):
                    return _branches(part, keyword), rest
    return [], rest


def _branches(part: Part, keyword: str) -> list[Part]:
    schemas = part.schema[keyword]
    alone = sum(schema.get("type") != "null" for schema in schemas) == 1
    labels = [Part(schema, ()).target or str(schema.get("title") or "") for schema in schemas]
    return [
        part.inside(schema, f"#{keyword}{index}", *([] if alone else [label or f"option {index + 1}"]))
        for index, (schema, label) in enumerate(zip(schemas, labels, strict=True))
    ]
