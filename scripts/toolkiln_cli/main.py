"""The entry point: names the subcommands and turns a user's mistake into a message and exit code 2."""

import atexit
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from toolkiln.errors import UsageError
from toolkiln_cli import streams
from toolkiln_cli.terminal import show

# Each is a module of this package with a function `command`, which imports what it needs only when it runs.
COMMANDS = ("demo", "sandbox", "init", "generate", "diff", "serve", "list", "call", "doctor", "connect")

HELP = """Put a REST API in front of AI agents.

\b
Examples:
  toolkiln demo                        try a gateway against a sandbox
  toolkiln init openapi.yaml           write a starter overlay for your API
  toolkiln generate openapi.yaml --overlay overlay.yaml --out my_mcp
  BFF_BASE_URL=http://127.0.0.1:3000 toolkiln serve my_mcp

Exit codes: 0 fine, 1 findings, 2 bad input or settings.
"""


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"toolkiln {version('toolkiln')}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # A server on stdio has to notice that its client is gone.
    if "--stdio" not in sys.argv:
        streams.settle()
    app = typer.Typer(
        help=HELP,
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    for name in set(sys.argv[1:2]).intersection(COMMANDS) or COMMANDS:
        app.command(name)(import_module(f"toolkiln_cli.{name}").command)
    try:
        app(prog_name="toolkiln")
    except UsageError as error:
        show(str(error), err=True)
        _exit(2)
    except SystemExit as done:
        _exit(int(done.code or 0))


def _exit(code: int) -> NoReturn:
    """Skips the interpreter's teardown once pyreqwest has run.

    Its thread can still be waiting for the GIL, and then teardown aborts the process. A script would read that exit
    code as a failed call, and might repeat a write that worked.
    """
    if "pyreqwest" not in sys.modules:
        sys.exit(code)
    atexit._run_exitfuncs()
    with suppress(OSError, UsageError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(code)
