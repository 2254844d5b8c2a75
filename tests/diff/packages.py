"""A small bank's document and overlay, and packages built from edited copies of them."""

import json

from toolkiln_codegen.diff import diff
from toolkiln_codegen.document import read_api
from toolkiln_codegen.output.data import manifest_json, schemas_json
from toolkiln_codegen.overlay.load import parse_overlay
from toolkiln_codegen.tools.package import build_package

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
ID = {"name": "id", "in": "path", "required": True, "schema": TEXT}
EXCHANGE = {"mode": "exchange", "path": "/exchange", "token": "token", "expires_in": "ttl", "scopes": "scopes"}
GONE = object()


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def thing(*required, **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def operation(name, *parameters, body=None, reply=None):
    def content(schema):
        return {"content": {"application/json": {"schema": schema}}} if schema else {}

    found = {"operationId": name, "parameters": parameters, "responses": {"200": {"description": ""} | content(reply)}}
    return found | ({"requestBody": {"required": True} | content(body)} if body else {})


DOCUMENT = {
    "openapi": "3.1.0",
    "info": {"title": "Bank", "version": "1"},
    "security": [{"key": []}],
    "paths": {
        "/wallets": {
            "get": operation(
                "listWallets",
                {"name": "ids", "in": "query", "schema": {"type": "array", "items": TEXT}},
                reply=thing(data={"type": "array", "items": ref("Wallet")}),
            ),
            "post": operation("createWallet", body=ref("NewWallet")),
        },
        "/wallets/{id}": {
            "get": operation("getWallet", ID, reply=ref("Wallet")),
            "put": operation("updateWallet", ID, body=ref("Update")),
            "delete": operation("deleteWallet", ID),
        },
        "/owners/{id}": {"get": operation("getOwner", ID)},
    },
    "components": {
        "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
        "schemas": {
            "Wallet": thing(
                "id",
                id=TEXT,
                name=TEXT,
                limit=NUMBER,
                balance=NUMBER | {"default": 0},
                state={"enum": ["open", "shut"]},
                parent=ref("Wallet"),
            ),
            "NewWallet": thing(
                "name", name=TEXT, kind={"enum": ["cash", "card"]}, limit=NUMBER, source=TEXT, owner=TEXT
            ),
            "Update": thing(name=TEXT, limit=NUMBER),
        },
    },
}
OVERLAY = {
    "auth": EXCHANGE,
    "scopes": ["read", "write"],
    "result": {"fill_defaults": True},
    "tools": {
        "list": {"operation": "listWallets", "scope": None},
        "get": {"operation": "getWallet", "scope": "read"},
        "create": {"operation": "createWallet", "scope": "write", "hidden": {"source": "agent"}},
        "update": {
            "operation": "updateWallet",
            "scope": "write",
            "keep": {"from": "getWallet", "fields": ["name", "limit"]},
        },
        "delete": {"operation": "deleteWallet", "scope": "write"},
    },
}


def edited(changes):
    """The document and the overlay, with values set by paths of keys, which have spaces between them.

    A path that starts with a capital is in the schemas, and one that starts with a slash is in the document's paths.
    """
    document, overlay = json.loads(json.dumps([DOCUMENT, OVERLAY]))
    for path, value in changes.items():
        *keys, last = path.split()
        if path[0].isupper():
            place = document["components"]["schemas"]
        elif path[0] == "/":
            place = document["paths"]
        else:
            place = document if path.split()[0] in document else overlay
        for key in keys:
            place = place[int(key)] if isinstance(place, list) else place.setdefault(key, {})
        if value is GONE:
            del place[last]
        else:
            place[last] = json.loads(json.dumps(value))
    return document, overlay


def build(folder, changes):
    """What `generate` writes for `diff`, by the same code, without the time that the typed client takes."""
    document, overlay = edited(changes)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "openapi.json").write_text(json.dumps(document))
    package = build_package(read_api(str(folder / "openapi.json")), *parse_overlay(json.dumps(overlay).encode(), "o"))
    (folder / "manifest.json").write_text(manifest_json(package), encoding="utf-8")
    (folder / "schemas.json").write_text(schemas_json(package), encoding="utf-8")
    return folder


def findings(folder, before, after):
    return diff(str(build(folder / "old", before)), str(build(folder / "new", after)))


def rules(found):
    return {finding.rule.id for finding in found}
