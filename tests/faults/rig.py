"""A gateway for a small API with every kind of write, between a scripted upstream and a scripted auth service."""

import json
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import pytest

from tests.support.processes import HANDSHAKE, TOOLKILN, Running, environment, generate, message, serve
from tests.support.upstream import Answer, Upstream, json_answer

DOCUMENT = """
openapi: 3.1.0
info: {title: Items, version: "1"}
security: [{bearer: []}]
components:
  securitySchemes: {bearer: {type: http, scheme: bearer}}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
  responses:
    ok: {description: Done, content: {application/json: {schema: {type: object}}}}
  requestBodies:
    item:
      content:
        application/json:
          schema: {type: object, properties: {name: {type: string}, amount: {type: number}, extra: {}}}
paths:
  /items:
    get:
      operationId: list
      parameters:
        - {name: q, in: query, schema: {type: string}}
        - {name: note, in: header, schema: {type: string}}
        - {name: taste, in: cookie, schema: {type: string}}
      responses: &ok {"200": {$ref: "#/components/responses/ok"}}
    post: {operationId: create, requestBody: &item {$ref: "#/components/requestBodies/item"}, responses: *ok}
  /items/search:
    post: {operationId: search, requestBody: *item, responses: *ok}
  /items/{id}:
    parameters: &id [{$ref: "#/components/parameters/id"}]
    put: {operationId: replace, requestBody: *item, responses: *ok}
    patch: {operationId: amend, requestBody: *item, responses: *ok}
    delete: {operationId: remove, responses: *ok}
  /items/{id}/pay:
    parameters: *id
    get: {operationId: pay, responses: *ok}
  /items/{id}/close:
    parameters: *id
    post: {operationId: close, responses: *ok}
"""
OVERLAY = """
server: {name: items, version: "1", rate_limit: 1000000/minute}
auth: {mode: exchange, path: /exchange, token: token, expires_in: seconds, scopes: scopes}
scopes: [read, write]
result: {select: true}
tools:
  list: {operation: list, scope: read, effect: read}
  search: {operation: search, scope: read, effect: read}
  create: {operation: create, scope: write, effect: write}
  replace: {operation: replace, scope: write, effect: write}
  amend: {operation: amend, scope: write, effect: write}
  remove: {operation: remove, scope: write, effect: destructive}
  pay: {operation: pay, scope: write, effect: write}
  close: {operation: close, scope: write, effect: destructive, confirm: true}
"""
WRITES = {
    "create": ("POST", {"name": "rent"}),
    "replace": ("PUT", {"id": "7", "name": "rent"}),
    "amend": ("PATCH", {"id": "7", "name": "rent"}),
    "remove": ("DELETE", {"id": "7"}),
    "pay": ("GET", {"id": "7"}),
}
needs_proc = pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="memory is read from /proc")


def build(folder):
    return generate(folder, DOCUMENT, OVERLAY)


def new_token():
    return f"good-{uuid4().hex}"


def token_of(request):
    return request.headers["authorization"].removeprefix("Bearer ")


def exchange(request, seconds=300):
    """Accepts the tokens that `new_token` makes, and never issues one credential twice."""
    if not token_of(request).startswith("good-"):
        return json_answer({"error": f"unknown token {token_of(request)}"}, 401)
    credential = f"jwt.{token_of(request)}.{uuid4().hex}"
    return json_answer({"token": credential, "seconds": seconds, "scopes": ["read", "write"]})


def in_turn(*answers):
    """Gives each answer once, and then a plain 200."""
    left = list(reversed(answers))
    return lambda request: left.pop() if left else Answer()


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the awaited condition never held"
        time.sleep(0.01)
    return value


def at_once(function, items, threads=64):
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))


def settings_for(api, auth):
    return {"BFF_BASE_URL": api.url, "AUTH_BASE_URL": auth.url, "MCP_ALLOW_DELETE": "true"}


@dataclass
class Rig:
    gateway: Running
    api: Upstream
    auth: Upstream
    token: str = ""
    audited_before: int = 0
    logged_before: int = 0

    def reset(self):
        self.api.answer, self.auth.answer = in_turn(), exchange
        self.api.received.clear()
        self.auth.received.clear()
        self.token = new_token()
        self.audited_before, self.logged_before = len(self.gateway.audit), len(self.gateway.stderr)
        return self

    def call(self, tool, arguments=None, era=HANDSHAKE, token=None):
        return self.gateway.call(tool, arguments, token or self.token, era)

    def post(self, tool, arguments=None, era=HANDSHAKE, token=None, headers=()):
        params = {"name": tool, "arguments": arguments or {}}
        return self.gateway.post("tools/call", params, token or self.token, era, headers=headers)

    def wire(self, tool, arguments=None, era=HANDSHAKE):
        """One call as the bytes of its HTTP request."""
        headers, body = message("tools/call", {"name": tool, "arguments": arguments or {}}, era)
        content = json.dumps(body)
        headers |= {"host": "127.0.0.1", "authorization": f"Bearer {self.token}"}
        headers |= {"content-type": "application/json", "content-length": len(content)}
        lines = ["POST /mcp HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", content]
        return "\r\n".join(lines).encode()

    @property
    def outcomes(self):
        """Of the audit lines written since the last reset."""
        return [line["outcome"] for line in self.gateway.audit[self.audited_before :]]

    def assert_unharmed(self):
        self.api.answer, self.auth.answer = in_turn(), exchange
        assert self.call("list").json == {}
        logged = self.gateway.stderr[self.logged_before :]
        assert 'File "' not in logged and "ERROR" not in logged, logged


@contextmanager
def rigged(package, *arguments, **settings):
    with (
        Upstream() as api,
        Upstream() as auth,
        serve(package, *arguments, **settings_for(api, auth) | settings) as gateway,
    ):
        yield Rig(gateway, api, auth).reset()


@contextmanager
def over_stdio(package, token, **settings):
    """The process, past its handshake, with its upstream and auth service. Its three pipes are the test's."""
    with Upstream() as api, Upstream(exchange) as auth, tempfile.TemporaryDirectory() as empty:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        given = environment(MCP_TOKEN=token, **settings_for(api, auth) | settings)
        command = [*TOOLKILN, "serve", str(package), "--stdio"]
        with subprocess.Popen(command, cwd=empty, env=given, text=True, bufsize=1, **pipes) as process:
            try:
                client = {"name": "test", "version": "1"}
                hello = {"protocolVersion": HANDSHAKE, "capabilities": {}, "clientInfo": client}
                process.stdin.write(line_of("initialize", hello, "hello"))
                assert "result" in json.loads(process.stdout.readline())
                process.stdin.write('{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
                yield process, api, auth
            finally:
                process.kill()


def line_of(method, params, request_id):
    return json.dumps({"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}) + "\n"
