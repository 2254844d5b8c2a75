import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolkiln.errors import UsageError
from toolkiln_codegen.yaml12 import load, load_located


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *((text, text) for text in ("NO", "on", "y", "2031-02-03", "1_000", "12:30", "0b11", "=", ".inf", "1e999")),
        ("010", 10),
        ("0o10", 8),
        ("0x1F", 31),
        ("1e3", 1000.0),
        ("-.5", -0.5),
        ("18446744073709551617", 18446744073709551617),
        ("TRUE", True),
        ("~", None),
        ("", None),
        ("'true'", "true"),
        ("!!str 5", "5"),
        (r'"\uD83D\uDE00 \\uD83D"', "😀 \\uD83D"),
    ],
)
def test_scalars_follow_yaml_1_2(typed, meant):
    assert repr(load(f"key: {typed}".encode(), "f.yaml")) == repr({"key": meant})


def test_keys_are_text_as_typed():
    assert list(load(b"{200: a, 1.10: b, null: c, true: d}", "f")) == ["200", "1.10", "null", "true"]


def test_own_keys_beat_merged_ones_and_earlier_merges_beat_later():
    text = b"a: &a {x: 1, y: 1, z: [1]}\nb: &b {x: 2, w: 2}\nc: {y: 3, <<: [*a, *b], w: 3, '<<': 4}"
    data = load(text, "f")
    assert data["c"] == {"x": 1, "y": 3, "z": [1], "w": 3, "<<": 4}
    assert data["c"]["z"] is not data["a"]["z"]


def test_located_has_lines_texts_and_duplicates():
    found = load_located(b"base: &b\n  version: 1.10\nlist:\n  - x\n  - <<: *b\nbase: 2\n", "f")
    assert found.lines["list", 1] == 5
    assert found.lines["list", 1, "version"] == 2
    assert found.texts["list", 1, "version"] == "1.10"
    assert found.duplicates == [(("base",), 6, 1)]


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        (b"a: 1\nb: [\n", "f:3: not valid YAML"),
        (b"a: 1\na: 2", 'f:2: the key "a" is already on line 1'),
        (b"a: 1\nb: \x01", "f:2: not valid YAML: control characters"),
        (b"a: 1\nb: caf\xe9", "f:2: not UTF-8"),
        (b"a: 1\n---\nb: 2", "f:3: a second YAML document"),
        (b"a: &a [*a]", "names no anchor"),
        (b"a: !!python/name:os.getcwd", "is not supported"),
        (b"a: {{name}}", "a key must be text"),
        (b"<<: 5", "<< takes a mapping"),
        pytest.param(b"- " * 100_000 + b"x", "limit of 128 levels", id="deep"),
        pytest.param(LAUGHS.encode(), "aliases expand past the limit", id="laughs"),
        pytest.param(b"a: &a " + b"x" * 10**6 + b"\nb: [" + b"*a," * 99 + b"]", "aliases expand", id="long text"),
    ],
)
def test_refusals_name_the_cause(raw, message):
    with pytest.raises(UsageError, match=message):
        load(raw, "f")


SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()


@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=10))
def test_json_reads_as_itself(value):
    assert load(json.dumps([value]).encode(), "f") == [value]
