"""Whatever a caller sends, there is no 500, no traceback and no unintended request."""

import json
import select
import socket
import time
from contextlib import ExitStack, suppress

import pytest

from tests.faults import breakage
from tests.faults.rig import line_of, needs_proc, new_token, over_stdio, rigged, until
from tests.support.processes import ERAS, HANDSHAKE, MODERN, megabytes, message

both_eras = pytest.mark.parametrize("era", ERAS)
LIMIT = 4 * 2**20


def with_arguments(text):
    return lambda call: json.dumps(call).encode().replace(b'"ARGUMENTS"', text)


def changed(**members):
    return lambda call: with_arguments(b"{}")(call | members)


UNREADABLE = {
    "empty": lambda call: b"",
    "cut short": lambda call: changed()(call)[:-1],
    "two messages": lambda call: changed()(call) * 2,
    "not UTF-8": with_arguments(b'{"name": "\xff"}'),
    "half a surrogate pair": with_arguments(rb'{"name": "\ud800"}'),
    "NaN": with_arguments(b'{"amount": NaN}'),
    "Infinity": with_arguments(b'{"amount": -Infinity}'),
    "a number of 5,000 digits": with_arguments(b'{"amount": %s}' % (b"9" * 5000)),
    "duplicate argument": with_arguments(b'{"amount": 1, "amount": 1000}'),
    "duplicate argument, escaped": with_arguments(rb'{"amount": 1, "\u0061mount": 1000}'),
    "duplicate tool name": with_arguments(b'{}, "name": "list"'),
    "deep lists": with_arguments(b'{"extra": %s}' % (b"[" * 100_000 + b"]" * 100_000)),
    "deep objects": with_arguments(b'{"extra": ' * 250 + b"1" + b"}" * 250),
}
MALFORMED = {
    "batch": lambda call: with_arguments(b"{}")([call, call | {"id": 2}]),
    "batch of one": lambda call: with_arguments(b"{}")([call]),
    "empty batch": lambda call: b"[]",
    "null": lambda call: b"null",
    "a string": lambda call: b'"tools/call"',
    "empty object": lambda call: b"{}",
    "old version": changed(jsonrpc="1.0"),
    "method of a number": changed(method=5),
    "method of a list": changed(method=[]),
    "unknown method": changed(method="tools/run"),
    "params of a list": changed(params=["create"]),
    "null params": changed(params=None),
    "no name": lambda call: changed(params={key: call["params"][key] for key in call["params"] if key != "name"})(call),
    "name of an object": lambda call: changed(params=call["params"] | {"name": {}})(call),
    "_meta of a string": lambda call: changed(params=call["params"] | {"_meta": "x"})(call),
    "forged state": lambda call: changed(params=call["params"] | {"requestState": "v1.\u00e9"})(call),
    "arguments of a list": with_arguments(b"[1]"),
    "arguments of a string": with_arguments(b'"{}"'),
}


def send(rig, era, spoil, headers=()):
    own, call = message("tools/call", {"name": "create", "arguments": "ARGUMENTS"}, era)
    own |= {"authorization": f"Bearer {rig.token}", "content-type": "application/json"}
    return rig.gateway.http.post(f"{rig.gateway.url}/mcp", content=spoil(call), headers=own | dict(headers))


def connect(rig):
    return socket.create_connection(("127.0.0.1", rig.gateway.port), timeout=30)


def status_of(rig, wire):
    with connect(rig) as connection:
        with suppress(ConnectionError):  # A refusal can come before the request is all sent.
            connection.sendall(wire)
        return int(connection.recv(4096).split()[1])


def assert_nothing_happened(rig):
    assert not rig.api.received
    rig.assert_unharmed()


@both_eras
@pytest.mark.parametrize("name", UNREADABLE)
def test_json_with_no_single_reading_is_a_parse_error(rig, name, era):
    response = send(rig, era, UNREADABLE[name])
    assert (response.status_code, response.json()["error"]["code"]) == (400, -32700)
    assert_nothing_happened(rig)


@both_eras
@pytest.mark.parametrize("name", MALFORMED)
def test_a_batch_or_a_malformed_message_is_a_protocol_error(rig, name, era):
    response = send(rig, era, MALFORMED[name])
    assert response.status_code in (200, 400, 404) and response.json()["error"]["code"] in (
        -32600,
        -32601,
        -32602,
        -32020,
    )
    assert_nothing_happened(rig)


@both_eras
@pytest.mark.parametrize("request_id", [None, 1.5, True, {}, []], ids=repr)
def test_a_call_that_could_not_be_answered_is_not_run(rig, request_id, era):
    assert send(rig, era, changed(id=request_id)).status_code in (202, 400)
    assert until(lambda: rig.outcomes) == ["rejected"]
    assert_nothing_happened(rig)


@both_eras
def test_a_message_just_inside_the_limits_is_served(rig, era):
    arguments = {"name": "x" * (LIMIT - 2000), "extra": json.loads("[" * 190 + "]" * 190)}
    assert rig.call("create", arguments, era).json == {}
    assert rig.api.received[0].json == arguments


@needs_proc
def test_a_huge_body_is_refused_in_bounded_memory(package):
    with rigged(package) as rig:
        rig.assert_unharmed()
        before = megabytes(rig.gateway.process, "VmHWM")
        assert send(rig, HANDSHAKE, lambda call: b" " * (LIMIT + 1)).status_code == 413
        assert send(rig, MODERN, lambda call: (breakage.MEBIBYTE for _ in range(200))).status_code == 413
        assert megabytes(rig.gateway.process, "VmHWM") - before < 50
        rig.assert_unharmed()


def test_a_false_mcp_name_never_picks_the_tool(rig):
    modern = rig.post("create", era=MODERN, headers={"mcp-name": "list"})
    assert (modern.status_code, modern.json()["error"]["code"]) == (400, -32020)
    assert not rig.api.received
    rig.post("list", era=HANDSHAKE, headers={"mcp-name": "create"})
    assert [request.method for request in rig.api.received] == ["GET"]
    assert [line["tool"] for line in rig.gateway.audit[-2:]] == ["create", "list"]


@both_eras
@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("origin", "https://other.test", 403),
        ("origin", "null", 403),
        ("origin", "http://127.0.0.1:1", 403),
        ("host", "other.test", 421),
        ("host", "127.0.0.1.other.test", 421),
        ("host", "localhost:80@other.test", 421),
    ],
)
def test_a_foreign_origin_or_host_is_refused(rig, header, value, status, era):
    assert rig.post("create", era=era, headers={header: value}).status_code == status
    assert not rig.auth.received
    assert_nothing_happened(rig)


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        (b"POST /mcp HTTP/1.1", b"\x16\x03\x01 hello", 400),
        (b"POST /mcp", b"POST /\xff", 400),
        (b"POST /mcp", b"POST /mcp/other", 404),
        (b"POST", b"GET", 405),
        (b"host: 127.0.0.1", b"x: y", 421),
        (b"host: 127.0.0.1", b"host: \xff", 421),
        (b"host: 127.0.0.1", b"host: other.test\r\nhost: 127.0.0.1", 400),
        (b"host:", b"authorization: Bearer good-other\r\nhost:", 400),
        (b"host:", b"transfer-encoding: chunked\r\nhost:", 400),
        (b"host:", b"x-long: " + b"x" * 70_000 + b"\r\nhost:", 431),
        (b"host:", b"x-long: " + breakage.MEBIBYTE.replace(b" ", b"x") + b"\r\nhost:", 431),
        (b"content-length: ", b"content-length: -", 400),
        (b"content-length: ", b"content-length: " + b"0" * 5000 + b"9999999", 413),
        (b"Bearer ", b"Bearer \xff", 401),
        (b"Bearer ", b"Bearer " + b"x" * 9000, 401),
        (b"content-type: application/json", b"content-type: text/plain", 400),
        (b"mcp-protocol-version: ", b"mcp-protocol-version: \xff", 400),
    ],
    ids=lambda value: ascii(value)[:32],
)
def test_a_malformed_http_request_is_refused(rig, old, new, status):
    assert status_of(rig, rig.wire("create").replace(old, new)) == status
    assert_nothing_happened(rig)


def test_an_endless_trailer_is_refused(rig):
    head = rig.wire("create").partition(b"content-length")[0] + b"transfer-encoding: chunked\r\n\r\n"
    assert status_of(rig, head + b"1\r\n{\r\n0\r\nx-long: " + b"x" * 2**20) == 431
    assert_nothing_happened(rig)


def test_a_slow_sender_is_cut_off_and_holds_nobody_up(rig):
    wire = rig.wire("create", {"name": "x" * 1000})
    starts = [b"", wire[:20], wire[:-900], wire[:20], wire[:-900]]
    with ExitStack() as stack:
        waiting = [stack.enter_context(connect(rig)) for _ in starts]
        dripping = waiting[3:]
        for connection, start in zip(waiting, starts, strict=True):
            connection.sendall(start)
        assert rig.call("list").json == {}
        for _ in range(100):
            for connection in select.select(waiting, [], [], 0.3)[0]:
                assert connection.recv(4096).startswith(b"HTTP/1.1 408")
                waiting.remove(connection)
            if not waiting:
                break
            for connection in set(waiting) & set(dripping):
                with suppress(ConnectionError):
                    connection.sendall(b"x")
        assert not waiting
    assert len(rig.api.received) == 1
    rig.assert_unharmed()


def test_a_request_that_is_never_finished_is_not_run(rig):
    with connect(rig) as connection:
        connection.sendall(rig.wire("create").replace(b"content-length: ", b"content-length: 1"))
    rig.assert_unharmed()
    assert len(rig.api.received) == 1


@both_eras
@pytest.mark.parametrize("leave", [breakage.close, breakage.reset])
def test_a_call_whose_caller_leaves_is_finished_and_audited(rig, leave, era):
    with breakage.Gate() as rig.api.answer, connect(rig) as connection:
        connection.sendall(rig.wire("create", era=era))
        until(lambda: rig.api.received)
        leave(connection)
        time.sleep(0.1)
    assert until(lambda: rig.outcomes) == ["ok"]
    assert len(rig.api.received) == 1
    rig.assert_unharmed()


def test_stdio_has_the_same_limits_and_goes_on(package):
    call = message("tools/call", {"name": "create", "arguments": "ARGUMENTS"})[1]
    unreadable = [spoil(call) for spoil in UNREADABLE.values() if spoil(call)]
    unreadable.append(with_arguments(b'{"name": "%s"}' % (b"x" * LIMIT))(call))
    with over_stdio(package, new_token()) as (process, api, _):
        process.stdin.buffer.write(b"\n".join([*unreadable, *(spoil(call) for spoil in MALFORMED.values()), b""]))
        out, err = process.communicate(line_of("tools/call", {"name": "list"}, "last"), timeout=60)
    replies = [json.loads(line) for line in out.splitlines()]
    assert [reply["error"]["code"] for reply in replies[: len(unreadable)]] == [-32700] * len(unreadable)
    assert [reply["id"] for reply in replies if "result" in reply] == ["last"]
    assert len(replies) == len(unreadable) + len(MALFORMED) + 1
    assert [request.method for request in api.received] == ["GET"]
    assert process.returncode == 0 and 'File "' not in err
