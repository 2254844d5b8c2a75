"""`toolkiln demo` and `toolkiln sandbox`, for both APIs, used as their output says."""

import json
import re
import socket
import subprocess
import time

import httpx
import pytest

from tests.support.processes import TOOLKILN, environment, running, toolkiln


def printed(server, stream, last_words):
    """A server listens a moment before it says so."""
    deadline = time.monotonic() + 60
    while last_words not in getattr(server, stream):
        assert server.process.poll() is None and time.monotonic() < deadline, server.stderr
        time.sleep(0.02)
    return getattr(server, stream)


@pytest.mark.parametrize(
    ("arguments", "tool", "expected"),
    [([], "get_wallet_summary", "total_credit_available"), (["aurea"], "listCases", "Sample Client One")],
)
def test_the_demo_works_as_printed_and_ignores_real_services(tmp_path, arguments, tool, expected):
    with socket.create_server(("127.0.0.1", 0)) as real:
        real.setblocking(False)
        real_url = f"http://127.0.0.1:{real.getsockname()[1]}"
        with running([*TOOLKILN, "demo", *arguments], BFF_BASE_URL=real_url, AUTH_BASE_URL=real_url) as demo:
            text = printed(demo, "stderr", "mcpServers")
            [client] = json.loads(re.search(r'\{"mcpServers.*', text)[0])["mcpServers"].values()
            assert client["url"] == f"{demo.url}/mcp" and demo.stdout == ""

            token = client.get("headers", {}).get("Authorization", "").removeprefix("Bearer ")
            for _ in range(70):  # more than either the overlay or the real BFF allows in a minute
                assert expected in demo.call(tool, token=token).text
            assert len(demo.audit) == 70

            line = re.search(r"BFF_BASE_URL=.*", text)[0]
            pasted = subprocess.run(line, shell=True, cwd=tmp_path, env=environment(), capture_output=True, text=True)
            assert expected in pasted.stdout, pasted.stderr
        assert "Traceback" not in text
        with pytest.raises(BlockingIOError):
            real.accept()


def test_the_aurea_demo_keeps_a_guard_that_is_set_and_does_not_print_it():
    with running([*TOOLKILN, "demo", "aurea"], MCP_TOKEN="a-secret-of-mine") as demo:
        assert "a-secret-of-mine" not in printed(demo, "stderr", "mcpServers")
        assert demo.post("tools/list", {}).status_code == 401
        assert len(demo.tools("a-secret-of-mine")) == 4


def test_the_sandbox_prints_a_working_env_file(tmp_path):
    with running(["sh", "-c", 'exec "$@" --port "$PORT"', "sh", *TOOLKILN, "sandbox", "aurify", "--rate-limit"]) as box:
        (tmp_path / ".env").write_text(printed(box, "stdout", "MCP_TOKEN"))
        assert "Demo User" in toolkiln("call", "aurify", "get_profile", cwd=tmp_path).stdout
        assert httpx.get(f"{box.url}/test", trust_env=False).headers["x-ratelimit-limit"] == "60"
        taken = toolkiln("sandbox", "aurea", "--port", box.port)
        assert taken.returncode == 2 and str(box.port) in taken.stderr
    assert box.process.returncode == 0
