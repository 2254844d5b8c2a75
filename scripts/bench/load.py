"""Drives a gateway for a fixed time, and counts only the replies that are right."""

import asyncio
import itertools
import json
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import uvloop

from bench.clients import HANDSHAKE, ID, HttpClient, Message, StdioClient
from bench.processes import Process

Check = Callable[[dict[str, Any]], bool]


@dataclass
class Work:
    process: Process
    message: Message
    is_right: Check
    era: str = HANDSHAKE
    callers: int = 32
    tokens: Sequence[str] = ("aur_pat_" + "b" * 43,)


class Figures(NamedTuple):
    cpu_ms: float
    per_second: float
    p50_ms: float
    p99_ms: float


def call(
    process: Process, tool: str, arguments: dict[str, Any], expected: Any, era: str = HANDSHAKE, **more: Any
) -> Work:
    """`expected` is the result's JSON, or a test of it."""

    def is_right(result: dict[str, Any]) -> bool:
        if result.get("isError"):
            return False
        value = json.loads(result["content"][0]["text"])
        return bool(expected(value) if callable(expected) else value == expected)

    return Work(process, Message("tools/call", {"name": tool, "arguments": arguments}, era), is_right, era, **more)


def interleaved(works: Mapping[str, Work], rounds: int, seconds: float) -> dict[str, Figures]:
    """The median of each figure over rounds that take turns, after one round of warming up."""
    runs = [{name: uvloop.run(_drive(work, seconds)) for name, work in works.items()} for _ in range(rounds + 1)][1:]
    return {name: Figures(*map(statistics.median, zip(*(run[name] for run in runs), strict=True))) for name in works}


def first_listing(process: Process) -> tuple[float, list[dict[str, Any]]]:
    """The seconds from the process's start to its first whole `tools/list` reply, handshake included, and the tools."""
    reply = ask_once(process, "tools/list")
    return time.perf_counter() - process.started, json.loads(reply)["result"]["tools"]


def ask_once(process: Process, method: str) -> bytes:
    async def ask() -> bytes:
        client = HttpClient(process.port, itertools.cycle(Work.tokens))
        await client.open(HANDSHAKE)
        try:
            return await client.ask(Message(method, {}))
        finally:
            client.close()

    return uvloop.run(asyncio.wait_for(ask(), 300))


async def _drive(work: Work, seconds: float) -> Figures:
    tokens, popen = itertools.cycle(work.tokens), work.process.popen
    clients: list[HttpClient | StdioClient] = [
        StdioClient((popen.stdin, popen.stdout)) if popen.stdin else HttpClient(work.process.port, tokens)
        for _ in range(work.callers)
    ]
    verified: list[bytes] = []
    latencies: list[float] = []

    async def caller(client: HttpClient | StdioClient) -> None:
        while (sent := time.perf_counter()) < deadline or len(latencies) < len(work.tokens):  # Each token is used.
            reply = await client.ask(work.message)
            latencies.append(time.perf_counter() - sent)
            if reply not in verified:  # Parsing each reply would make the load the slower side.
                parsed = json.loads(reply)
                if parsed.get("id") != int(ID) or "result" not in parsed or not work.is_right(parsed["result"]):
                    raise RuntimeError(f"wrong reply to {work.message.body[:200]!r}: {reply[:600]!r}")
                verified.append(reply)

    async with asyncio.timeout(seconds + 120):
        for client in clients:
            await client.open(work.era)
        cpu, started = work.process.cpu_seconds, time.perf_counter()
        deadline = started + seconds
        await asyncio.gather(*map(caller, clients))
    cpu, elapsed = work.process.cpu_seconds - cpu, time.perf_counter() - started
    for client in clients:
        client.close()
    latencies.sort()
    count = len(latencies)
    return Figures(
        1000 * cpu / count, count / elapsed, 1000 * latencies[count // 2], 1000 * latencies[count * 99 // 100]
    )
