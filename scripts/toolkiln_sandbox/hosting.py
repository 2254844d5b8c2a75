"""Serves a sandbox's applications on loopback, from a background thread."""

import asyncio
import socket
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from threading import Thread

import uvicorn
from starlette.types import ASGIApp

from toolkiln.errors import UsageError


@contextmanager
def hosted(*services: tuple[ASGIApp, int]) -> Iterator[list[str]]:
    """Serves each application on its port (0 for a free one) until the block ends, and yields their URLs."""
    with ExitStack() as stack:
        listeners = [stack.enter_context(_listen(port)) for _, port in services]
        urls = [f"http://127.0.0.1:{listener.getsockname()[1]}" for listener in listeners]
        servers = [
            uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, lifespan="off", ws="none"))
            for app, _ in services
        ]
        # One event loop for all, so that the state they share needs no lock.
        thread = Thread(target=asyncio.run, args=[_serve(servers, listeners)], daemon=True)
        thread.start()
        try:
            yield urls
        finally:
            for server in servers:
                server.should_exit = server.force_exit = True
            thread.join()


async def _serve(servers: Sequence[uvicorn.Server], listeners: Sequence[socket.socket]) -> None:
    await asyncio.gather(*(server.serve([listener]) for server, listener in zip(servers, listeners, strict=True)))


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port), backlog=2048)
    except OSError as error:
        raise UsageError(f"The sandbox cannot listen on port {port}: {error.strerror}. Choose another.") from None
    # Connections inherit this. Without it, each reply's body waits for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
