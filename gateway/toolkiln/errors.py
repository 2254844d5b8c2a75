"""The ways that a start or a call is refused."""

from typing import Literal

Outcome = Literal[
    "ok",
    "unauthenticated",
    "auth_unavailable",
    "rate_limited",
    "overloaded",
    "unknown_tool",
    "denied",
    "invalid",
    "unconfirmed",
    "confirmation_asked",
    "declined",
    "precondition_failed",
    "upstream_error",
    "timeout",
    "unreachable",
    "outcome_unknown",
    "too_large",
    "rejected",
    "cancelled",
    "internal_error",
]


class UsageError(Exception):
    """Bad input or settings. The command line prints the message and exits with 2."""


class Refusal(Exception):
    """Ends a call. The message is written for the agent and never logged; the outcome goes in the audit line."""

    def __init__(self, outcome: Outcome, message: str) -> None:
        super().__init__(message)
        self.outcome: Outcome = outcome
        self.message = message
