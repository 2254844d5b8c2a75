"""A small API, its overlay and an auth service, for the runtime's tests."""

from pathlib import Path

import yaml

from tests.support.upstream import json_answer

DOCUMENT = yaml.safe_load((Path(__file__).parent / "bank.yaml").read_bytes())
SCOPES = ["look", "pay", "close"]
EXCHANGE = {"mode": "exchange", "path": "/exchange", "token": "jwt", "expires_in": "life", "scopes": "scopes"}
SHAPED = {"unwrap": "data", "fill_defaults": True, "select": True}
TOOLS = {
    "list_accounts": {"operation": "listAccounts", "scope": "look", "result": SHAPED},
    "get_account": {"operation": "getAccount", "scope": "look", "result": SHAPED},
    "get_statement": {"operation": "getStatement", "scope": None},
    "pay": {
        "operation": "pay",
        "scope": "pay",
        "hidden": {"channel": "agent"},
        "arguments": {"memo": {"default": "-"}},
    },
    "update_payment": {
        "operation": "updatePayment",
        "scope": "pay",
        "result": {"unwrap": "data"},
        "keep": {"from": "getPayment", "fields": ["account", "amount", "memo"], "one_at_a_time": ["account", "amount"]},
        "exists": {"account": "getAccount"},
    },
    "close_account": {"operation": "closeAccount", "scope": "close", "confirm": True},
}


def overlay(auth):
    return {
        "server": {"name": "bank", "version": "2.0.0", "instructions": "A sample bank.", "rate_limit": "100000/minute"},
        "auth": auth,
        "scopes": SCOPES,
        "tools": TOOLS,
        "skip": {"getPayment": "only read before an update"},
    }


def token(*scopes, user="one"):
    return ".".join(["pat", user, *scopes])


EVERYTHING = token(*SCOPES)


def auth_service(request):
    kind, _, rest = request.headers.get("authorization", "").removeprefix("Bearer ").partition(".")
    if kind != "pat" or request.target != "/exchange":
        return json_answer({}, 401 if request.target == "/exchange" else 404)
    user, *scopes = rest.split(".")
    return json_answer({"jwt": f"upstream-jwt-of-{user}", "life": 300, "scopes": scopes}, 201)
