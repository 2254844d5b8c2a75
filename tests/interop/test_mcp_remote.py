"""mcp-remote, started exactly as `toolkiln connect claude-desktop` says, by a stdio client like Claude Desktop's."""

import json

import pytest

from tests.interop.programs import connect, printed, run_typescript_client, value

pytestmark = pytest.mark.interop


def bridged(home, package, gateway, token=None, **plan):
    settings = connect("claude-desktop", package, gateway).replace("YOUR_TOKEN", token or "")
    (stdio,) = json.loads(settings)["mcpServers"].values()
    return run_typescript_client(home, library="sdk", stdio=stdio, **plan)


def test_lists_and_calls(served, tmp_path):
    seen = printed(bridged(tmp_path, served.package, served.gateway, served.token, calls=[[served.read, {}]]))
    assert seen["tools"] == served.tools
    assert value(seen["results"][0]) == served.expected


def test_a_refused_token_is_reported_as_that(aurify, tmp_path):
    done = bridged(tmp_path, "aurify", aurify.gateway, "aur_pat_wrong")
    assert done.returncode != 0
    assert "401" in done.stderr
    assert "registration" not in done.stderr


@pytest.mark.parametrize(("human", "writes"), [("decline", 0), ("accept", 1)])
def test_the_gateways_question_reaches_the_human(aurea, human, writes, tmp_path):
    before = aurea.sandbox.advances.total()
    calls = [["advanceCaseStatus", {"caseId": "1", "confirm": True}]]
    (question,) = printed(bridged(tmp_path, "aurea", aurea.gateway, human=human, calls=calls))["questions"]
    assert "advanceCaseStatus" in question
    assert aurea.sandbox.advances.total() - before == writes
