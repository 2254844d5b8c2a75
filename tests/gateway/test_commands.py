"""`list`, `call`, `doctor` and `--help`."""

import contextlib
import importlib.metadata
import json
import os
import pty
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.gateway.bank import DOCUMENT, EVERYTHING, token
from tests.support.processes import TOOLKILN, environment, free_port, generate, toolkiln
from tests.support.upstream import Answer, json_answer
from toolkiln_cli.main import COMMANDS


def on_a_terminal(*arguments, typed="", **settings):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*TOOLKILN, *map(str, arguments)],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=environment(**settings),
        cwd="/",
    )
    os.close(theirs)
    os.write(ours, typed.encode())
    shown = b""
    with contextlib.suppress(OSError):  # Linux reports the far end's closing as an error.
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    return process.wait(60), shown.decode()


def test_list_needs_no_settings(exchange_package):
    done = toolkiln("list", exchange_package)
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["pay", "write", "pay"] in rows and ["get_statement", "read", "-"] in rows
    assert "close_account" not in done.stdout and "MCP_ALLOW_DELETE" in done.stderr
    assert "\x1b" not in done.stdout and "\x1b[" in on_a_terminal("list", exchange_package)[1]


def test_list_shows_what_the_token_may_call(exchange_package, urls):
    tools = json.loads(toolkiln("list", exchange_package, "--json", MCP_TOKEN=token("pay"), **urls).stdout)
    assert {tool["name"] for tool in tools} == {"pay", "update_payment", "get_statement"}


def test_list_shows_one_tool(exchange_package):
    shown = toolkiln("list", exchange_package, "pay").stdout
    assert "POST /payments" in shown and "amount (number, required)" in shown and "channel" not in shown


def test_call_reads_each_value_as_its_schema_says(exchange_package, urls, api):
    api.answer = lambda request: json_answer({"id": "ø"})
    pairs = ["amount=12.5", "reference=007", "urgent=true", "memo=a=b", "--json", '{"due": null}']
    done = toolkiln("call", exchange_package, "pay", *pairs, MCP_TOKEN=EVERYTHING, **urls)
    assert (done.returncode, json.loads(done.stdout), json.loads(done.stderr)["outcome"]) == (0, {"id": "ø"}, "ok")
    sent = {"amount": 12.5, "reference": "007", "urgent": True, "memo": "a=b", "due": None, "channel": "agent"}
    assert api.received[0].json == sent


@pytest.mark.parametrize(("typed", "sent"), [("y\n", 1), ("n\n", 0), ("\n", 0)])
def test_call_asks_before_a_write_on_a_terminal(open_package, api, typed, sent):
    code, shown = on_a_terminal("call", open_package, "pay", "amount=1", typed=typed, BFF_BASE_URL=api.url)
    assert "Go ahead?" in shown
    assert (code, len(api.received)) == (1 - sent, sent)


def test_a_reply_cannot_drive_the_terminal(open_package, api):
    api.answer = lambda request: Answer(200, b"\x1b[2Jgone", {"content-type": "text/plain"})
    assert "\\u001b[2Jgone" in on_a_terminal("call", open_package, "get_statement", BFF_BASE_URL=api.url)[1]


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["pay", "amount=-1"], 1, "amount"),
        (["close_account", "id=1"], 1, "confirm"),
        (["pey"], 2, "Did you mean pay?"),
        (["pay", "amount"], 2, "KEY=VALUE"),
        (["pay", "amount=1", "amount=2"], 2, "twice"),
        (["pay", "--json", "{amount: 1}"], 2, "not valid JSON"),
        (["pay", "--json", "[]"], 2, "must be an object"),
    ],
)
def test_a_mistake_gets_a_message_and_sends_nothing(open_package, api, arguments, code, said):
    done = toolkiln("call", open_package, *arguments, BFF_BASE_URL=api.url, MCP_ALLOW_DELETE="true")
    assert (done.returncode, done.stdout, api.received) == (code, "", [])
    assert said in done.stderr and "Traceback" not in done.stderr


def test_a_folder_that_is_no_package_is_named():
    done = toolkiln("serve", "nowhere")
    assert done.returncode == 2 and done.stderr.startswith("nowhere: not a generated folder")


def test_doctor_passes_a_working_setup_and_writes_nothing(exchange_package, urls, api):
    done = toolkiln("doctor", exchange_package, MCP_TOKEN=token("look"), **urls)
    assert done.returncode == 0 and "for lack of pay" in done.stdout and "works at" in done.stdout
    assert {request.method for request in api.received} == {"GET"}
    assert "pat.one" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("change", "status", "fix"),
    [
        (lambda urls: {"MCP_TOKEN": "revoked"}, 200, "get a new token"),
        (lambda urls: {"MCP_TOKEN": ""}, 200, "set MCP_TOKEN"),
        (lambda urls: {"AUTH_BASE_URL": f"http://127.0.0.1:{free_port()}"}, 200, "start it, or correct AUTH_BASE_URL"),
        (lambda urls: {"AUTH_BASE_URL": urls["AUTH_BASE_URL"] + "/api"}, 200, "correct AUTH_BASE_URL"),
        (lambda urls: {"BFF_BASE_URL": f"http://127.0.0.1:{free_port()}"}, 200, "start it, or correct BFF_BASE_URL"),
        (lambda urls: {}, 404, "correct BFF_BASE_URL"),
        (lambda urls: {}, 401, "point BFF_BASE_URL and AUTH_BASE_URL at the same"),
    ],
)
def test_doctor_gives_each_failure_its_fix(exchange_package, urls, api, change, status, fix):
    api.answer = lambda request: Answer(status)
    done = toolkiln("doctor", exchange_package, **urls | {"MCP_TOKEN": EVERYTHING} | change(urls))
    assert done.returncode == 1 and f"Fix: {fix}" in done.stdout


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_examples(command):
    done = toolkiln(*command.split(), "--help")
    assert done.returncode == 0 and "Example" in done.stdout and "\x1b" not in done.stdout


def test_version():
    assert toolkiln("--version").stdout == f"toolkiln {importlib.metadata.version('toolkiln')}\n"


def test_a_call_that_worked_exits_with_0_on_a_busy_machine(open_package, api):
    with ThreadPoolExecutor(8) as pool:
        runs = pool.map(lambda _: toolkiln("call", open_package, "pay", "amount=1", BFF_BASE_URL=api.url), range(24))
        assert [done.returncode for done in runs] == [0] * 24


def test_doctor_says_when_it_could_not_try_the_credential(tmp_path, api):
    package = generate(tmp_path, DOCUMENT, {"tools": {"get_account": {"operation": "getAccount"}}})
    done = toolkiln("doctor", package, BFF_BASE_URL=api.url, BFF_API_KEY="unproven")
    assert done.returncode == 0 and "the credential is untried" in done.stdout
