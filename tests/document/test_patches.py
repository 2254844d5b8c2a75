import pytest

from tests.document.documents import document, only, read, write
from toolkiln.errors import UsageError

GET = "$.paths['/a'].get"
PARAMETERS = [{"name": name, "in": "query"} for name in "abcdefghijkl"]
SOURCE = document({"/a": {"get": {"summary": "Old", "tags": ["x"], "parameters": PARAMETERS}}})


def patched(folder, *actions, source=SOURCE):
    return read(folder, source, patches=[write(folder / "fix.yaml", {"overlay": "1.1.0", "actions": actions})])


def test_updates_merge_append_and_replace(tmp_path):
    api = patched(
        tmp_path,
        {"target": GET, "update": {"operationId": "listAll", "tags": ["y"]}},
        {"target": f"{GET}.tags", "update": "z"},
        {"target": f"{GET}.summary", "update": "New"},
    )
    assert (only(api).name, only(api).tags, only(api).summary) == ("list_all", ("x", "y", "z"), "New")


def test_removing_several_items_removes_exactly_those(tmp_path):
    api = patched(tmp_path, {"target": f"{GET}.parameters[1, 10, 2, 1]", "remove": True})
    assert "".join(each.name for each in only(api).inputs) == "adefghijl"


def test_a_copy_is_independent_of_its_source(tmp_path):
    api = patched(
        tmp_path,
        {"target": "$.paths", "update": {"/b": {}}},
        {"target": "$.paths['/b']", "copy": "$.paths['/a']"},
        {"target": f"{GET}.parameters[?@.name != 'a']", "remove": True},
    )
    assert [len(each.inputs) for each in api.endpoints] == [1, 12]


def test_a_patch_does_not_reach_through_a_yaml_alias(tmp_path):
    source = "openapi: 3.1.0\npaths:\n  /a: &item {get: {summary: Old}}\n  /b: *item"
    api = patched(tmp_path, {"target": GET, "update": {"summary": "New"}}, source=source)
    assert [each.summary for each in api.endpoints] == ["New", "Old"]


def test_every_bad_action_is_reported_with_its_line(tmp_path):
    actions = {
        "{target: $.nothing, remove: true}": "matches nothing",
        "{target: $.paths./a, remove: true}": "not RFC 9535",
        "{target: $.info, updat: {}}": 'no key "updat"',
        "{target: $.info}": "needs one of",
        "{target: $.info, update: {title: [a]}}": "cannot take a list",
        "{target: $.info, copy: $.*}": "must match one",
        "{target: $, remove: true}": "cannot be removed",
    }
    patch = write(tmp_path / "fix.yaml", "overlay: 1.0.0\nactions:\n" + "".join(f"- {each}\n" for each in actions))
    with pytest.raises(UsageError) as error:
        read(tmp_path, SOURCE, patches=[patch])
    for number, (line, cause) in enumerate(zip(str(error.value).splitlines(), actions.values(), strict=True), 3):
        assert line.startswith(f"{patch}:{number}: ") and cause in line


def test_another_kind_of_file_is_refused(tmp_path):
    with pytest.raises(UsageError, match="not an OpenAPI Overlay"):
        read(tmp_path, SOURCE, patches=[write(tmp_path / "fix.yaml", SOURCE)])


def test_a_patch_that_keeps_doubling_is_refused(tmp_path):
    with pytest.raises(UsageError, match="more than the limit"):
        patched(tmp_path, *[{"target": f"{GET}.tags", "copy": f"{GET}.tags"}] * 60)
