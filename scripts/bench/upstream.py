"""nginx as the API and the auth service, with fixed replies."""

import json
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench.processes import LOAD_CORE, free_port, listening

_CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{ worker_connections 4096; }}
http {{
  access_log off; default_type application/json; keepalive_requests 100000000; open_file_cache max=100;
  client_max_body_size 8m; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  server {{
    listen 127.0.0.1:{port} backlog=4096;
    root replies;
    location / {{ try_files $uri.json $uri =404; error_page 405 =200 $uri; }}
  }}
}}
"""


def identifier(number: int) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, str(number)))


def envelope(data: Any) -> dict[str, Any]:
    return {"status": True, "statusCode": 200, "message": "ok", "data": data}


def transaction(number: int) -> dict[str, Any]:
    """As the BFF sends it: with no `attachments`, which toolkiln fills in."""
    return {
        "id": identifier(number),
        "wallet_id": identifier(number % 5),
        "wallet_name": "Everyday account",
        "category_id": identifier(number % 40),
        "category_name": "Makanan & Minuman",
        "category_type": "expense",
        "amount": 12500.5 + 37 * number if number % 4 == 0 else 48000 + number,
        "transaction_date": f"2026-03-{number % 28 + 1:02}T10:{number % 60:02}:00Z",
        "description": f"Lunch, order {number}",
    }


def page(kilobytes: int) -> dict[str, Any]:
    rows = round(kilobytes * 1000 / len(json.dumps(transaction(100), separators=(",", ":"))))
    return {"transactions": [transaction(number) for number in range(rows)], "total": rows, "page_size": rows}


@contextmanager
def nginx(folder: Path, replies: Mapping[str, Any]) -> Iterator[str]:
    """Answers any method on each path with its JSON, and yields the URL."""
    for path, reply in replies.items():
        file = folder / "replies" / f"{path.lstrip('/')}.json"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(reply, separators=(",", ":")))
    port = free_port()
    (folder / "nginx.conf").write_text(_CONFIGURATION.format(port=port))
    with listening(["nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf"], port, folder, core=LOAD_CORE):
        yield f"http://127.0.0.1:{port}"
