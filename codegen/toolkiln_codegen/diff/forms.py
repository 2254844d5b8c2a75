"""Puts a schema in a normal form, so that two spellings of one meaning compare as equal.

A schema is a choice of forms. A form has one JSON type and a list of parts that must all hold: `$ref` and `allOf`
add parts, while `oneOf`, `anyOf` and a list of types add forms. Properties and items are left for the caller to follow.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from toolkiln_codegen.api import Schema
from toolkiln_codegen.diff.facts import canonical
from toolkiln_codegen.json_values import BROAD_TYPES, broad, type_of
from toolkiln_codegen.subschemas import REFERENCE, UNIONS

WORDING = ("description", "title", "examples", "deprecated", "$comment", "externalDocs", "discriminator", "xml")
_NO_OWN_RULE = frozenset({"$ref", "allOf", "default", *UNIONS, *WORDING})
_NOTHING: Schema = {"enum": []}
_MOST_FORMS = 5000


class TooIntricate(Exception):
    """Unions multiply, and so can cycles of different lengths."""


@dataclass(frozen=True, eq=False)
class Form:
    type: str
    parts: tuple[Schema, ...]
    exclusive: bool = False
    """From a `oneOf`: a value that also fits another form is refused."""

    def each(self, keyword: str, kind: Any = object) -> list[Any]:
        """Every part's value for a keyword. A reply's schema may be malformed, so the wrong kind is passed over."""
        return [part[keyword] for part in self.parts if keyword in part and isinstance(part[keyword], kind)]

    @cached_property
    def values(self) -> dict[bytes, Any] | None:
        """All that `enum` and `const` allow, or None without them."""
        lists = [*self.each("enum", list), *([value] for value in self.each("const"))]
        if not lists:
            return None
        first, *others = (
            {canonical(_whole(value)): value for value in each if broad(type_of(value)) == self.type} for each in lists
        )
        return {key: value for key, value in first.items() if all(key in other for other in others)}

    @cached_property
    def whole(self) -> bool:
        if self.type == "number" and self.values:
            return all(value == int(value) for value in self.values.values())
        return self.type == "number" and any("number" not in _listed(types) for types in self.each("type"))

    @cached_property
    def properties(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {}
        for properties in self.each("properties", dict) if self.type == "object" else ():
            for name, schema in properties.items():
                found.setdefault(name, []).append(schema)
        return found

    @cached_property
    def required(self) -> set[str]:
        return {str(name) for names in self.each("required", list) for name in names}

    @property
    def label(self) -> str:
        return "integer" if self.whole else self.type


class Definitions:
    """One package's shared schemas, and how many steps may still be spent on them."""

    def __init__(self, schemas: Mapping[str, Any], budget: int) -> None:
        self._schemas = schemas
        # After a colon comes the use that a schema was converted for.
        self._names = {id(schema): name.partition(":")[0] for name, schema in schemas.items()}
        self._budget = budget

    def name(self, parts: Iterable[Schema]) -> str:
        return next((self._names[id(part)] for part in parts if id(part) in self._names), "")

    def spend(self, steps: int) -> None:
        self._budget -= steps
        if self._budget < 0:
            raise TooIntricate

    def parts(self, schemas: Sequence[Any]) -> list[Schema]:
        """The schemas and all that they include by `$ref` and `allOf`, nearest first."""
        found: dict[int, Schema] = {}
        queue = list(schemas)
        for item in queue:
            schema = _NOTHING if item is False else item
            if isinstance(schema, dict) and id(schema) not in found:
                found[id(schema)] = schema
                queue += _listed(schema.get("allOf", []))
                if "$ref" in schema:
                    queue.append(self._schemas.get(str(schema["$ref"]).removeprefix(REFERENCE)))
        self.spend(len(queue))
        return list(found.values())

    def forms(self, parts: Sequence[Schema]) -> dict[str, list[Form]]:
        by_type: dict[str, list[Form]] = {}
        choices: list[tuple[list[Schema], frozenset[tuple[int, str]]]] = [(list(parts), frozenset())]
        for chosen, settled in choices:
            if union := _open_union(chosen, settled):
                part, keyword = union
                settled |= {(id(part), keyword)}
                choices += [(self.parts([*chosen, branch]), settled) for branch in _listed(part[keyword])]
                if len(choices) > _MOST_FORMS:
                    raise TooIntricate
                continue
            plain = tuple(part for part in chosen if has_own_rule(part))
            exclusive = any(keyword == "oneOf" for _, keyword in settled)
            for name in _types(plain):
                if (form := Form(name, plain, exclusive)).values != {}:
                    by_type.setdefault(name, []).append(form)
        return {name: _join_constants(forms) for name, forms in by_type.items()}

    def without_write_only(self, form: Form) -> Form:
        """An object as a reply holds it."""
        unsent = {name for name, each in form.properties.items() if any(p.get("writeOnly") for p in self.parts(each))}
        if not unsent:
            return form
        parts = [
            {"properties": {n: p for n, p in each.items() if n not in unsent}} for each in form.each("properties", dict)
        ]
        others = ({"additionalProperties": each} for each in form.each("additionalProperties"))
        return Form(form.type, (*parts, {"required": sorted(form.required - unsent)}, *others))

    def tags(self, form: Form) -> frozenset[tuple[str, bytes]]:
        """The properties with one allowed value, by which the members of a union are told apart."""
        return frozenset(
            (name, canonical(values[0]))
            for name, schemas in form.properties.items()
            for part in self.parts(schemas)
            if len(values := [part["const"]] if "const" in part else _listed(part.get("enum", []))) == 1
        )


def has_own_rule(part: Schema) -> bool:
    return not part.keys() <= _NO_OWN_RULE


def _open_union(parts: Iterable[Schema], settled: frozenset[tuple[int, str]]) -> tuple[Schema, str] | None:
    """The first part and keyword from whose branches none is chosen yet."""
    for part in parts:
        for keyword in reversed(UNIONS):
            if keyword in part and (id(part), keyword) not in settled:
                return part, keyword
    return None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _types(parts: Iterable[Schema]) -> list[str]:
    stated = [[broad(name) for name in _listed(part["type"])] for part in parts if "type" in part]
    return [name for name in BROAD_TYPES if all(name in names for names in stated)]


def _join_constants(forms: list[Form]) -> list[Form]:
    """A union of constants is an enum."""
    constants = [form for form in forms if form.values]
    if len(constants) < 2:
        return forms
    joined: Schema = {"enum": [value for form in constants for value in (form.values or {}).values()]}
    if texts := sorted({text for form in constants for text in form.each("description", str)}):
        joined["description"] = texts
    return [Form(forms[0].type, (joined,)), *(form for form in forms if not form.values)]
