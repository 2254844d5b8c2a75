"""The official Python MCP client, connected to a gateway over HTTP."""

from contextlib import asynccontextmanager

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.support.processes import HANDSHAKE


@asynccontextmanager
async def connected(url, token, era, **options):
    headers = {"authorization": f"Bearer {token}"} if token else {}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
        Client(
            streamable_http_client(f"{url}/mcp", http_client=http),
            mode="legacy" if era == HANDSHAKE else "auto",
            **options,
        ) as client,
    ):
        yield client
