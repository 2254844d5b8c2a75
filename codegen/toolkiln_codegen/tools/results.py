"""What the document says that a call returns, and the defaults that restore what an upstream leaves out."""

from hashlib import sha256

from toolkiln.errors import UsageError
from toolkiln_codegen.api import Endpoint, Schema
from toolkiln_codegen.subschemas import Definitions, flatten, target

MAX_MIXES = 5_000
"""`allOf` parts that describe one property combine, and can double the shapes at each level of a reply."""


def success_schema(endpoint: Endpoint) -> Schema | None:
    candidates = sorted(endpoint.successes, key=lambda each: ("json" not in (each.media_type or ""), each.status))
    return next((response.schema for response in candidates if response.schema is not None), None)


def fields_of(schema: Schema | None, definitions: Definitions) -> dict[str, Schema]:
    """The properties that a reply can have."""
    properties = flatten(schema or {}, definitions).get("properties", {})
    return {name: member for name, member in properties.items() if not flatten(member, definitions).get("writeOnly")}


def unwrapped(schema: Schema | None, path: str | None, definitions: Definitions) -> Schema | None:
    """The schema at a dotted path, or None if the document has nothing there."""
    for key in path.split(".") if path else ():
        schema = fields_of(schema, definitions).get(key)
    return schema


class Filler:
    """Prunes result schemas to what leads to a default. A named schema is pruned once, into `fills`."""

    def __init__(self, definitions: Definitions) -> None:
        self._definitions = definitions
        self._entries: dict[str, Schema] = {}
        self._pending: list[tuple[str, Schema]] = []
        self._users: dict[str, set[str]] = {}
        self._fruitful: set[str] = set()
        self._mixes = 0

    def fill(self, schema: Schema) -> Schema:
        entry = self._entry(schema, "")
        found = []
        while self._pending:
            name, named = self._pending.pop()
            self._entries[name] = self._inline(named, name)
            if self._pruned(self._entries[name]):
                found.append(name)
        while found:
            if (name := found.pop()) not in self._fruitful:
                self._fruitful.add(name)
                found += self._users.get(name, ())
        return self._pruned(entry)

    @property
    def fills(self) -> dict[str, Schema]:
        return {name: self._pruned(self._entries[name]) for name in sorted(self._fruitful - {""})}

    def _entry(self, schema: Schema, user: str) -> Schema:
        whole = flatten(schema, self._definitions)
        if whole is schema or not {"properties", "items"} & whole.keys():
            return self._inline(whole, user)
        if "$ref" in schema and not {"default", "properties", "items", "allOf"} & schema.keys():
            name = target(schema)
        else:
            name = ":" + sha256(ascii(schema).encode()).hexdigest()[:12]
        self._users.setdefault(name, set()).add(user)
        if name not in self._entries:
            self._mixes += len(schema.get("allOf", ())) > 1
            if self._mixes > MAX_MIXES:
                raise UsageError(
                    f"replies combine through allOf past the limit of {MAX_MIXES:,} shapes; turn `fill_defaults` off"
                )
            self._entries[name] = {}
            self._pending.append((name, schema))
        return {"$ref": name}

    def _inline(self, schema: Schema, user: str) -> Schema:
        whole = flatten(schema, self._definitions)
        entry: Schema = {
            "properties": {name: self._entry(each, user) for name, each in fields_of(whole, self._definitions).items()}
        }
        if "items" in whole:
            entry["items"] = self._entry(whole["items"], user)
        if "default" in whole:
            entry["default"] = whole["default"]
        return entry

    def _pruned(self, entry: Schema) -> Schema:
        if "$ref" in entry:
            return entry if entry["$ref"] in self._fruitful else {}
        pruned: Schema = {}
        if "default" in entry:
            pruned["default"] = entry["default"]
            if isinstance(entry["default"], list):
                pruned["null"] = True
        members = {name: self._pruned(member) for name, member in entry["properties"].items()}
        if members := {name: member for name, member in members.items() if member}:
            pruned["properties"] = members
        if "items" in entry and (items := self._pruned(entry["items"])):
            pruned["items"] = items
        return pruned
