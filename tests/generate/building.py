"""Builds packages in this process, from the ledger document or from one made on the spot."""

import json
from pathlib import Path

import jsonschema

from toolkiln_codegen import yaml12
from toolkiln_codegen.document import read_api
from toolkiln_codegen.overlay.faults import Faults
from toolkiln_codegen.overlay.load import parse_overlay
from toolkiln_codegen.tools.package import build_package

LEDGER = Path(__file__).with_name("ledger.yaml")
TEXT, WHOLE = {"type": "string"}, {"type": "integer"}


def ledger():
    return yaml12.load(LEDGER.read_bytes(), LEDGER.name)


def api_of(document, folder):
    (folder / "openapi.json").write_text(json.dumps(document))
    return read_api(str(folder / "openapi.json"))


def package_of(api, overlay=None):
    """`overlay` is bytes, YAML text or data."""
    if overlay is None:
        return build_package(api, None, Faults("openapi.json"))
    text = json.dumps(overlay) if isinstance(overlay, dict) else overlay
    return build_package(api, *parse_overlay(text if isinstance(text, bytes) else text.encode(), "overlay.yaml"))


def one_operation(body=None, parameters=(), *, required=True, schemas=None, reply=None, path="/things", **more):
    """A document whose only operation is the POST `act`."""
    answer = {"description": "ok"} | ({"content": {"application/json": {"schema": reply}}} if reply else {})
    operation = {"operationId": "act", "parameters": list(parameters), "responses": {"200": answer}, **more}
    if body is not None:
        operation["requestBody"] = {"required": required, "content": {"application/json": {"schema": body}}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Things", "version": "1"},
        "paths": {path: {"post": operation}},
        "components": {"schemas": schemas or {}},
    }


def parameter(name, place="query", schema=TEXT, required=False):
    return {"name": name, "in": place, "required": required or place == "path", "schema": schema}


def record(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


class Act:
    """The tool of a one-operation document. A validator other than the gateway's judges its input schema."""

    def __init__(self, document, folder, **entry):
        overlay = {"tools": {"act": {"operation": "act", **entry}}}
        self.package = package_of(api_of(document, folder), overlay)
        (built,) = self.package.tools
        self.tool, self.schemas, self.listed = built.registration, built.schemas, built.schemas["listed"]
        whole = built.schemas["input"] | {"$defs": dict(self.package.definitions)}
        jsonschema.Draft202012Validator.check_schema(whole)
        jsonschema.Draft7Validator.check_schema(self.listed)
        self._validator = jsonschema.Draft202012Validator(whole)

    def takes(self, **arguments):
        return self._validator.is_valid(dict(self.tool.defaults) | arguments)


def doubling_schemas(levels=40):
    """From `S0`, each level of properties has twice as many mixes of `allOf` parts as the one above."""
    chain = {f"S{n}": record(p=ref(f"S{n + 1}"), q=ref(f"S{n + 1}")) for n in range(1, levels)}
    return chain | {"S0": record(p={"allOf": [ref("S0"), ref("S1")]}, q=ref("S0")), f"S{levels}": record(z=TEXT)}
