"""The MCP Inspector's command line."""

import json

import pytest

from tests.interop.programs import npm_program, printed, run, value

pytestmark = pytest.mark.interop
eras = pytest.mark.parametrize("era", ["legacy", "modern"])
UNAUTHORISED, TOOL_ERROR = 3, 5


def inspect(home, gateway, token, era, *arguments):
    target = [f"{gateway.url}/mcp", "--transport", "http", "--protocol-era", era, "--stored-auth-only"]
    header = ["--header", f"Authorization: Bearer {token}"] if token else []
    return run([npm_program("mcp-inspector"), "--cli", *target, *header, "--format", "json", *arguments], home)


def call(tool, **arguments):
    return "--method", "tools/call", "--tool-name", tool, "--tool-args-json", json.dumps(arguments)


@eras
def test_strict_lint_finds_nothing(served, era, tmp_path):
    done = inspect(tmp_path, served.gateway, served.token, era, "--method", "tools/list", "--strict")
    assert [tool["name"] for tool in printed(done)["result"]["tools"]] == served.tools
    assert done.stderr == ""


@eras
def test_calls(served, era, tmp_path):
    done = inspect(tmp_path, served.gateway, served.token, era, *call(served.read))
    assert value(printed(done)["result"]) == served.expected


@eras
def test_an_unconfirmed_write_is_an_error(aurea, era, tmp_path):
    done = inspect(tmp_path, aurea.gateway, None, era, *call("advanceCaseStatus", caseId="1", confirm=False))
    assert done.returncode == TOOL_ERROR, done.stdout + done.stderr
    assert not aurea.sandbox.advances


@eras
def test_a_refused_token_is_reported_as_that(aurify, era, tmp_path):
    done = inspect(tmp_path, aurify.gateway, "aur_pat_wrong", era, "--method", "tools/list")
    assert done.returncode == UNAUTHORISED, done.stdout + done.stderr
