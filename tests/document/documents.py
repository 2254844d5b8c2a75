"""Small documents for tests, and what the reader makes of them."""

import json

import jsonschema_rs

from toolkiln_codegen.document import read_api


def document(paths, version="3.0.3", **rest):
    return {"openapi": version, "info": {"title": "Sample", "version": "1"}, "paths": paths, **rest}


def posting(schema, version="3.0.3", **schemas):
    operation = {"requestBody": {"content": {"application/json": {"schema": schema}}}}
    return document({"/things": {"post": operation}}, version, components={"schemas": schemas})


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str | bytes) else json.dumps(content)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def read(folder, content, name="openapi.yaml", patches=()):
    return read_api(str(write(folder / name, content)), patches)


def only(api):
    assert not api.unbuildable
    (endpoint,) = api.endpoints
    return endpoint


def body_validator(api):
    return jsonschema_rs.Draft202012Validator({"allOf": [only(api).body], "$defs": dict(api.schemas)})
