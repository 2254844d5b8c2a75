"""Runs the HTTP application under uvicorn, in one process or several."""

import gc
import os
import socket
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import uvicorn
from starlette.types import ASGIApp

from toolkiln import stopping
from toolkiln.auth import exposure
from toolkiln.errors import UsageError
from toolkiln.logs import configure_logging
from toolkiln.package import load_server
from toolkiln.protocol.app import create_app
from toolkiln.protocol.connection import Connection
from toolkiln.registration import Server
from toolkiln.settings import Settings

IDLE_SECONDS = 75
"""Longer than clients and proxies keep an idle connection, so that we never close one as they send on it."""


def serve_http(server: Server, settings: Settings, on_ready: Callable[[], object] = lambda: None) -> None:
    """Serves until a signal, then finishes the calls in flight."""
    app = _application(server, settings)
    with _bind(server, settings) as listener, suppress(KeyboardInterrupt):
        on_ready()
        stopping.Server(_config(lambda: app, settings)).run([listener])


def serve_workers(package: str, settings: Settings, workers: int, on_ready: Callable[[], object]) -> None:
    from toolkiln.metrics import SHARED_FOLDER

    server = load_server(package)
    _application(server, settings)  # A fault is reported once, here, rather than by each worker.
    with _bind(server, settings) as listener, tempfile.TemporaryDirectory(prefix="toolkiln-metrics-") as folder:
        os.environ[SHARED_FOLDER] = folder
        on_ready()
        stopping.Workers(_config(partial(_worker, package, settings), settings, workers), sockets=[listener]).run()


def _worker(package: str, settings: Settings) -> ASGIApp:
    return _application(load_server(package), settings)


def _application(server: Server, settings: Settings) -> ASGIApp:
    configure_logging()
    app = create_app(server, settings)
    _tune_memory()
    return app


def _tune_memory() -> None:
    """By default a fifth of a large call's time goes on memory that is freed as soon as the call ends."""
    gc.freeze()  # The tools live as long as the process, so collections need not visit them.
    gc.set_threshold(20_000)  # Nor need they visit a reply while it is being decoded.
    # Once glibc has freed a block this large it keeps smaller ones for reuse, where it would have handed each back
    # to the kernel and faulted it in again (mallopt(3), "dynamic mmap threshold"). The pages are never touched.
    bytes(4 * 2**20)


def _config(factory: Callable[[], ASGIApp], settings: Settings, workers: int = 1) -> uvicorn.Config:
    return uvicorn.Config(
        factory,
        factory=True,
        interface="asgi3",
        workers=workers,
        http=Connection,
        ws="none",
        lifespan="on",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=settings.drain_seconds,
        timeout_lame_duck=settings.mcp_lame_duck_seconds,
    )


def _bind(server: Server, settings: Settings) -> socket.socket:
    host, port = settings.mcp_host, settings.port
    if fault := exposure(server, settings):
        raise UsageError(fault)
    _allow_many_sockets()
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise UsageError(f"cannot listen on {host}:{port} ({reason}). Set PORT or MCP_HOST.") from None
    listener.set_inheritable(True)
    return listener


def _allow_many_sockets() -> None:
    """Each call in flight holds two, and the usual soft limit is 1,024 or less."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 10_240 if hard < 0 else min(hard, 65_536)), hard))
