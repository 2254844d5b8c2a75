"""Schemas are compared by what they allow, at any depth, and results in the opposite direction to arguments."""

import json

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.diff.packages import NUMBER, TEXT, build, findings, ref, rules, thing
from toolkiln_codegen.diff import diff
from toolkiln_codegen.diff.rules import judge
from toolkiln_codegen.diff.schemas import SharedSchemas, compare_schemas

WHOLE, NULL = {"type": "integer"}, {"type": "null"}
CARD = thing("type", type={"const": "card"}, number=TEXT)
BANK = thing("type", type={"const": "bank"}, iban=TEXT)


def both_ways(old, new):
    """A schema that is both an argument and a result field."""
    uses = {"NewWallet properties x": ref("X"), "Wallet properties x": ref("X")}
    return uses | {"X": old}, uses | {"X": new}


def listed(schema, **keywords):
    return {"type": "array", "items": schema} | keywords


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        (TEXT, TEXT | {"pattern": "^a"}),
        (TEXT, TEXT | {"enum": ["a"]}),
        (TEXT | {"maxLength": 9}, TEXT | {"maxLength": 8}),
        (TEXT, TEXT | {"minLength": 1}),
        (NUMBER | {"minimum": 0}, NUMBER | {"exclusiveMinimum": 0}),
        (NUMBER, NUMBER | {"maximum": 10**30}),
        (NUMBER | {"multipleOf": 0.01}, NUMBER | {"multipleOf": 0.05}),
        (WHOLE | {"format": "int64"}, WHOLE | {"format": "int32"}),
        ({"type": "boolean"}, {"const": True}),
        (listed(TEXT), listed(TEXT, uniqueItems=True)),
        (listed(TEXT), listed(TEXT, maxItems=3)),
        (listed(thing(a=listed(NUMBER))), listed(thing(a=listed(NUMBER | {"minimum": 1})))),
        (listed(TEXT, prefixItems=[NUMBER]), listed(TEXT, prefixItems=[NUMBER | {"minimum": 1}])),
        (thing(a=TEXT), thing(a=TEXT) | {"additionalProperties": False}),
        (thing() | {"additionalProperties": TEXT}, thing() | {"additionalProperties": TEXT | {"maxLength": 1}}),
        ({"allOf": [thing(a=TEXT), thing(b=TEXT)]}, {"allOf": [thing(a=TEXT), thing(a={"maxLength": 1}, b=TEXT)]}),
        ({"oneOf": [{"const": "a"}, {"const": "b"}, {"const": "c"}]}, {"enum": ["a", "c"]}),
        ({"anyOf": [TEXT, NULL]}, {"type": ["string", "null"], "maxLength": 1}),
        ({"oneOf": [CARD, BANK]}, {"oneOf": [BANK | {"maxProperties": 2}, CARD]}),
    ],
)
def test_limits(wide, narrow, tmp_path):
    assert rules(findings(tmp_path, *both_ways(wide, narrow))) == {"argument-narrowed", "result-narrowed"}
    assert rules(findings(tmp_path, *both_ways(narrow, wide))) == {"argument-widened", "result-widened"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (NUMBER, WHOLE, "argument-retyped result-narrowed"),
        (WHOLE, NUMBER, "argument-widened result-retyped"),
        (TEXT, NUMBER, "argument-retyped result-retyped"),
        (TEXT, {"anyOf": [TEXT, NULL]}, "argument-widened result-retyped"),
        (TEXT | {"format": "date"}, TEXT | {"format": "date-time"}, "argument-retyped result-retyped"),
        (WHOLE, WHOLE | {"format": "int64"}, "description-changed"),
        (TEXT | {"enum": ["EUR"]}, TEXT | {"pattern": "^[A-Z]{3}$"}, "argument-widened result-widened"),
        (WHOLE | {"enum": [1, 9]}, WHOLE | {"maximum": 9}, "argument-widened result-widened"),
        (
            WHOLE | {"enum": [1, 9]},
            WHOLE | {"maximum": 8},
            "argument-widened result-widened argument-narrowed result-narrowed",
        ),
        ({"type": "boolean"}, {"enum": [True, False]}, "rewritten"),
        (thing(a=TEXT), thing(a=TEXT | {"writeOnly": True}), "description-changed result-field-removed"),
        (thing("a", a=TEXT | {"writeOnly": True}, b=TEXT), thing(b=TEXT), "argument-removed rewritten"),
        (
            thing() | {"additionalProperties": TEXT},
            thing(a=NUMBER) | {"additionalProperties": TEXT},
            "argument-added argument-retyped result-field-added result-retyped",
        ),
        (thing(a=TEXT), thing("a", a=TEXT), "argument-required result-narrowed"),
        (thing("a", a=TEXT), thing(a=TEXT), "argument-widened result-field-optional"),
        (thing(a=TEXT), thing("b", a=TEXT, b=TEXT), "argument-required result-field-added"),
        ({"oneOf": [CARD, BANK]}, CARD, "argument-narrowed result-narrowed"),
        (CARD, {"oneOf": [BANK, CARD]}, "argument-widened result-retyped"),
        (TEXT, TEXT | {"not": {"const": "root"}}, "argument-narrowed result-retyped"),
        ({"enum": [1, "a"]}, {"enum": [True, "a"]}, "argument-retyped result-retyped"),
        (WHOLE | {"exclusiveMinimum": 0}, WHOLE | {"minimum": 1}, "rewritten"),
        (thing("a", a=TEXT, b=TEXT), {"allOf": [thing(b=TEXT), thing("a", a=TEXT)]}, "rewritten"),
        ({"oneOf": [CARD, BANK]}, {"oneOf": [BANK, CARD]}, "rewritten"),
        ({"anyOf": [NULL, TEXT]}, {"type": ["string", "null"]}, "rewritten"),
    ],
)
def test_types_properties_and_unions(old, new, expected, tmp_path):
    assert rules(findings(tmp_path, *both_ways(old, new))) == set(expected.split())


def test_a_change_inside_a_cycle_is_reported_once_with_every_tool(tmp_path):
    cycle = {"Wallet properties owner": ref("Owner"), "Owner": thing(age=NUMBER, wallets=listed(ref("Wallet")))}
    (found,) = findings(tmp_path, cycle, cycle | {"Owner properties age": TEXT})
    assert (found.rule.id, found.tools, found.schema) == ("result-retyped", ("get", "list"), "Owner")
    assert (found.where, found.detail) == ("owner.age", "was number, now string")


def test_a_cycle_with_a_write_only_field_ends(tmp_path):
    before = {"Wallet properties pin": TEXT | {"writeOnly": True}}
    (found,) = findings(tmp_path, before, before | {"Wallet properties limit": TEXT})
    assert (found.rule.id, found.tools, found.schema) == ("result-retyped", ("get", "list"), "Wallet")


def test_equal_changes_to_two_arguments_are_both_reported(tmp_path):
    after = {"NewWallet properties name": NUMBER, "NewWallet properties owner": NUMBER}
    assert [found.where for found in findings(tmp_path, {}, after)] == ["name", "owner"]


def test_a_renamed_schema_breaks_nothing(tmp_path):
    before = {"NewWallet properties x": ref("A"), "A": thing(next=ref("A"))}
    after = {"NewWallet properties x": ref("B"), "B": thing(next=ref("B"))}
    assert rules(findings(tmp_path, before, after)) == {"rewritten"}


def test_a_schema_that_no_tool_uses_is_still_a_change(tmp_path):
    old, new = build(tmp_path / "old", {}), build(tmp_path / "new", {})
    assert diff(str(old), str(new)) == []
    schemas = json.loads((new / "schemas.json").read_text())
    schemas["$defs"]["Spare"] = TEXT
    (new / "schemas.json").write_text(json.dumps(schemas))
    assert rules(diff(str(old), str(new))) == {"rewritten"}


def to(name):
    return {"$ref": f"#/$defs/{name}"}


def compared(old_defs, new_defs, tools, budget=200_000):
    return judge(compare_schemas("argument", SharedSchemas(old_defs, new_defs), tools, budget))


@pytest.mark.parametrize(
    ("old", "added", "narrows"),
    [(TEXT, TEXT | {"maxLength": 3}, True), (CARD, thing(number=TEXT), True), (CARD, thing("iban", iban=TEXT), False)],
)
def test_a_member_that_overlaps_narrows_a_one_of(old, added, narrows):
    assert ("argument-narrowed" in rules(compared({}, {}, {"tool": (old, {"oneOf": [old, added]})}))) == narrows
    assert rules(compared({}, {}, {"tool": (old, {"anyOf": [old, added]})})) == {"argument-widened"}


def test_steps_grow_no_faster_than_the_schemas():
    size = 3000
    chain = {str(n): thing(a=to(n + 1), b=to(n + 1), back=to(max(n - 1, 0))) for n in range(size)}
    tools = {f"tool{n}": (to(n), to(n)) for n in range(size)}
    (found,) = compared(chain | {str(size): TEXT}, chain | {str(size): NUMBER}, tools, budget=20 * size)
    assert (found.rule.id, len(found.tools)) == ("argument-retyped", size)


def test_unions_that_multiply_are_called_breaking_rather_than_expanded():
    choices = [{"anyOf": [thing(f"a{n}"), thing(f"b{n}")]} for n in range(60)]
    (found,) = compared({}, {}, {"tool": ({"allOf": choices}, {"allOf": choices[1:]})})
    assert found.rule.id == "argument-narrowed" and "too many combinations" in found.detail


def test_cycles_that_multiply_run_out_of_steps():
    old, new = ({f"{size}.{n}": thing(a=to(f"{size}.{(n + 1) % size}")) for n in range(size)} for size in (997, 991))
    (found,) = compared(old, new, {"tool": (to("997.0"), to("991.0"))}, budget=20_000)
    assert "too many combinations" in found.detail


SCALARS = [None, True, 0, 1, 2, 3, 1.5, "", "a", "ab", "b"]
VALUES = [*SCALARS, [], *([v] for v in SCALARS), [1, 1], *({"a": v} for v in SCALARS), {}]
LEAVES = st.fixed_dictionaries(
    {},
    optional={
        "type": st.sampled_from(["string", "integer", "number", ["string", "null"], ["integer", "array", "object"]]),
        "enum": st.lists(st.sampled_from(SCALARS), min_size=1, max_size=4),
        "minimum": st.sampled_from([0, 1, 1.5]),
        "exclusiveMaximum": st.sampled_from([1.5, 2, 3]),
        "multipleOf": st.sampled_from([0.5, 1, 2]),
        "maxLength": st.integers(0, 2),
        "pattern": st.sampled_from(["^a", "b"]),
    },
)
SCHEMAS = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        st.builds(listed, inner),
        st.builds(lambda required, a: thing(*required, a=a), st.sampled_from(["", "a"]), inner),
        *(st.fixed_dictionaries({key: st.lists(inner, min_size=1, max_size=2)}) for key in ("allOf", "anyOf")),
    ),
    max_leaves=3,
)


@settings(max_examples=300)
@given(SCHEMAS, SCHEMAS, st.sampled_from(["anyOf", "allOf", None]), st.booleans())
def test_what_is_called_safe_refuses_no_value_that_was_valid(old, other, join, backwards):
    new = {join: [other, old]} if join else other
    old, new = (new, old) if backwards else (old, new)
    before, after = map(jsonschema.Draft202012Validator, (old, new))
    if any(before.is_valid(value) and not after.is_valid(value) for value in VALUES):
        found = compared({}, {}, {"tool": (old, new)})
        # A newly declared property is one that no agent was told of.
        assert any(finding.rule.level == "breaking" or finding.rule.id == "argument-added" for finding in found)
