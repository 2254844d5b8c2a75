"""Tokens, scopes, gating and the audit line."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.gateway.bank import EVERYTHING, SCOPES, TOOLS, token
from tests.support.processes import ERAS, free_port, serve
from tests.support.upstream import json_answer


@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize("presented", [None, "wrong", "upstream-jwt-of-one"])
def test_a_missing_or_bad_token_is_401_and_audited(gateway, api, presented, era):
    response = gateway.post("tools/call", {"name": "get_statement"}, presented, era)
    assert response.status_code == 401
    assert response.headers["www-authenticate"].startswith("Bearer")
    assert (gateway.audit[-1]["outcome"], gateway.audit[-1]["caller"]) == ("unauthenticated", None)
    assert gateway.post("tools/list", {}, presented, era).status_code == 401
    assert api.received == []


def test_an_auth_service_that_is_down_is_503(exchange_package, api):
    with serve(exchange_package, BFF_BASE_URL=api.url, AUTH_BASE_URL=f"http://127.0.0.1:{free_port()}") as gateway:
        assert gateway.post("tools/list", {}, EVERYTHING).status_code == 503
        assert gateway.http.get(f"{gateway.url}/health").json() == {"status": "ok"}


def test_the_upstream_gets_the_exchanged_token_and_nothing_else_of_the_callers(gateway, api):
    api.answer = lambda request: json_answer({}, headers={"set-cookie": "session=first"})
    for user in ("one", "two"):
        gateway.post("tools/call", {"name": "get_statement"}, token(user=user), headers={"cookie": "mine=1"})
    assert [request.headers["authorization"] for request in api.received] == [
        "Bearer upstream-jwt-of-one",
        "Bearer upstream-jwt-of-two",
    ]
    assert not any("cookie" in request.headers or "pat." in repr(request) for request in api.received)


@settings(max_examples=60)
@given(
    held=st.sets(st.sampled_from([*SCOPES, "*", "LOOK", "pay:all", "lookpay", "clos"])),
    tool=st.sampled_from(sorted(TOOLS)),
    era=st.sampled_from(ERAS),
)
def test_a_tool_is_listed_and_runs_exactly_when_its_scope_is_held(gateway, services, held, tool, era):
    arguments = {
        "get_account": {"id": "1"},
        "pay": {"amount": 1},
        "update_payment": {"id": "1", "memo": "x"},
        "close_account": {"id": "1", "confirm": True},
    }.get(tool)
    needed, before = TOOLS[tool]["scope"], len(services[0].received)
    allowed = needed is None or needed in held
    result = gateway.call(tool, arguments, token(*sorted(held)), era)
    assert (tool in gateway.tools(token(*sorted(held)), era)) == allowed
    assert (len(services[0].received) > before) == allowed
    assert (result.is_error and f"needs the scope {needed}" in result.text) == (not allowed)


def test_a_destructive_tool_does_not_exist_unless_allowed(exchange_package, urls, api):
    with serve(exchange_package, **urls) as gateway:
        assert "close_account" not in gateway.tools(EVERYTHING)
        for name in ("close_account", "close_acount"):
            reply = gateway.post("tools/call", {"name": name, "arguments": {"id": "1", "confirm": True}}, EVERYTHING)
            assert reply.json()["error"]["code"] == -32602
            assert "mean close_account" not in reply.text
    assert api.received == []


def test_a_mistyped_tool_gets_the_nearest_name_that_the_caller_may_use(gateway):
    assert "Did you mean list_accounts?" in gateway.post("tools/call", {"name": "listAccounts"}, EVERYTHING).text
    assert "list_accounts" not in gateway.post("tools/call", {"name": "listAccounts"}, token("pay")).text


def test_effects_set_all_four_hints(gateway):
    hints = {name: tuple(tool["annotations"].items()) for name, tool in gateway.tools(EVERYTHING).items()}
    names = ("readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint")
    assert hints["get_account"] == tuple(zip(names, (True, False, True, True), strict=True))
    assert hints["pay"] == tuple(zip(names, (False, False, False, True), strict=True))
    assert hints["close_account"] == tuple(zip(names, (False, True, False, True), strict=True))


def test_each_call_has_one_audit_line_whose_id_went_upstream(gateway, api):
    before = len(gateway.audit)
    gateway.call("pay", {"amount": 5, "memo": "rent", "extra": 1}, EVERYTHING)
    gateway.call("pay", {"amount": 5}, token("look", user="two"))
    gateway.call("pay", {"amount": -5}, EVERYTHING)
    gateway.post("tools/call", {"name": "nothing"}, EVERYTHING)
    gateway.post("tools/call", {"name": "pay", "arguments": []}, EVERYTHING)
    gateway.tools(EVERYTHING)
    lines = gateway.audit[before:]
    assert [(line["tool"], line["scope"], line["outcome"]) for line in lines] == [
        ("pay", "pay", "ok"),
        ("pay", "pay", "denied"),
        ("pay", "pay", "invalid"),
        (None, None, "unknown_tool"),
        ("pay", "pay", "rejected"),
    ]
    assert (lines[0]["arg_keys"], lines[0]["other_args"]) == (["amount", "memo"], 1)
    assert lines[0]["request_id"] == api.received[0].headers["x-request-id"]
    assert lines[0]["caller"] == lines[2]["caller"] != lines[1]["caller"]
    assert all(line["duration_ms"] >= 0 for line in lines)
