"""The read cache: its entries, how long they last, and which of them each kind of write clears."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from time import monotonic
from typing import Any

MINUTES = {
    "wallets": 2,
    "wallet": 2,
    "wallet types": 60,
    "categories": 60,
    "transactions": 2,
    "transaction": 5,
    "budgets": 2,
    "trends": 10,
    "net worth": 10,
    "totals": 5,
    "dashboard wallets": 5,
    "investments": 3,
    "investment": 5,
    "assets": 360,
    "profile": 2,
}
DASHBOARD = "trends", "net worth", "totals", "dashboard wallets"

# After a colon comes the id of one record, named by the request's path parameter or body field that holds it.
WALLET_WRITE = "wallets", "wallet:id", "dashboard wallets", "net worth", "transactions", "budgets"
TRANSACTION_WRITE = "transactions", "transaction:id", "wallets", "budgets", *DASHBOARD
TRANSFER_WRITE = *TRANSACTION_WRITE, "wallet:from_wallet_id", "wallet:to_wallet_id"
BUDGET_WRITE = "budgets", *DASHBOARD
INVESTMENT_WRITE = "investments", "net worth"
PROFILE_WRITE = ("profile",)

# No refresh reaches the profile, or one wallet, transaction or investment.
REFRESHES = {
    "dashboard": DASHBOARD,
    "wallet": ("wallets", "wallet types"),
    "transaction": ("transactions", "categories"),
    "investment": ("investments", "assets"),
    "budget": ("budgets",),
}


class Cache:
    """One user's cached reads."""

    def __init__(self) -> None:
        self._entries: defaultdict[str, dict[str, tuple[float, Any]]] = defaultdict(dict)

    def read(self, entry: str, record_id: str, request: str, compute: Callable[[], Any]) -> Any:
        replies = self._entries[f"{entry}:{record_id}"]
        if request not in replies or replies[request][0] < monotonic():
            replies[request] = monotonic() + 60 * MINUTES[entry], compute()
        return replies[request][1]

    def clear(self, entries: Iterable[str], ids: dict[str, Any]) -> None:
        for entry, _, holder in (name.partition(":") for name in entries):
            self._entries.pop(f"{entry}:{ids.get(holder, '') if holder else ''}", None)
