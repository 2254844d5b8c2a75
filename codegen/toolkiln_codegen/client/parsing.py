"""Has openapi-python-client's parser read the normal schemas, and spells its properties as annotations.

The parser is fed one model or argument at a time. Given a whole document it copies every endpoint three times and
its table of classes once per class, and it skips what it cannot read. It sees neutral names only, because its own
naming rules refuse some clashes and vary with the Python version.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from openapi_python_client import schema as oai
from openapi_python_client.config import Config, ConfigFile, MetaType
from openapi_python_client.parser.errors import ParseError
from openapi_python_client.parser.properties import (
    LiteralEnumProperty,
    ModelProperty,
    Schemas,
    property_from_data,
)
from openapi_python_client.parser.properties.const import ConstProperty
from openapi_python_client.parser.properties.file import FileProperty
from openapi_python_client.parser.properties.list_property import ListProperty
from openapi_python_client.parser.properties.protocol import PropertyProtocol
from openapi_python_client.parser.properties.schemas import ReferencePath
from openapi_python_client.parser.properties.union import UnionProperty

from toolkiln_codegen.api import Schema
from toolkiln_codegen.client.components import REFERENCE, Component, Member
from toolkiln_codegen.client.naming import attribute_names
from toolkiln_codegen.client.signatures import Signature
from toolkiln_codegen.client.text import literal

_FIELDS_AT_ONCE = 50
"""The parser compares each field of a model with every other."""


class Unparsable(Exception):
    """The parser refused a normal schema."""


@dataclass(frozen=True)
class Field:
    member: Member
    name: str
    annotation: str


class Parser:
    def __init__(self) -> None:
        self._config = Config.from_sources(ConfigFile(literal_enums=True), MetaType.NONE, "", "utf-8", False, None)
        self._schemas = Schemas()
        self._names: dict[str, str] = {}
        self._annotations: dict[tuple[str, bool], str] = {}

    def declare(self, component: Component) -> None:
        """Makes a component known to references. An alias is declared as a model too, so that it keeps its name."""
        model = self._object(f"m{len(self._names)}", [])
        self._names[model.class_info.name] = component.name
        self._schemas.classes_by_reference[ReferencePath(oai.UntrustedString(REFERENCE[1:] + component.name))] = model

    def fields(self, component: Component) -> list[Field]:
        names = attribute_names(("", member.name) for member in component.members)
        fields = []
        for start in range(0, len(component.members), _FIELDS_AT_ONCE):
            members = component.members[start : start + _FIELDS_AT_ONCE]
            model = self._object("model", members)
            properties = [*(model.required_properties or ()), *(model.optional_properties or ())]
            annotations = {one.name.get_untrusted_value(): self._annotation(one) for one in properties}
            fields += [Field(one, names["", one.name], annotations[f"p{n}"]) for n, one in enumerate(members)]
        return fields

    def arguments(self, signature: Signature) -> list[Field]:
        keys = [(one.place, one.name) for one in signature.arguments if one.place != "body"]
        names = attribute_names(keys, taken=("client", "body")) | {("body", "body"): "body"}
        return [
            Field(one, names[one.place, one.name], self.annotation(one.schema, one.required))
            for one in signature.arguments
        ]

    def annotation(self, schema: Schema, required: bool = True) -> str:
        key = (repr(schema), required)
        if key not in self._annotations:
            self._annotations[key] = self._annotation(self._property("value", schema, required))
        return self._annotations[key]

    def _object(self, name: str, members: list[Member]) -> ModelProperty:
        properties = {f"p{n}": member.schema for n, member in enumerate(members)}
        required = [f"p{n}" for n, member in enumerate(members) if member.required]
        model = self._property(name, {"type": "object", "properties": properties, "required": required}, True)
        assert isinstance(model, ModelProperty)
        return model

    def _property(self, name: str, schema: Schema, required: bool) -> PropertyProtocol:
        data: Any = (oai.Reference if "$ref" in schema else oai.Schema).model_validate(schema)
        parsed, _ = property_from_data(oai.UntrustedString(name), required, data, self._schemas, "", self._config)
        if isinstance(parsed, ParseError):
            raise Unparsable(parsed.detail or parsed.header)
        return parsed

    def _annotation(self, parsed: PropertyProtocol) -> str:
        return self._spelt(parsed, [] if parsed.required else ["Unset"])

    def _spelt(self, parsed: PropertyProtocol | None, also: Sequence[str] = ()) -> str:
        members = parsed.inner_properties if isinstance(parsed, UnionProperty) else [parsed]
        constants = [literal(value) for member in members for value in _constants(member)]
        options = [f"Literal[{', '.join(constants)}]"] if constants else []
        options += [self._type(member) for member in members if not _constants(member)]
        if "Any" in options:
            return "Any"
        none_last = sorted(dict.fromkeys([*options, *also]), key=lambda option: option == "None")
        return " | ".join(none_last)

    def _type(self, parsed: PropertyProtocol | None) -> str:
        if isinstance(parsed, ModelProperty):
            name = self._names.get(parsed.class_info.name)
            return f"models.{name}" if name else f"dict[str, {self._spelt(parsed.additional_properties)}]"
        if isinstance(parsed, ListProperty):
            return f"list[{self._spelt(parsed.inner_property)}]"
        if isinstance(parsed, FileProperty):
            return "bytes | Upload"
        if isinstance(parsed, ConstProperty):
            return "bytes"  # `signatures.BYTES`: every other constant is spelt as a `Literal`.
        return parsed.get_base_type_string().as_unembedded_code() if parsed else "Any"


def _constants(parsed: PropertyProtocol | None) -> list[Any]:
    if isinstance(parsed, LiteralEnumProperty):
        return sorted(parsed.values)
    return [parsed.value.raw_value] if isinstance(parsed, ConstProperty) and parsed.value.raw_value != "bytes" else []
