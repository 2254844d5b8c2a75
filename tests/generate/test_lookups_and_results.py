"""`keep`, `exists`, `unwrap` and `fill_defaults`, as the build settles them."""

import pytest

from tests.generate.building import (
    TEXT,
    api_of,
    doubling_schemas,
    ledger,
    one_operation,
    package_of,
    parameter,
    record,
    ref,
)
from toolkiln.errors import UsageError

KEEP = {"from": "getWallet", "fields": ["name", "balance"]}


def only_tool(api, operation, **entry):
    package = package_of(api, {"result": {"unwrap": "data"}, "tools": {"t": {"operation": operation, **entry}}})
    return package, package.tools[0]


def with_nested_route():
    document = ledger()
    tenant = parameter("X-Tenant", "header")
    document["paths"]["/wallets/{id}"]["get"]["parameters"] = [tenant]
    parameters = [parameter("wallet", "path"), parameter("id", "path"), tenant]
    document["paths"] |= one_operation(record(name=TEXT, peer=TEXT), parameters, path="/wallets/{wallet}/{id}")["paths"]
    return document


def test_kept_fields_become_optional_and_their_read_joins_the_package(ledger_api):
    package, built = only_tool(ledger_api, "updateWallet", keep=KEEP, arguments={"name": {"name": "label"}})
    keep = built.registration.keep
    assert (keep.fields, keep.required) == ({"label": "name", "balance": "balance"}, ("label",))
    assert (keep.source.inputs, keep.source.unwrap) == ({"id": ("path", "id")}, "data")
    assert built.schemas["input"]["required"] == built.schemas["listed"]["required"] == ["id", "currency"]
    assert "default" not in built.schemas["listed"]["properties"]["balance"]
    assert [endpoint.name for endpoint in package.endpoints] == ["get_wallet", "update_wallet"]


def test_a_reads_path_is_filled_by_position_before_name(tmp_path):
    entry = {"keep": KEEP | {"fields": ["name"]}, "exists": {"peer": "getWallet"}}
    tool = only_tool(api_of(with_nested_route(), tmp_path), "act", **entry)[1].registration
    assert tool.keep.source.inputs == {"wallet": ("path", "id"), "X-Tenant": ("header", "X-Tenant")}
    assert tool.exists["peer"].inputs == {"peer": ("path", "id"), "X-Tenant": ("header", "X-Tenant")}
    assert tool.exists["peer"].unwrap == "data"


def test_a_read_cannot_depend_on_an_argument_that_may_be_absent(tmp_path):
    document = with_nested_route()
    document["paths"]["/wallets/{id}"]["get"]["parameters"] = [parameter("X-Tenant", "header", required=True)]
    with pytest.raises(UsageError, match='needs "X-Tenant", and t can be called without it'):
        only_tool(api_of(document, tmp_path), "act", exists={"peer": "getWallet"})


def test_the_overlay_decides_what_is_a_read(tmp_path):
    document = ledger()
    document["paths"] |= one_operation(record(["key"], key=TEXT))["paths"]
    api = api_of(document, tmp_path)
    tools = {"t": {"operation": "createWallet", "exists": {"name": "act"}}, "u": {"operation": "act", "effect": "read"}}
    assert package_of(api, {"tools": tools}).tools[0].registration.exists["name"].inputs == {"name": ("body", "key")}
    tools = {"t": {"operation": "createWallet", "exists": {"name": "getWallet"}}}
    with pytest.raises(UsageError, match='"getWallet" is not a read'):
        package_of(api, {"tools": tools | {"u": {"operation": "getWallet", "effect": "write"}}})


def test_a_tool_overrides_the_result_key_by_key(ledger_api):
    tools = {"a": {"operation": "getWallet", "result": {"unwrap": None}}, "b": {"operation": "createWallet"}}
    a, b = package_of(ledger_api, {"result": {"unwrap": "data", "select": True}, "tools": tools}).tools
    assert (a.registration.unwrap, a.registration.select, list(a.schemas["result"]["properties"])) == (
        None,
        True,
        ["data"],
    )
    assert (b.registration.unwrap, b.registration.select) == ("data", False)
    assert b.schemas["result"] == {"$ref": "#/$defs/Wallet:result"} and "fill" not in b.schemas


def test_fill_keeps_only_what_leads_to_a_default(act):
    schemas = {
        "Tree": record(name=TEXT, leaf=ref("Leaf"), loop=ref("Loop"), below={"items": ref("Tree"), "default": []}),
        "Leaf": record(size={"type": "integer", "default": 0}, colour=TEXT),
        "Loop": record(next=ref("Loop")),
    }
    built = act(
        one_operation(reply=record(top=ref("Tree"), other=TEXT), schemas=schemas), result={"fill_defaults": True}
    )
    assert built.schemas["fill"] == {"properties": {"top": {"$ref": "Tree"}}}
    assert built.package.fills == {
        "Leaf": {"properties": {"size": {"default": 0}}},
        "Tree": {
            "properties": {"leaf": {"$ref": "Leaf"}, "below": {"default": [], "null": True, "items": {"$ref": "Tree"}}}
        },
    }


def test_keep_may_read_a_reply_that_the_document_does_not_describe(tmp_path):
    document = ledger()
    document["paths"]["/wallets/{id}"]["get"]["responses"] = {"200": {"description": "ok"}}
    keep = only_tool(api_of(document, tmp_path), "updateWallet", keep=KEEP)[1].registration.keep
    assert (list(keep.fields), keep.source.unwrap) == (KEEP["fields"], "data")


def test_unwrap_false_turns_unwrapping_off(ledger_api):
    assert only_tool(ledger_api, "getWallet", result={"unwrap": False})[1].registration.unwrap is None


def test_fill_defaults_refuses_a_reply_whose_shapes_double_at_each_level(tmp_path):
    api = api_of(one_operation(reply=ref("S0"), schemas=doubling_schemas()), tmp_path)
    with pytest.raises(UsageError, match="limit of 5,000 shapes"):
        package_of(api, {"result": {"fill_defaults": True}, "tools": {"t": {"operation": "act"}}})
