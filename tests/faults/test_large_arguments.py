"""Arguments that fit in a message, but would cost far more than their size."""

import time

import pytest

from tests.faults.rig import at_once, needs_proc, rigged
from tests.support.processes import generate, megabytes
from tests.support.upstream import Answer

TAGGING = """
openapi: 3.1.0
info: {title: Tags, version: "1"}
paths:
  /tags/{id}:
    parameters: &id [{name: id, in: path, required: true, schema: {type: string}}]
    get: {operationId: getTag, responses: &ok {"200": {description: Done}}}
  /notes/{id}:
    parameters: *id
    get: {operationId: getNote, responses: *ok}
    put:
      operationId: putNote
      requestBody:
        content:
          application/json:
            schema: {type: object, properties: {text: {type: string}, tags: {type: array, items: {type: string}}}}
      responses: *ok
"""
OVERLAY = """
server: {name: tags, version: "1"}
auth: {mode: none}
tools:
  put_note: {operation: putNote, keep: {from: getNote, fields: [text]}, exists: {tags: getTag}}
skip: {getTag: only looked up, getNote: only looked up}
"""


@pytest.fixture(scope="module")
def _tagging(tmp_path_factory):
    with rigged(generate(tmp_path_factory.mktemp("tags"), TAGGING, OVERLAY), REQUEST_TIMEOUT_MS=1000) as rig:
        yield rig


@pytest.fixture
def tagging(_tagging):
    return _tagging.reset()


def slowly(request):
    time.sleep(0.4)
    return Answer(body=b'{"text": "old"}')


@pytest.mark.parametrize(("tool", "name"), [("list", "q"), ("remove", "id")])
def test_a_url_too_long_to_send_is_the_arguments_fault(rig, tool, name):
    assert not rig.call(tool, {name: "x" * 64_000}).is_error
    assert "Nothing was done" in rig.call(tool, {name: "x" * 66_000}).text
    assert rig.outcomes == ["ok", "invalid"] and len(rig.api.received) == 1


@needs_proc
def test_deep_numbers_take_no_more_memory_than_shallow_ones(package):
    extra = dict.fromkeys(map(str, range(100_000)), 1.0)
    with rigged(package) as rig:
        assert not rig.call("create", {"extra": extra}).is_error
        shallow = megabytes(rig.gateway.process, "VmHWM")
        for _ in range(190):
            extra = {"a": extra}
        assert not rig.call("create", {"extra": extra}).is_error
        assert megabytes(rig.gateway.process, "VmHWM") < shallow + 60
        assert rig.api.received[-1].json == {"extra": extra}


def test_a_repeated_id_is_looked_up_once(tagging):
    assert not tagging.call("put_note", {"id": "1", "text": "", "tags": ["a", "b"] * 200}).is_error
    assert [request.target for request in tagging.api.received] == ["/tags/a", "/tags/b", "/notes/1"]


def test_one_call_cannot_flood_the_api_with_lookups(tagging):
    tags = [str(number) for number in range(101)]
    assert "at most 100" in tagging.call("put_note", {"id": "1", "tags": tags}).text
    assert tagging.api.received == []


def test_lookups_share_one_deadline(tagging):
    tagging.api.answer = slowly
    assert "Nothing was written" in tagging.call("put_note", {"id": "1", "tags": list("abcdefgh")}).text
    assert tagging.outcomes == ["timeout"] and {request.method for request in tagging.api.received} == {"GET"}


def test_updates_that_wait_too_long_for_their_turn_write_nothing(tagging):
    tagging.api.answer = slowly
    results = at_once(lambda _: tagging.call("put_note", {"id": "1"}), range(8))
    late = [result.text for result in results if result.is_error]
    assert late and all("Nothing was written" in text for text in late)
    assert sum(request.method == "PUT" for request in tagging.api.received) == 8 - len(late)
    assert not tagging.call("put_note", {"id": "1"}).is_error
