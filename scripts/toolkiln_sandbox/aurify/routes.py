"""The BFF's domain routes, each with its handler and its part in the cache."""

from collections.abc import Callable
from typing import Any, NamedTuple

from toolkiln_sandbox.aurify import (
    analytics,
    attachments,
    budgets,
    investments,
    profile,
    summary,
    transactions,
    transfers,
    wallets,
)
from toolkiln_sandbox.aurify.cache import (
    BUDGET_WRITE,
    INVESTMENT_WRITE,
    PROFILE_WRITE,
    TRANSACTION_WRITE,
    TRANSFER_WRITE,
    WALLET_WRITE,
)
from toolkiln_sandbox.aurify.wire import Call


class Rule(NamedTuple):
    route: str
    handler: Callable[[Call], Any]
    cached: str = ""
    clears: tuple[str, ...] = ()
    body: bool = False
    status: int = 200
    keeps_zeros: bool = False


RULES = (
    Rule("GET /wallets", wallets.list_wallets, "wallets"),
    Rule("GET /wallets/summary", wallets.get_summary, "wallets"),
    Rule("GET /wallets/{id}", wallets.get_wallet, "wallet"),
    Rule("GET /wallet-types", wallets.list_types, "wallet types"),
    Rule("POST /wallets", wallets.create_wallet, clears=WALLET_WRITE, body=True, status=201),
    Rule("PUT /wallets/{id}", wallets.update_wallet, clears=WALLET_WRITE, body=True),
    Rule("DELETE /wallets/{id}", wallets.delete_wallet, clears=WALLET_WRITE),
    Rule("GET /transactions", transactions.list_transactions, "transactions"),
    Rule("GET /transactions/{id}", transactions.get_transaction, "transaction"),
    Rule("GET /categories", transactions.list_categories, "categories"),
    Rule("POST /transactions", transactions.create_transaction, clears=TRANSACTION_WRITE, body=True, status=201),
    Rule("PUT /transactions/{id}", transactions.update_transaction, clears=TRANSACTION_WRITE, body=True),
    Rule("DELETE /transactions/{id}", transactions.delete_transaction, clears=TRANSACTION_WRITE),
    Rule("POST /transactions/transfer", transfers.put_transfer, clears=TRANSFER_WRITE, body=True, status=201),
    Rule("PUT /transactions/transfer/{id}", transfers.put_transfer, clears=TRANSFER_WRITE, body=True),
    Rule("DELETE /transactions/transfer/{id}", transfers.delete_transfer, clears=TRANSFER_WRITE),
    Rule("GET /attachments/transaction/{id}", attachments.list_attachments),
    Rule("POST /attachments", attachments.create_attachment, body=True, status=201),
    Rule("DELETE /attachments/{id}", attachments.delete_attachment),
    Rule("GET /budgets", budgets.list_budgets, "budgets"),
    Rule("POST /budgets", budgets.create_budget, clears=BUDGET_WRITE, body=True, status=201),
    Rule("PUT /budgets/{id}", budgets.update_budget, clears=BUDGET_WRITE, body=True),
    Rule("POST /budgets/{id}/reset", budgets.reset_budget, clears=BUDGET_WRITE),
    Rule("DELETE /budgets/{id}", budgets.delete_budget, clears=BUDGET_WRITE),
    Rule("POST /dashboard/financial-summary", summary.financial_summary, "trends", body=True),
    Rule("POST /dashboard/balance", analytics.balance_history, "trends", body=True),
    Rule("POST /dashboard/net-worth", analytics.net_worth, "net worth"),
    Rule("POST /dashboard/transactions", analytics.category_totals, "totals", body=True),
    Rule("POST /dashboard/category-transactions", analytics.category_transactions, "totals", body=True),
    Rule("GET /dashboard/wallets", analytics.wallets, "dashboard wallets"),
    Rule("GET /investments", investments.list_investments, "investments"),
    Rule("GET /investments/summary", investments.get_summary, "investments"),
    Rule("GET /investments/asset-codes", investments.list_assets, "assets"),
    Rule("GET /investments/{id}", investments.get_investment, "investment"),
    Rule("POST /investments", investments.buy, clears=INVESTMENT_WRITE, body=True, status=201),
    Rule("POST /investments/sell", investments.sell, clears=INVESTMENT_WRITE, body=True),
    Rule("GET /profile", profile.get_profile, "profile", keeps_zeros=True),
    Rule("PUT /profile", profile.update_profile, clears=PROFILE_WRITE, body=True, keeps_zeros=True),
    Rule("POST /profile/photo", profile.upload_photo, clears=PROFILE_WRITE, body=True, keeps_zeros=True),
    Rule("DELETE /profile/photo", profile.delete_photo, clears=PROFILE_WRITE),
)
