"""The bundled gateways in front of their sandboxes, which run in this process so that a test can look inside them."""

from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from uuid import uuid4

import httpx
from jsonschema import Draft202012Validator
from starlette.routing import compile_path

from tests.support.processes import ROOT, Running, serve
from toolkiln_codegen.yaml12 import load
from toolkiln_sandbox.aurea import Aurea
from toolkiln_sandbox.aurify import SCOPES, Aurify


@dataclass
class Stack:
    sandbox: Aurify | Aurea
    gateway: Running


@contextmanager
def aurify_gateway(sandbox=None, package="aurify", **settings):
    """`.sandbox.token` is the seeded demo user's. Neither the gateway nor the sandbox limits the rate."""
    sandbox = sandbox or Aurify()
    with (
        sandbox.serving() as upstream,
        serve(package, **upstream | {"MCP_RATE_LIMIT": "100000/minute"} | settings) as gateway,
    ):
        yield Stack(sandbox, gateway)


@contextmanager
def aurea_gateway(**settings):
    sandbox = Aurea()
    with sandbox.serving() as upstream, serve("aurea", **upstream | settings) as gateway:
        yield Stack(sandbox, gateway)


def new_user(sandbox, *, seeded=False, scopes=SCOPES):
    """The personal access token of a new Aurify user."""
    return sandbox.accounts.sign_up(f"{uuid4()}@example.com", "password", seeded=seeded, scopes=scopes)


def bearer(token):
    return {"authorization": f"Bearer {token}"}


@cache
def document(name):
    return load((ROOT / "openapi" / name / "openapi.yaml").read_bytes(), name)


def operation_ids(name):
    return {operation["operationId"] for item in document(name)["paths"].values() for operation in item.values()}


def checked_client(name, url, seen, **options):
    """A client that checks each reply against the API's document, and adds each operation that succeeds to `seen`."""

    def check(response):
        response.read()
        operation = _operation(name, response.request)
        replies = operation["responses"]
        reply = _resolved(name, replies.get(str(response.status_code)) or replies["default"])
        schema = reply["content"]["application/json"]["schema"]
        Draft202012Validator(schema | {"components": document(name)["components"]}).validate(response.json())
        extra = list(_undocumented(name, [schema], response.json()))
        assert not extra, f"{operation['operationId']} answered with undocumented keys: {extra}"
        if response.is_success:
            seen.add(operation["operationId"])

    return httpx.Client(base_url=url, trust_env=False, verify=False, event_hooks={"response": [check]}, **options)


def _operation(name, request):
    paths, method = document(name)["paths"], request.method.lower()
    matches = [path for path in paths if method in paths[path] and compile_path(path)[0].match(request.url.path)]
    return paths[min(matches, key=lambda path: path.count("{"))][method]


def _resolved(name, node):
    if "$ref" not in node:
        return node
    *_, kind, key = node["$ref"].split("/")
    return document(name)["components"][kind][key]


def _parts(name, schema):
    yield (schema := _resolved(name, schema))
    for part in schema.get("allOf", []) + schema.get("oneOf", []):
        yield from _parts(name, part)


def _undocumented(name, schemas, value):
    parts = [part for schema in schemas for part in _parts(name, schema)]
    if isinstance(value, list):
        for item in value:
            yield from _undocumented(name, [part["items"] for part in parts if "items" in part], item)
    elif isinstance(value, dict):
        for key, item in value.items():
            declared = [part["properties"][key] for part in parts if key in part.get("properties", {})]
            yield from _undocumented(name, declared, item) if declared else [key]
