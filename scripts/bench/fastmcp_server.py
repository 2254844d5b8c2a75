"""FastMCP as its docs set it up, tuned as far as its options go. Runs in the peer's own environment."""

import json
import sys
from importlib import import_module
from pathlib import Path

import httpx2
import uvloop

document, upstream, port = sys.argv[1:]
server = import_module("fastmcp").FastMCP.from_openapi(
    json.loads(Path(document).read_bytes()),
    client=httpx2.AsyncClient(base_url=upstream, trust_env=False),
    # toolkiln neither checks a reply against its schema nor forwards the caller's headers.
    validate_output=False,
    forward_client_headers=False,
)
uvloop.run(
    server.run_http_async(
        show_banner=False,
        host="127.0.0.1",
        port=int(port),
        log_level="warning",
        uvicorn_config={"access_log": False},
        json_response=True,
        stateless_http=True,
    )
)
