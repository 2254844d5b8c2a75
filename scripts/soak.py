"""Runs many users' mixed calls through the Aurify gateway while its upstream fails at random. Linux only.

Exits with 1 if a write was duplicated, a reply went to the wrong user, audit lines and calls differ, or memory grew.
"""

import argparse
import asyncio
import json
import random
import sys
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from pyreqwest.client import Client, ClientBuilder

from soak_api import FaultyApi, call_id
from soak_report import Report

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.processes import ERAS, Running, megabytes, message, serve

SAMPLES = 100
WRITES = ("create_wallet", "update_wallet", "delete_wallet")
SETTINGS = {"MCP_ALLOW_DELETE": "true", "MCP_RATE_LIMIT": "1000000/minute", "REQUEST_TIMEOUT_MS": "2000"}


def some_call(chance: random.Random, wallet: str) -> tuple[str, dict[str, Any]]:
    mix: list[tuple[int, str, dict[str, Any]]] = [
        (25, "list_wallets", {}),
        (10, "list_wallets", {"_select": "[?balance > `15`].name"}),
        (23, "get_wallet", {"id": wallet}),
        (20, "create_wallet", {"name": "Savings", "number": wallet, "wallet_type_id": wallet}),
        (13, "update_wallet", {"id": wallet, "name": "Renamed"}),
        (5, "delete_wallet", {"id": wallet, "confirm": True}),
        (2, "delete_wallet", {"id": wallet}),
        (2, "create_wallet", {"balance": "a lot"}),
    ]
    return chance.choices(mix, [weight for weight, _, _ in mix])[0][1:]


async def act_as(user: int, numbers: Iterator[int], seed: int, client: Client, url: str, report: Report) -> None:
    chance = random.Random(f"{seed} {user}")
    for number in numbers:
        tool, arguments = some_call(chance, wallet := call_id(user, number))
        headers, body = message("tools/call", {"name": tool, "arguments": arguments}, chance.choice(ERAS))
        # The fast lane leaves the rarer spelling to the SDK, so both are soaked.
        media_type = "application/json;charset=UTF-8" if chance.random() < 0.1 else "application/json"
        headers |= {"authorization": f"Bearer token-{user}", "content-type": media_type}
        request = client.post(url).headers(headers).body_text(json.dumps(body | {"id": wallet}))
        reply = await (await request.build().send()).json()
        result = reply["result"]
        report.misdirected += reply["id"] != wallet
        report.add(user, wallet, result["content"][0]["text"], ok=not result.get("isError"), write=tool in WRITES)


def numbered(calls: int, gateway: Running, report: Report) -> Iterator[int]:
    """Hands out the calls to whichever user is free, and reads the gateway's memory on the way."""
    for number in range(calls):
        if number % (calls // SAMPLES) == 0:
            report.megabytes.append(megabytes(gateway.process, "VmRSS"))
        yield number


async def soak(calls: int, users: int, api: FaultyApi, seed: int) -> Report:
    report = Report(api.writes)
    builder = ClientBuilder().no_proxy().error_for_status().timeout(timedelta(seconds=60))
    async with await asyncio.start_server(api.serve, "127.0.0.1", 0, backlog=1024) as server, builder.build() as client:
        upstream = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        with serve("aurify", BFF_BASE_URL=upstream, AUTH_BASE_URL=upstream, **SETTINGS) as gateway:
            numbers, url = numbered(calls, gateway, report), f"{gateway.url}/mcp"
            await asyncio.gather(*(act_as(user, numbers, seed, client, url, report) for user in range(users)))
            gateway.process.terminate()
            await asyncio.to_thread(gateway.process.wait, 30)
            report.audited = [line["request_id"] for line in gateway.audit]
            print(gateway.stderr.partition("\n")[2], end="", file=sys.stderr)
    report.misdirected += api.misdirected
    return report


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=200_000)
    parser.add_argument("--users", type=int, default=100)
    parser.add_argument("--faults", type=float, default=0.05, help="the share of upstream requests that fail")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if options.calls < SAMPLES or not 1 <= options.users <= 1000 or not 0 <= options.faults <= 1:
        parser.error(f"give at least {SAMPLES} calls, 1 to 1000 users, and a share of faults from 0 to 1")
    if sys.platform != "linux":
        parser.error("memory is read from Linux's /proc")
    api, started = FaultyApi(options.faults, options.seed), time.monotonic()
    report = asyncio.run(soak(options.calls, options.users, api, options.seed))
    print(f"{report.calls:,} calls from {options.users} users in {time.monotonic() - started:.0f} s")
    print(f"{api.faults.total():,} faults of {len(api.faults)} kinds in {api.requests:,} upstream requests")
    checks = report.checks()
    for passed, finding in checks:
        print("ok    " if passed else "FAILED", finding)
    return int(not all(passed for passed, _ in checks))


if __name__ == "__main__":
    sys.exit(main())
