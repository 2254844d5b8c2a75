"""The official conformance scenarios that apply to a stateless server with only its own tools."""

import json
import socket
from contextlib import contextmanager, nullcontext, suppress
from select import select
from socketserver import ThreadingTCPServer
from threading import Thread

import pytest

from tests.interop.programs import HERE, npm_program, run
from tests.support.processes import HANDSHAKE, MODERN

pytestmark = pytest.mark.interop
BOTH = ["tools-list", "dns-rebinding-protection"]
SCENARIOS = {
    HANDSHAKE: [*BOTH, "server-initialize", "ping"],
    MODERN: [
        *BOTH,
        "http-header-validation",
        "server-sse-multiple-streams",
        "server-stateless",
        "caching",
        "input-required-result-unsupported-methods",
    ],
}


@contextmanager
def adding_token(port, token):
    """The suite cannot send a header, so this relay adds one to each request and leaves every other byte alone."""
    end = b" HTTP/1.1\r\n"
    header = f"Authorization: Bearer {token}\r\n".encode()

    def relay(client, *_):
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)) as gateway:
            while data := (source := select([client, gateway], [], [])[0][0]).recv(65536):
                if source is client:
                    gateway.sendall(data.replace(end, end + header))
                else:
                    client.sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), relay) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}/mcp"
        finally:
            server.shutdown()


@pytest.fixture
def url(served):
    with adding_token(served.gateway.port, served.token) if served.token else nullcontext(served.url) as url:
        yield url


@pytest.mark.parametrize(("era", "scenario"), [(era, name) for era, names in SCENARIOS.items() for name in names])
def test_scenario(url, era, scenario, tmp_path):
    options = ["--url", url, "--scenario", scenario, "--spec-version", era, "--output-dir", tmp_path]
    done = run(
        [npm_program("conformance"), "server", *options, "--expected-failures", HERE / "conformance.yaml"], tmp_path
    )
    assert done.returncode == 0, done.stdout + done.stderr
    # A scenario that the suite skips exits with 0 too.
    (report,) = tmp_path.rglob("checks.json")
    assert any(check["status"] == "SUCCESS" for check in json.loads(report.read_text()))
