"""An invented API of any size, for measuring how costs grow."""

from typing import Any


def ledger_document(operations: int, reworded: bool = False) -> dict[str, Any]:
    """Four operations and one schema per kind of record. `reworded` changes every schema, for `diff`."""
    paths: dict[str, Any] = {}
    schemas = {}
    for kind in range(operations // 4):
        schemas[f"Record{kind}"] = {
            "type": "object",
            "required": ["name", "amount"],
            "additionalProperties": False,
            "properties": {
                "id": {"type": "integer", "readOnly": True},
                "name": {"type": "string", "maxLength": 80 if reworded else 100, "description": "What it is called."},
                "amount": {"type": "number", "minimum": 0},
                "count": {"type": "integer"},
                "state": {"type": "string", "enum": ["open", "held", "closed"]},
                "tags": {"type": "array", "items": {"type": "string"}},
                "parent": {"$ref": f"#/components/schemas/Record{kind // 2}"},
            },
        }
        one = {"$ref": f"#/components/schemas/Record{kind}"}
        many = {"type": "array", "items": one}
        filters = [{"name": f"filter_{number}", "in": "query", "schema": {"type": "string"}} for number in range(10)]
        paths[f"/records{kind}"] = {
            "get": _operation(f"listRecords{kind}", many) | {"parameters": filters},
            "post": _operation(f"importRecords{kind}", one, many),
        }
        paths[f"/records{kind}/{{id}}"] = {
            "parameters": [{"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}],
            "get": _operation(f"getRecord{kind}", one),
            "put": _operation(f"updateRecord{kind}", one, one),
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Ledger", "version": "1"},
        "paths": paths,
        "components": {"schemas": schemas},
    }


def records(count: int) -> list[dict[str, Any]]:
    """About 100 bytes each."""
    return [
        {"name": f"Invoice {number:06}", "amount": number + 0.25, "count": 3, "state": "open", "tags": ["north", "q1"]}
        for number in range(count)
    ]


def _operation(name: str, result: Any, body: Any = None) -> dict[str, Any]:
    reply = {"200": {"description": "ok", "content": {"application/json": {"schema": result}}}}
    request = {"requestBody": {"required": True, "content": {"application/json": {"schema": body}}}} if body else {}
    return {"operationId": name, "summary": f"Runs {name} on the ledger.", "responses": reply, **request}
