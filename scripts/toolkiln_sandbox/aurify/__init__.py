"""A stand-in for Aurify's BFF and auth service. It keeps their defects, since a gateway has to survive them."""

from collections.abc import Iterator
from contextlib import contextmanager

from toolkiln_sandbox.aurify.accounts import SCOPES, Accounts
from toolkiln_sandbox.aurify.auth import auth_service
from toolkiln_sandbox.aurify.bff import Bff
from toolkiln_sandbox.hosting import hosted

__all__ = ["DEMO_EMAIL", "DEMO_PASSWORD", "SCOPES", "Aurify"]

DEMO_EMAIL, DEMO_PASSWORD = "demo@example.com", "sandbox-password"


class Aurify:
    bff_url: str
    auth_url: str

    def __init__(self, *, rate_limit: bool = False, lag: float = 0) -> None:
        """`lag` is the seconds by which analytics and an investment's cash movement trail a write."""
        self.accounts = Accounts()
        self.bff = Bff(self.accounts, rate_limit=rate_limit, lag=lag)
        self.token = self.accounts.sign_up(DEMO_EMAIL, DEMO_PASSWORD, seeded=True)
        """The demo user's personal access token, with every scope."""

    @contextmanager
    def serving(self, port: int = 0, auth_port: int = 0) -> Iterator[dict[str, str]]:
        """Listens until the block ends, and yields the settings that point a gateway here."""
        auth = auth_service(self.accounts, self.bff.requests)
        with hosted((self.bff.app, port), (auth, auth_port)) as (self.bff_url, self.auth_url):
            yield {"BFF_BASE_URL": self.bff_url, "AUTH_BASE_URL": self.auth_url}
