"""`toolkiln sandbox`: runs a stand-in upstream by itself."""

import signal
import time
from contextlib import suppress
from typing import Annotated, Literal

import typer

from toolkiln.errors import UsageError


def command(
    name: Annotated[Literal["aurify", "aurea"], typer.Argument(metavar="NAME", help="aurify or aurea.")],
    port: Annotated[int, typer.Option(min=0, max=65535, help="The API's port; 0 takes a free one.")] = 0,
    auth_port: Annotated[int, typer.Option(min=0, max=65535, help="Aurify: the auth service's port.")] = 0,
    rate_limit: Annotated[bool, typer.Option("--rate-limit", help="Aurify: allow 60 requests a minute.")] = False,
    lag: Annotated[
        float, typer.Option(min=0, max=3600, help="Aurify: seconds by which analytics and investment cash trail.")
    ] = 0,
) -> None:
    """Start a stand-in upstream, with sample data and no gateway.

    Prints the settings that point a gateway at it, in the form of a .env file. Its data is lost when it stops.

    \b
    Examples:
      toolkiln sandbox aurea
      toolkiln sandbox aurify --port 8083 --auth-port 8080
      toolkiln sandbox aurify --rate-limit --lag 5      behave as the real services do
    """
    from toolkiln_sandbox.aurea import Aurea
    from toolkiln_sandbox.aurify import DEMO_EMAIL, DEMO_PASSWORD, Aurify

    if name == "aurify":
        aurify = Aurify(rate_limit=rate_limit, lag=lag)
        serving = aurify.serving(port, auth_port)
        extra = [f"MCP_TOKEN={aurify.token}", f"# To mint more tokens, log in as {DEMO_EMAIL} with {DEMO_PASSWORD}"]
    elif auth_port or rate_limit or lag:
        raise UsageError("--auth-port, --rate-limit and --lag are for the aurify sandbox only.")
    else:
        serving, extra = Aurea().serving(port), []

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), serving as settings:
        typer.echo("\n".join([*(f"{key}={value}" for key, value in settings.items()), *extra]))
        typer.echo(f"The {name} sandbox is running. Press Ctrl+C to stop it.", err=True)
        while True:
            time.sleep(3600)
