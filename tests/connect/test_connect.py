"""`toolkiln connect`. The interop suite gives these settings to the clients that run without a screen or an account."""

import json

import pytest
import yaml

from tests.support.processes import generate, toolkiln

CLIENTS = ["hermes", "claude-desktop", "claude-code", "cursor", "vscode"]
AURIFY = "http://127.0.0.1:8080/mcp"
WRITES = ["create_transaction", "create_fund_transfer", "update_transaction", "create_budget", "update_budget"]


def printed(client, package, *arguments, **settings):
    done = toolkiln("connect", client, package, *arguments, **settings)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout) if client == "hermes" else json.loads(done.stdout)


def entry(client, package, *arguments, **settings):
    found = printed(client, package, *arguments, **settings)
    (only,) = found[{"hermes": "mcp_servers", "vscode": "servers"}.get(client, "mcpServers")].values()
    return only


def allowed(package, *arguments, **settings):
    return entry("hermes", package, *arguments, **settings)["tools"]["include"]


def refusal(*arguments, **settings):
    done = toolkiln("connect", *arguments, **settings)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def effects():
    return {tool["name"]: tool["effect"] for tool in json.loads(toolkiln("list", "aurify", "--json").stdout)}


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Only writes, under names that YAML would read as other things, from a server whose name is code."""
    reply = {"responses": {"204": {"description": "Done"}}}
    paths = {"/a": {"post": reply}, "/b": {"post": reply}}
    document = {"openapi": "3.1.0", "info": {"title": "A", "version": "1"}, "paths": paths}
    overlay = {
        "server": {"name": "-${HOME}: `id` \"a'\n# b"},
        "auth": {"mode": "forward"},
        "tools": {"no": {"operation": "POST /a"}, "007": {"operation": "POST /b"}},
    }
    return generate(tmp_path_factory.mktemp("awkward"), document, overlay)


def test_hermes_gets_the_read_tools_by_name_and_a_reminder(effects):
    done = toolkiln("connect", "hermes", "aurify")
    reads = [name for name, effect in effects.items() if effect == "read"]
    assert "list_wallets" in reads
    assert yaml.safe_load(done.stdout)["mcp_servers"]["aurify"] == {
        "url": AURIFY,
        "headers": {"Authorization": "Bearer ${TOOLKILN_AURIFY_TOKEN}"},
        "tools": {"include": reads, "resources": False, "prompts": False},
    }
    assert "/reload-mcp" in done.stderr
    assert "TOOLKILN_AURIFY_TOKEN" in done.stderr


def test_claude_code_and_cursor_read_the_token_from_the_environment():
    code = {"type": "http", "url": AURIFY, "headers": {"Authorization": "Bearer ${TOOLKILN_AURIFY_TOKEN}"}}
    cursor = {"url": AURIFY, "headers": {"Authorization": "Bearer ${env:TOOLKILN_AURIFY_TOKEN}"}}
    assert printed("claude-code", "aurify") == {"mcpServers": {"aurify": code}}
    assert printed("cursor", "aurify") == {"mcpServers": {"aurify": cursor}}


def test_vscode_asks_for_the_token_as_a_password():
    settings = printed("vscode", "aurify")
    (question,) = settings["inputs"]
    assert (question["type"], question["password"]) == ("promptString", True)
    headers = {"Authorization": f"Bearer ${{input:{question['id']}}}"}
    assert settings["servers"] == {"aurify": {"type": "http", "url": AURIFY, "headers": headers}}


def test_claude_desktop_has_the_token_and_every_space_outside_its_arguments():
    bridge = entry("claude-desktop", "aurify")
    assert bridge["env"] == {"AUTH_HEADER": "Bearer YOUR_TOKEN"}
    assert AURIFY in bridge["args"]
    assert not any(" " in argument for argument in bridge["args"])


@pytest.mark.parametrize("client", CLIENTS)
def test_an_open_gateway_gets_its_own_port_and_no_word_of_a_token(client):
    done = toolkiln("connect", client, "aurea")
    assert "http://127.0.0.1:4000/mcp" in done.stdout
    assert "Authorization" not in done.stdout
    assert "token" not in (done.stdout + done.stderr).lower()


@pytest.mark.parametrize("client", CLIENTS)
def test_a_guarded_gateway_gets_a_header_but_never_the_secret(client, tmp_path):
    (tmp_path / ".env").write_text("MCP_TOKEN=s3cret-token\nBFF_API_KEY=s3cret-key\nPORT=4100\n")
    done = toolkiln("connect", client, "aurea", cwd=tmp_path)
    assert "Authorization" in done.stdout
    assert "http://127.0.0.1:4100/mcp" in done.stdout
    assert "s3cret" not in done.stdout + done.stderr


@pytest.mark.parametrize(("host", "reached"), [("0.0.0.0", "127.0.0.1"), ("::", "[::1]"), ("localhost", "localhost")])
def test_the_url_is_one_that_a_client_can_dial(host, reached):
    assert entry("cursor", "aurify", MCP_HOST=host)["url"] == f"http://{reached}:8080/mcp"


def test_plain_http_off_loopback_is_allowed_only_there_and_comes_with_a_warning():
    done = toolkiln("connect", "claude-desktop", "aurify", MCP_HOST="gateway.example")
    assert "--allow-http" in done.stdout
    assert "MCP_ALLOWED_HOSTS must name gateway.example" in done.stderr
    assert "--allow-http" not in entry("claude-desktop", "aurify")["args"]


def test_settings_that_the_gateway_would_refuse_are_refused():
    assert "MCP_TOKEN" in refusal("cursor", "aurea", MCP_HOST="0.0.0.0")


def test_patterns_become_exact_names_once_each(effects):
    names = allowed("aurify", "--include", "list_*", "get_*", "get_wallet", *WRITES, "--include", "refresh_cache")
    wanted = [name for name in effects if name.startswith(("list_", "get_")) or name in [*WRITES, "refresh_cache"]]
    assert names == wanted


def test_patterns_replace_the_default_and_reach_destructive_tools_only_when_those_are_on():
    assert allowed("aurify", "--include", "*_wallet") == ["create_wallet", "get_wallet", "update_wallet"]
    assert "delete_wallet" in allowed("aurify", "--include", "*_wallet", MCP_ALLOW_DELETE="true")


def test_each_pattern_that_matches_nothing_is_named_with_its_cause():
    mistyped, gated = refusal("hermes", "aurify", "--include", "list_*", "get_walet", "delete_*").splitlines()
    assert "'get_walet'" in mistyped and "get_wallet" in mistyped
    assert "'delete_*'" in gated and "MCP_ALLOW_DELETE" in gated


def test_search_mode_allows_its_fixed_tools():
    reads = ["search_tools", "describe_tool", "call_read_tool"]
    assert allowed("aurify", MCP_TOOL_MODE="search") == reads
    assert allowed("aurify", "--include", "*", MCP_TOOL_MODE="search") == [*reads, "call_write_tool"]
    assert "search_tools" in refusal("hermes", "aurify", "--include", "list_*", MCP_TOOL_MODE="search")


def test_patterns_are_never_ignored():
    assert "no allowlist" in refusal("cursor", "aurify", "--include", "list_*")
    assert "--include" in refusal("hermes", "aurify", "list_*")


def test_an_unknown_client_or_package_is_named():
    assert "claude-desktop" in refusal("claude", "aurify")
    assert "nowhere" in refusal("hermes", "nowhere")


def test_an_empty_allowlist_is_never_printed(awkward):
    assert "no read tools" in refusal("hermes", awkward)


def test_text_from_the_package_stays_text(awkward):
    ((name, server),) = printed("hermes", awkward, "--include", "*")["mcp_servers"].items()
    assert name == "home-id-a-b"
    assert server["headers"] == {"Authorization": "Bearer ${TOOLKILN_HOME_ID_A_B_TOKEN}"}
    assert server["tools"]["include"] == ["007", "no"]
    assert list(printed("vscode", awkward)["servers"]) == [name]
