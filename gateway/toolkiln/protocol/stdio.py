"""MCP on stdin and stdout, for a client that starts the gateway itself."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, cast

import msgspec
from mcp.server.stdio import stdio_server

from toolkiln import strict_json
from toolkiln.call import Call
from toolkiln.gateway import Gateway
from toolkiln.protocol import MAX_MESSAGE_BYTES, rpc_error
from toolkiln.protocol.sdk import sdk_server

_READ_AHEAD = 64


class _Pipes:
    """The SDK's two files. Input is held to the limits that HTTP has, and ends only when every request is answered."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._lines: asyncio.Queue[bytes] = asyncio.Queue()
        self._room = threading.Semaphore(_READ_AHEAD)
        self._owed: set[Any] = set()

    def stop(self) -> None:
        self._lines.put_nowait(b"")

    async def __aiter__(self) -> AsyncIterator[str]:
        threading.Thread(target=self._read, args=(asyncio.get_running_loop(),), daemon=True).start()
        while line := await self._lines.get():
            self._room.release()
            if line.strip() and self._admit(line):
                yield line.decode()
        with suppress(TimeoutError):
            async with asyncio.timeout(self._patience):
                while self._owed:
                    await asyncio.sleep(0.01)

    async def write(self, text: str) -> None:
        self._send(line := text.encode())
        self._owed.discard(_request_id(line))

    async def flush(self) -> None:
        """`write` has done it."""

    def _admit(self, line: bytes) -> bool:
        try:
            if len(line) > MAX_MESSAGE_BYTES:
                raise ValueError(f"the message is larger than {MAX_MESSAGE_BYTES} bytes")
            message = strict_json.parse(line)
        except ValueError as error:
            self._send(rpc_error(-32700, f"Parse error: {str(error)[:200]}", _request_id(line)) + b"\n")
            return False
        match message:
            case {"method": "notifications/cancelled", "params": {"requestId": int() | str() as cancelled}}:
                self._owed.discard(cancelled)
            case {"method": "tools/call" | "tools/list", "id": int() | str() as asked}:
                self._owed.add(asked)
            case list():  # The SDK would drop it without a word, and the client would wait for ever.
                self._send(rpc_error(-32600, "Batches are not supported. Send one message a line.") + b"\n")
                return False
        return True

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        # A file object of our own: Python aborts at exit if a daemon thread is inside `sys.stdin`.
        with suppress(RuntimeError), os.fdopen(0, "rb", closefd=False) as stdin:
            while self._room.acquire():
                rest = line = stdin.readline(MAX_MESSAGE_BYTES + 1)
                while rest and not rest.endswith(b"\n"):
                    rest = stdin.readline(MAX_MESSAGE_BYTES)
                loop.call_soon_threadsafe(self._lines.put_nowait, line)
                if not line:
                    return

    def _send(self, line: bytes) -> None:
        with suppress(BrokenPipeError):
            sys.stdout.buffer.write(line)
            sys.stdout.buffer.flush()


def _request_id(line: bytes) -> int | str | None:
    try:
        return msgspec.json.decode(line, type=_Identified).id
    except (ValueError, RecursionError):
        return None


class _Identified(msgspec.Struct):
    id: int | str | None = None


async def serve_stdio(gateway: Gateway) -> None:
    server = sdk_server(gateway, lambda context: Call(token=gateway.settings.mcp_token, address="stdio"))
    pipes = _Pipes(gateway.settings.drain_seconds)
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(pipes.stop))
    async with gateway, stdio_server(cast(Any, pipes), cast(Any, pipes)) as (read, write):
        await server.run(read, write, server.create_initialization_options())
