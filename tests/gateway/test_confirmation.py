"""Nothing is sent without `confirm`, nor, where the client can ask, without its user's approval."""

import json

import pytest
from mcp.server.request_state import AESGCMRequestStateCodec
from mcp_types import ElicitResult

from tests.gateway.bank import EVERYTHING, token
from tests.support.client import connected
from tests.support.processes import ERAS, HANDSHAKE, MODERN, serve

CLOSE = {"name": "close_account", "arguments": {"id": "7", "confirm": True}}
ASKS = {"elicitation": {}}
ACCEPT = {"confirm": {"action": "accept", "content": {}}}


def post(gateway, params, caller=EVERYTHING, capabilities=ASKS):
    return gateway.post("tools/call", CLOSE | params, caller, MODERN, capabilities).json()


@pytest.mark.parametrize("era", ERAS)
@pytest.mark.parametrize("given", [{}, {"confirm": False}, {"confirm": None}, {"confirm": "true"}, {"confirm": 1}])
def test_without_confirm_true_nothing_is_sent(gateway, api, given, era):
    result = gateway.call("close_account", {"id": "7"} | given, EVERYTHING, era)
    assert result.is_error and "Nothing was done" in result.text and "Ask the user" in result.text
    assert api.received == []


@pytest.mark.parametrize(
    ("era", "capabilities"), [(HANDSHAKE, None), (MODERN, {}), (MODERN, {"elicitation": {"url": {}}})]
)
def test_a_client_that_cannot_ask_needs_only_the_argument(gateway, api, era, capabilities):
    assert not gateway.post("tools/call", CLOSE, EVERYTHING, era, capabilities).json()["result"]["isError"]
    assert [(request.method, request.target, request.body) for request in api.received] == [
        ("DELETE", "/accounts/7", b"")
    ]


@pytest.mark.anyio
@pytest.mark.parametrize(("action", "sent"), [("accept", 1), ("decline", 0), ("cancel", 0)])
async def test_the_official_client_asks_its_user(gateway, api, action, sent):
    questions = []

    async def answer(context, params):
        questions.append((params.message, len(api.received)))
        return ElicitResult(action=action, content={} if sent else None)

    async with connected(gateway.url, EVERYTHING, MODERN, elicitation_callback=answer) as client:
        result = await client.call_tool("close_account", {"id": "7\u202e", "confirm": True})
    assert questions == [('Run close_account with these arguments?\n{\n  "id": "7\\u202e"\n}', 0)]
    assert (len(api.received), result.is_error) == (sent, not sent)


def test_an_approval_is_bound_to_its_seal_caller_and_arguments(gateway, api):
    state = post(gateway, {})["result"]["requestState"]
    approval = {"requestState": state, "inputResponses": ACCEPT}
    before = len(gateway.audit)
    for reply in (
        post(gateway, approval | {"requestState": state[:20] + state[20:].swapcase()}),
        post(gateway, approval | {"requestState": "confirm"}),
        post(gateway, approval | {"arguments": {"id": "8", "confirm": True}}),
        post(gateway, approval, token("close", user="two")),
    ):
        assert reply["error"]["code"] == -32602
    assert [line["outcome"] for line in gateway.audit[before:]] == ["rejected"] * 4
    assert post(gateway, {"inputResponses": ACCEPT})["result"]["resultType"] == "input_required"
    assert post(gateway, {"requestState": state})["result"]["isError"]
    assert post(gateway, approval | {"inputResponses": {"confirm": {"action": "decline"}}}, capabilities={})["result"][
        "isError"
    ]
    assert api.received == []
    assert not post(gateway, approval)["result"]["isError"]
    assert len(api.received) == 1


def test_an_approval_lasts_two_minutes(exchange_package, urls, api):
    codec = AESGCMRequestStateCodec(["k" * 32])
    with serve(exchange_package, MCP_ALLOW_DELETE="true", MCP_SECRET_KEY="k" * 32, **urls) as gateway:
        claims = json.loads(codec.unseal(post(gateway, {})["result"]["requestState"]))
        assert claims["exp"] - claims["iat"] == pytest.approx(120)
        for age, works in ((121, False), (60, True)):
            state = codec.seal(json.dumps(claims | {"iat": claims["iat"] - age, "exp": claims["exp"] - age}).encode())
            assert ("result" in post(gateway, {"requestState": state, "inputResponses": ACCEPT})) == works
    assert len(api.received) == 1
