"""Each case is generated and served by the real commands, and its calls are checked at both ends."""

import json

import pytest

from tests.cases.expectations import CASES, assert_request, scripted, spelt
from tests.client.packages import build
from tests.support.processes import serve
from tests.support.upstream import Upstream


@pytest.mark.parametrize("name", CASES)
def test_case(name, tmp_path):
    case = CASES[name]
    package = build(tmp_path, case.get("spec_text") or case["spec"]).folder
    with Upstream() as upstream, serve(package, BFF_BASE_URL=upstream.url, MCP_ALLOW_DELETE="true") as gateway:
        for call in case["calls"]:
            upstream.received.clear()
            upstream.answer = lambda _, call=call: scripted(call)
            result, want = gateway.call(call["tool"], call["arguments"]), call["expect_result"]

            assert result.is_error == want["is_error"], result.text
            assert len(upstream.received) == bool(call["expect_request"])
            for request in upstream.received:
                assert_request(request, call["expect_request"])
            first = result.raw["content"][0]
            assert "json" not in want or spelt(json.loads(first["text"])) == spelt(want["json"])
            assert first["type"] == want.get("content_type", first["type"])
            assert all(part in result.text for part in want.get("text_contains", [])), result.text
