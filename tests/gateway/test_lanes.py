"""The fast lane and the SDK's transport give equal replies, to good and bad requests alike."""

import copy
import json
import sys

import httpx
import pytest

from tests.gateway.bank import EVERYTHING
from tests.support.client import connected
from tests.support.processes import HANDSHAKE, MODERN, message, running
from tests.support.upstream import json_answer

# The same gateway twice: one with the fast lane shut, and one that marks what the SDK was handed.
SDK_ONLY = "from toolkiln.protocol import fast_lane; fast_lane.as_plain = lambda message: None"
FAST_ONLY = """
from toolkiln.protocol import endpoint, sdk_lane
async def handed_over(self, call, body, scope, receive, send): await endpoint.respond(send, 418, b"")
sdk_lane.SdkLane.serve = handed_over
"""
PREFIX = "io.modelcontextprotocol/"
CLIENT = {"name": "test", "version": "1"}
GOOD = [
    (era, method, params)
    for era in (HANDSHAKE, MODERN)
    for method, params in [
        ("tools/list", {}),
        ("tools/call", {"name": "list_accounts", "arguments": {"limit": 2}}),
        ("tools/call", {"name": "get_statement"}),
        ("tools/call", {"name": "pay", "arguments": {"amount": 2**70, "memo": "ø\u2028"}}),
        ("tools/call", {"name": "pay", "arguments": {"amount": "much"}}),
        ("tools/call", {"name": "close_account", "arguments": {"id": "1", "confirm": True}}),
        ("tools/call", {"name": "missing"}),
    ]
] + [
    (HANDSHAKE, "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": CLIENT}),
    (HANDSHAKE, "ping", {}),
    (MODERN, "server/discover", {}),
]
GONE = object()
ODD = [GONE, None, True, 0, 1.5, 2**70, "", "x", [], {}, {"a": 1}, {"a": {}}, {"a": {"b": True}}]
PLACES = [
    *[(key,) for key in ("jsonrpc", "id", "method", "params", "extra")],
    *[("params", key) for key in ("name", "arguments", "cursor", "task", "requestState", "inputResponses", "_meta")],
    *[("params", key) for key in ("protocolVersion", "capabilities", "clientInfo")],
    *[("params", "_meta", key) for key in ("progressToken", "traceparent", "vendor/key", PREFIX + "other")],
    *[("params", "_meta", PREFIX + key) for key in ("protocolVersion", "clientCapabilities", "clientInfo", "logLevel")],
    *[
        (*holder, key)
        for holder in (("params", "capabilities"), ("params", "_meta", PREFIX + "clientCapabilities"))
        for key in ("elicitation", "sampling", "roots", "experimental", "extensions", "tasks")
    ],
]
HEADERS = {
    "accept": [GONE, "*/*", "application/json", "text/event-stream", "application/json;q=0"],
    "content-type": [GONE, "text/plain", "application/json; charset=utf-8", "APPLICATION/JSON"],
    "mcp-protocol-version": [GONE, "2024-11-05", "2025-03-26", HANDSHAKE, MODERN, "2030-01-01", ""],
    "mcp-method": [GONE, "tools/list", "tools/call", "ping"],
    "mcp-name": [GONE, "pay", "=?base64?cGF5?="],
    "mcp-session-id": ["abc"],
    "mcp-param-x": ["1"],
}


@pytest.fixture(scope="module")
def lanes(exchange_package, urls):
    def start(change):
        command = [sys.executable, "-c", f"{change}\nfrom toolkiln_cli.main import main; main()", "serve"]
        return running([*command, exchange_package], MCP_ALLOW_DELETE="true", **urls)

    with start(FAST_ONLY) as fast, start(SDK_ONLY) as sdk:
        yield fast, sdk


def changed(whole, path, value):
    holder = whole = copy.deepcopy(whole)
    for key in path[:-1]:
        holder = holder.setdefault(key, {})
    holder.pop(path[-1], None) if value is GONE else holder.update({path[-1]: value})
    return whole


def exchange(gateway, api, headers, body):
    api.received.clear()
    response = gateway.http.send(httpx.Request("POST", f"{gateway.url}/mcp", headers=headers, content=json.dumps(body)))
    sent = [(request.method, request.target, request.body) for request in api.received]
    return response.status_code, response.headers["content-type"], response.content and response.json(), sent


def agree(lanes, api, headers, body):
    """Whether the fast lane answered. If it did, the SDK must answer the same."""
    fast = exchange(lanes[0], api, headers, body)
    assert fast[0] == 418 or fast == exchange(lanes[1], api, headers, body), (headers, body)
    return fast[0] != 418


@pytest.mark.parametrize(("era", "method", "params"), GOOD)
def test_both_lanes_answer_alike(lanes, api, era, method, params):
    api.answer = lambda request: json_answer({"data": [{"id": 'ø"\\'}]})
    headers, body = message(method, params, era)
    headers |= {"authorization": f"Bearer {EVERYTHING}", "content-type": "application/json"}
    assert agree(lanes, api, headers, body)
    for name, values in HEADERS.items():
        for value in values:
            agree(lanes, api, changed(headers, [name], value), body)
    if params.get("name") in (None, "close_account"):
        for path in PLACES:
            for value in ODD:
                agree(lanes, api, headers, changed(body, path, value))


def test_both_lanes_acknowledge_the_handshakes_end(lanes, api):
    headers = message("", {})[0] | {"authorization": f"Bearer {EVERYTHING}", "content-type": "application/json"}
    assert agree(lanes, api, headers, {"jsonrpc": "2.0", "method": "notifications/initialized"})


@pytest.mark.anyio
@pytest.mark.parametrize("era", [HANDSHAKE, MODERN])
async def test_the_official_client_stays_in_the_fast_lane(lanes, api, era):
    async with connected(lanes[0].url, EVERYTHING, era) as client:
        assert client.protocol_version == era
        assert (await client.list_tools()).tools
        assert not (await client.call_tool("get_statement", {})).is_error
