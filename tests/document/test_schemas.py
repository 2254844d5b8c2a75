import jsonschema_rs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.document.documents import body_validator, only, posting, read, ref

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
NAMED = {
    "Text": TEXT,
    "Closed": {"properties": {"a": WHOLE}, "additionalProperties": False},
    "Cat": {"properties": {"kind": TEXT, "lives": WHOLE}},
    "Dog": {"properties": {"kind": TEXT, "tricks": WHOLE}},
    "Fish": {"properties": {"kind": {"enum": ["fish"]}}},
    "Shape": {"properties": {"kind": TEXT}, "oneOf": [ref("Shape"), ref("Ring")], "discriminator": "kind"},
    "Ring": {"allOf": [ref("Shape"), {"required": ["size"]}]},
    "Scoped": {"$id": "https://example.com/scoped", "$defs": {"N": WHOLE}, "items": {"$ref": "#/$defs/N"}},
    "Anchored": {"$anchor": "flag", "type": "boolean"},
    "a/b c": WHOLE,
}
PETS = {"oneOf": [ref("Cat"), ref("Dog"), ref("Fish")], "discriminator": {"propertyName": "kind"}}
MAPPED = PETS | {"discriminator": {"propertyName": "kind", "mapping": {"c": "Cat", "k": "#/components/schemas/Cat"}}}

# A schema, values that it was meant to accept, and values that it was meant to refuse.
MEANINGS = {
    "nullable": (TEXT | {"nullable": True}, [None, "a"], [1]),
    "nullable enum": (TEXT | {"nullable": True, "enum": ["a"]}, [None, "a"], ["b"]),
    "nullable reference": (ref("Text") | {"nullable": True}, [None, "a"], [1]),
    "nullable allOf": ({"allOf": [ref("Text")], "nullable": True}, [None, "a"], [1]),
    "nullable inside allOf": ({"allOf": [ref("Text"), {"nullable": True}]}, [None, "a"], [1]),
    "nullable oneOf": ({"oneOf": [TEXT, WHOLE], "nullable": True}, [None, "a", 1], [[]]),
    "two nullable branches": ({"oneOf": [each | {"nullable": True} for each in (TEXT, WHOLE)]}, [None], [[]]),
    "unquoted null type": ({"type": ["string", None]}, [None, "a"], [1]),
    "draft 4 bound": ({"minimum": 0, "exclusiveMinimum": True, "maximum": 5, "exclusiveMaximum": False}, [5], [0, 6]),
    "bounds as text": ({"type": "int", "minimum": "1", "multipleOf": "2"}, [2], [0, 3, "2"]),
    "unknown type": ({"type": "any"}, [1, "a"], []),
    "numbers in a text enum": (TEXT | {"enum": [1, True]}, ["1", "true"], [1]),
    "text in a number enum": (WHOLE | {"enum": ["1"]}, [1], ["1"]),
    "enum against its type": ({"type": "object", "enum": ["a"]}, ["a"], [{}]),
    "enum on a list": ({"type": "array", "items": TEXT, "enum": ["a"]}, [["a"]], [["b"]]),
    "empty enum": (TEXT | {"enum": []}, ["a"], [1]),
    "required on a property": ({"properties": {"a": {"required": True}, "b": {"required": False}}}, [{"a": 1}], [{}]),
    "tuple": ({"items": [TEXT, WHOLE], "additionalItems": False}, [["a", 1]], [[1, "a"], ["a", 1, 1]]),
    "one item in a list": ({"items": [TEXT]}, [["a", "b"]], [["a", 1]]),
    "dependencies": ({"dependencies": {"a": ["b"]}}, [{"a": 1, "b": 1}], [{"a": 1}]),
    "loose hyphen": ({"pattern": r"^[\w-.]+$"}, ["a-b.c"], ["a b"]),
    "Ruby anchors": ({"pattern": r"\A\d{,2}\Z"}, ["12"], ["123"]),
    "JavaScript literal": ({"pattern": "/^a+$/"}, ["aa"], ["b"]),
    "hopeless pattern": ({"pattern": "(["}, ["a"], []),
    "keywords as names": (
        {"properties": {"$ref": WHOLE, "type": WHOLE, "example": WHOLE}},
        [{"$ref": 1}],
        [{"type": ""}],
    ),
    "reference in data": ({"const": {"$ref": "#/no"}, "example": {"$ref": "no.yaml"}}, [{"$ref": "#/no"}], [{}]),
    "boolean schemas": ({"properties": {"a": True, "b": False}}, [{"a": 1}], [{"b": 1}]),
    "$id and $defs": ({"$ref": "https://example.com/scoped"}, [[1]], [["a"]]),
    "$anchor": ({"$ref": "#flag"}, [True], [1]),
    "escaped pointer": (ref("a~1b%20c"), [1], ["a"]),
    "pointer into a schema": (ref("Cat/properties/lives"), [1], ["a"]),
    "closed parent": ({"allOf": [ref("Closed"), {"properties": {"b": WHOLE}}]}, [{"a": 1, "b": 1}], [{"a": ""}]),
    "closed schema alone": ({"allOf": [ref("Closed")]}, [{"a": 1}], [{"b": 1}]),
    "closed union": (NAMED["Closed"] | {"oneOf": [ref("Cat")]}, [{"a": 1, "lives": 1}], [{"lives": ""}]),
    "overlapping oneOf": ({"oneOf": [{"type": "number"}, WHOLE]}, [1, 1.5], ["a"]),
    "exclusive oneOf": ({"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}, [{"a": 1}], [{"a": 1, "b": 1}, {}]),
    "discriminator": (PETS, [{"kind": "Cat"}, {"kind": "fish"}], [{"kind": "Cat", "lives": ""}, {"kind": "Cow"}]),
    "mapping": (MAPPED, [{"kind": "c"}, {"kind": "k"}, {"kind": "Dog"}], [{"kind": "k", "lives": ""}]),
    "parent lists itself": (ref("Shape"), [{"kind": "Shape"}, {"kind": "Ring", "size": 1}], [{"kind": "Ring"}]),
    "child of a union": (ref("Ring"), [{"kind": "Ring", "size": 1}], [{"kind": 1, "size": 1}]),
}


@pytest.mark.parametrize("name", MEANINGS)
def test_a_schema_means_what_its_author_meant(tmp_path, name):
    schema, right, wrong = MEANINGS[name]
    validator = body_validator(read(tmp_path, posting(schema, **NAMED)))
    assert [value for value in right + wrong if validator.is_valid(value)] == right


def test_annotations_stay_outside_a_nullable_union(tmp_path):
    schema = {"allOf": [ref("Text")], "nullable": True, "readOnly": True, "example": "a", "x-own": 1}
    expected = {"anyOf": [{"$ref": "#/$defs/Text"}, {"type": "null"}], "readOnly": True, "examples": ["a"]}
    assert only(read(tmp_path, posting(schema, Text=TEXT))).body == expected


def test_a_pattern_that_cannot_be_checked_is_still_described(tmp_path):
    assert only(read(tmp_path, posting({"pattern": "(["}))).body == {"description": "Must match (["}


def test_a_schema_with_no_way_out_is_named(tmp_path):
    (lost,) = read(tmp_path, posting({"items": ref("A")}, A=ref("B"), B={"allOf": [ref("A")]})).unbuildable
    assert "defined only in terms of itself" in lost.reason


WORDS = st.sampled_from(
    ["string", "object", "array", "int", "null", "a", "1", "(", "", "binary", "#/components/schemas/A"]
)
KEYWORDS = st.sampled_from(
    "type enum const default example examples required properties items prefixItems additionalProperties allOf oneOf "  # noqa: SIM905
    "anyOf not if nullable discriminator propertyName mapping pattern patternProperties minimum exclusiveMinimum "
    "multipleOf maxLength format dependencies unevaluatedProperties $id $anchor $ref description a".split()
)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | st.just(0.5) | WORDS | st.sampled_from([ref("A"), ref("B")]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYWORDS, inner, max_size=5),
    max_leaves=15,
)
SCHEMAS = st.dictionaries(KEYWORDS, JUNK, max_size=5)


@settings(max_examples=200)
@given(SCHEMAS, SCHEMAS)
def test_any_schema_compiles_or_is_named_as_unbuildable(tmp_path_factory, first, second):
    api = read(tmp_path_factory.getbasetemp(), posting(ref("A"), A=first, B=second))
    assert len(api.endpoints) + len(api.unbuildable) == 1
    if api.endpoints:
        assert all(map(jsonschema_rs.meta.is_valid, api.schemas.values()))
        body_validator(api).is_valid({"a": [1]})
