"""The commands with closed, full and non-Unicode streams, and with Ctrl+C."""

import json
import os
import signal
import subprocess
import threading
from pathlib import Path

import pytest

from tests.gateway.bank import token
from tests.support.processes import TOOLKILN, environment, generate, toolkiln
from tests.support.upstream import Answer

DOCUMENT = {"openapi": "3.1.0", "paths": {"/a": {"get": {"operationId": "a", "summary": "é 日本", "responses": {}}}}}


def run(*arguments, redirect="", stdout=subprocess.PIPE, stderr=subprocess.PIPE, **settings):
    command = ["sh", "-c", f'exec "$@" </dev/null {redirect}', "sh", *TOOLKILN, *map(str, arguments)]
    return subprocess.run(command, stdout=stdout, stderr=stderr, env=environment(**settings), cwd="/", timeout=300)


@pytest.fixture
def unread():
    """A pipe whose reader has left, as `head` does."""
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_a_write_that_worked_exits_with_0_into_a_closed_pipe(open_package, api, unread):
    done = run("call", open_package, "pay", "amount=1", stdout=unread, BFF_BASE_URL=api.url)
    assert (done.returncode, len(api.received), json.loads(done.stderr)["outcome"]) == (0, 1, "ok")


def test_a_closed_pipe_changes_no_outcome(tmp_path, unread):
    (tmp_path / "api.json").write_text(json.dumps(DOCUMENT | {"paths": {"/a": {"get": {"responses": {}}}}}))
    build = ["generate", tmp_path / "api.json", "--out", tmp_path / "out"]
    commands = [*build, "--check"], build, ["diff", tmp_path / "out", tmp_path / "out"], ["--help"], ["list", "none"]
    assert [run(*each, stdout=unread, stderr=unread).returncode for each in commands] == [1, 0, 0, 0, 2]


@pytest.mark.parametrize("redirect", ["<&-", ">&-"])
def test_a_stream_that_is_not_open(open_package, api, redirect):
    done = run("call", open_package, "pay", "amount=1", redirect=redirect, BFF_BASE_URL=api.url)
    assert (done.returncode, len(api.received)) == (0, 1), done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_named(open_package, api):
    done = run("call", open_package, "pay", "amount=1", redirect=">/dev/full", BFF_BASE_URL=api.url)
    assert done.returncode == 2 and done.stderr.endswith(b"No space left on device. The call itself worked.\n")


def test_a_pipe_gets_utf_8_in_any_locale(tmp_path):
    done = run("list", generate(tmp_path, DOCUMENT), "a", "--json", PYTHONIOENCODING="latin-1")
    assert json.loads(done.stdout.decode())["description"].startswith("é 日本")


def test_an_interrupted_write_may_have_run(open_package, api):
    arrived, over = threading.Event(), threading.Event()
    api.answer = lambda request: (arrived.set(), over.wait(60), Answer())[-1]
    with subprocess.Popen(
        [*TOOLKILN, "call", open_package, "pay", "amount=1", "--yes"],
        stderr=subprocess.PIPE,
        env=environment(BFF_BASE_URL=api.url),
        cwd="/",
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert arrived.wait(60)
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=60)[1]
    over.set()
    assert process.returncode == 130 and b"pay may have run" in said and b"Traceback" not in said


@pytest.mark.parametrize("command", ["list", "call"])
def test_a_tool_that_is_off_is_not_called_unknown(open_package, api, command):
    done = toolkiln(command, open_package, "close_account", BFF_BASE_URL=api.url)
    assert (done.returncode, done.stderr) == (
        2,
        "close_account is destructive, and off unless MCP_ALLOW_DELETE=true.\n",
    )


def test_list_names_the_scope_that_a_tool_needs(exchange_package, urls):
    done = toolkiln("list", exchange_package, "pay", MCP_TOKEN=token("look"), **urls)
    assert (done.returncode, done.stderr) == (2, "pay needs the scope pay, which MCP_TOKEN lacks.\n")
