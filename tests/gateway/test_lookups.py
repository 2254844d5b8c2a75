"""`keep`, `one_at_a_time` and `exists`."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.gateway.bank import token
from tests.support.upstream import Answer, json_answer


@pytest.fixture
def ledger(api):
    payment = {"account": "a", "amount": 10.5, "memo": "rent", "private": "never shown"}

    def answer(request):
        if request.method == "PUT":
            time.sleep(0.05)
            payment.update(request.json)
            return json_answer({"data": request.json})
        if request.target == "/payments/1":
            return json_answer({"data": payment})
        return json_answer({"data": {"id": "x"}}) if request.target[-2:] in ("/a", "/b") else json_answer({}, 404)

    api.answer = answer
    return payment


def writes(api):
    return [request.json for request in api.received if request.method == "PUT"]


def test_omitted_fields_are_sent_back_with_only_the_tools_own_scope(gateway, api, ledger):
    result = gateway.call("update_payment", {"id": "1", "memo": "food"}, token("pay"))
    assert writes(api) == [{"account": "a", "amount": 10.5, "memo": "food"}]
    assert "never shown" not in result.text


def test_a_kept_number_keeps_every_digit(call, api):
    api.answer = lambda request: Answer(body=b'{"data":{"account":"a","amount":0.123456789012345678901}}')
    call("update_payment", id="1", memo="x")
    assert b'"amount":0.123456789012345678901' in api.received[-1].body


def test_two_contested_fields_cannot_both_change(call, api, ledger):
    assert "account and amount" in call("update_payment", id="1", account="b", amount=3).text
    assert writes(api) == []
    assert not call("update_payment", id="1", account="b", amount=10.5).is_error
    assert writes(api) == [{"account": "b", "amount": 10.5, "memo": "rent"}]


def test_an_unknown_id_writes_nothing(call, api, ledger):
    result = call("update_payment", id="1", account="zz")
    assert result.is_error and "Nothing was written" in result.text and "account" in result.text
    assert writes(api) == []


@pytest.mark.parametrize(
    "read",
    [
        json_answer({"secret": "never shown"}, 500),
        json_answer({}, 404),
        json_answer({"data": None}),
        json_answer({"data": {}}),
        json_answer({"data": [1]}),
        json_answer({"data": {"account": "a"}}),
        json_answer({"account": "a", "amount": 1}),
        Answer(200, b"<p>never shown", {"content-type": "text/html"}),
        Answer(302, b"", {"location": "/login"}),
    ],
)
def test_a_read_that_gives_no_whole_record_writes_nothing(call, api, read):
    api.answer = lambda request: read
    result = call("update_payment", id="1", memo="x")
    assert result.is_error and "never shown" not in result.text
    assert writes(api) == []


def test_parallel_updates_of_one_record_lose_nothing(call, ledger):
    with ThreadPoolExecutor() as pool:
        changes = [{"account": "b"}, {"amount": 3}, {"memo": "food"}]
        assert not any(pool.map(lambda change: call("update_payment", id="1", **change).is_error, changes))
    assert ledger == {"account": "b", "amount": 3, "memo": "food", "private": "never shown"}


def test_a_kept_value_that_holds_the_credential_is_written_back_whole_and_not_shown(call, api, ledger):
    ledger["memo"] = "see upstream-jwt-of-one"
    assert call("update_payment", id="1", amount=3).json["memo"] == "see [redacted]"
    assert ledger["memo"] == "see upstream-jwt-of-one"
