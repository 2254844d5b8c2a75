import json

import pytest

from tests.document.documents import body_validator, document, only, posting, read, ref, write
from tests.support.upstream import Answer, Upstream, json_answer
from toolkiln.errors import UsageError
from toolkiln_codegen.document import read_api

SAMPLE = posting({"type": "string", "description": "Café 😀"})
YAML = """openapi: 3.0.3
info: {title: Sample, version: 1}
paths:
  /things:
    post:
      requestBody:
        content:
          application/json:
            schema:
              type: string
              description: Café 😀
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(("name", "text"), [("a.yaml", YAML), ("a.json", json.dumps(SAMPLE, indent="\t"))])
def test_a_file_reads_the_same_however_it_is_saved(tmp_path, encoding, name, text):
    assert read(tmp_path, text.replace("\n", "\r\n").encode(encoding), name) == read(tmp_path, SAMPLE)


def test_unquoted_numbers_keep_their_spelling_where_text_is_meant(tmp_path):
    text = YAML.replace("version: 1", "version: 1.10").replace("description: Café 😀", "enum: [007, 1.50, True]")
    api = read(tmp_path, text)
    assert (api.version, only(api).body["enum"]) == ("1.10", ["007", "1.50", "True"])


def test_half_a_surrogate_pair_stays_spelt_out(tmp_path):
    assert only(read(tmp_path, posting({"description": "a\ud83d"}))).body == {"description": "a\\ud83d"}


def test_repeated_prose_and_keys_that_agree_are_no_reason_to_stop(tmp_path):
    text = YAML + "              description: Later\n              type: string\n"
    assert only(read(tmp_path, text)).body == {"type": "string", "description": "Later"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", "", "not an OpenAPI document"),
        ("a.yaml", "- a list", "not an OpenAPI document"),
        ("a.yaml", "<!doctype html>", "HTML"),
        ("a.yaml", "openapi: 4.0.0\npaths: {}", "version 4.0.0 is not supported"),
        ("a.yaml", "openapi: 3.1.0", 'no "paths"'),
        ("a.yaml", YAML + "  /things: {get: {}}", 'a.yaml:12: the key "/things" is already on line 4'),
        ("a.json", '{"paths": {"/a": {"get": {}}, "/a": {"put": {}}}}', 'the key "/a" twice'),
        ("a.json", '{\n"openapi": 3 // three\n}', "a.json:2: not valid JSON: JSON has no comments"),
        ("a.json", '{"openapi": 3,\n}', "remove the comma"),
        ("a.yaml", "info:\n\ttitle: A", "a.yaml:2: .* not tabs"),
        ("a.yaml", "```yaml\n" + YAML, "Markdown fence"),
        pytest.param("a.json", "[" * 200_000, "limit of 128 levels", id="very deep"),
        pytest.param("a.json", '{"openapi": 3, "paths": ' + '{"a":' * 200 + "1" + "}" * 201, "128 levels", id="deep"),
    ],
)
def test_what_is_not_a_document_is_refused(tmp_path, name, content, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, content, name)


def test_an_oversized_file_is_refused(tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(UsageError, match="limit of 64 MiB"):
        read_api(str(tmp_path / "big.json"))


def test_a_url_is_fetched_once_and_its_references_never(tmp_path):
    with Upstream() as server:
        server.answer = lambda request: json_answer(posting({"$ref": "types.json"}))
        (relative,) = read_api(f"{server.url}/openapi.json").unbuildable
        (absolute,) = read(tmp_path, posting({"$ref": f"{server.url}/types.json"})).unbuildable
    assert [request.target for request in server.received] == ["/openapi.json"]
    assert "never fetched" in relative.reason and "never fetched" in absolute.reason


def test_a_failed_download_does_not_repeat_the_token():
    with Upstream(lambda request: Answer(403)) as server, pytest.raises(UsageError) as error:
        read_api(f"{server.url}/spec.yaml?token=hush")
    assert "403" in str(error.value) and "hush" not in str(error.value)


def test_references_are_relative_to_the_file_that_has_them(tmp_path):
    body = {"content": {"application/json": {"schema": {"$ref": "../../common/a%20b.yaml#/Node"}}}}
    write(tmp_path / "api/paths/things.yaml", {"post": {"requestBody": body}})
    members = {"next": {"$ref": "#/Node"}, "own": {"$ref": "#/Id"}, "other": {"$ref": "c.json#/Id"}}
    members["root"] = {"$ref": "../api/openapi.yaml#/components/schemas/Id"}
    write(tmp_path / "common/a b.yaml", {"Node": {"properties": members}, "Id": {"type": "integer"}})
    write(tmp_path / "common/c.json", {"Id": {"type": "string"}})
    root = document({"/things": {"$ref": "./paths/things.yaml"}}, components={"schemas": {"Id": {"type": "boolean"}}})
    api = read(tmp_path / "api", root)
    assert body_validator(api).is_valid({"next": {"own": 1, "other": "a", "root": True}})
    assert not any(body_validator(api).is_valid({"next": {name: 1.5}}) for name in ("own", "other", "root"))
    assert {"Id", "Node"} < set(api.schemas)


@pytest.mark.parametrize(
    ("reference", "reason"),
    [
        ("../../outside.json", "leaves"),
        ("link.json", "leaves"),
        ("../.private/keys.json", "not hidden"),
        ("notes.txt", ".yaml, .yml or .json"),
        ("{folder}/project/api/types.json", "relative path"),
        ("a\0.json", "relative path"),
        ("missing.json", "no file missing.json"),
        ("types.json#/nowhere", "points to nothing"),
    ],
)
def test_a_reference_reads_only_documents_nearby(tmp_path, reference, reason):
    for name in "outside.json", "project/.private/keys.json", "project/api/notes.txt", "project/api/types.json":
        write(tmp_path / name, {"type": "string"})
    (tmp_path / "project/api/link.json").symlink_to(tmp_path / "outside.json")
    (lost,) = read(tmp_path / "project/api", posting({"$ref": reference.format(folder=tmp_path)})).unbuildable
    assert reason in lost.reason


def test_a_reference_may_go_anywhere_in_the_repository(tmp_path):
    (tmp_path / ".git").mkdir()
    write(tmp_path / "types.json", {"type": "string"})
    assert read(tmp_path / "a/b/c", posting({"$ref": "../../../types.json"})).schemas == {"types": {"type": "string"}}


@pytest.mark.parametrize("keyword", ["allOf", "anyOf", "oneOf"])
def test_a_reference_bomb_is_refused(tmp_path, keyword):
    levels = {f"S{n}": {keyword: [ref(f"S{n + 1}")] * 9} for n in range(30)}
    with pytest.raises(UsageError, match="past the limit"):
        read(tmp_path, posting(ref("S0"), **levels, S30={"type": "string"}))


def test_long_chains_through_properties_are_not_expanded(tmp_path):
    levels = {f"S{n}": {"properties": dict.fromkeys("ab", ref(f"S{(n + 1) % 3000}"))} for n in range(3000)}
    assert len(read(tmp_path, posting(ref("S0"), **levels)).schemas) == 3000
