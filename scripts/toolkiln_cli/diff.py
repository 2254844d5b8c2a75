"""`toolkiln diff`: what changed for agents between two generated packages."""

from typing import Annotated, Literal

import typer

_COLOURS = {"security": "red", "breaking": "yellow", "safe": "green"}


def command(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A generated package: a folder, or GITREF:DIR.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The package to compare it with, given the same way.")],
    style: Annotated[
        Literal["text", "markdown", "json"], typer.Option("--format", help="Markdown suits a pull request.")
    ] = "text",
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST",
            help="The levels (security, breaking, safe) and rule ids that exit with 1; or any, or none."
            "  [default: security,breaking]",
        ),
    ] = None,
) -> None:
    """Say what changed for agents between two generated packages.

    Each change is security (agents gain power, or a guard is lost), breaking (a call that worked may fail) or safe.
    No code of either package runs.

    \b
    Examples:
      toolkiln diff HEAD:my_mcp my_mcp
      toolkiln diff origin/main:my_mcp my_mcp --format markdown
      toolkiln diff old_mcp new_mcp --fail-on security,tool-removed
    """
    from toolkiln_codegen.diff import diff, report, rules

    failing = rules.failing_rules(fail_on or ["security,breaking"])
    findings = diff(old, new)
    if style == "text":
        typer.echo(report.as_text(findings, lambda level: typer.style(level, fg=_COLOURS[level], bold=True)))
    else:
        typer.echo(report.as_json(findings) if style == "json" else report.as_markdown(findings))
    if any(finding.rule in failing for finding in findings):
        raise typer.Exit(1)
