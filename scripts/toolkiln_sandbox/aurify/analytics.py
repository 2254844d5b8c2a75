"""The dashboard's reads, but for the monthly summary. They see the books as last published."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import NamedTuple, TypeVar

from toolkiln_sandbox.aurify.books import Books, Transaction, Wallet
from toolkiln_sandbox.aurify.catalog import WALLET_TYPES
from toolkiln_sandbox.aurify.investments import holdings
from toolkiln_sandbox.aurify.wire import Call, Fields, Json, milliseconds, parse_day, percent

Key = TypeVar("Key")

PERIODS: dict[str, Callable[[datetime], Json]] = {
    "daily": lambda day: {"date": milliseconds(day), "year": day.year, "month": day.month, "day": day.day},
    "weekly": lambda day: {"year": day.isocalendar().year, "week": day.isocalendar().week},
    "monthly": lambda day: {"year": day.year, "month": day.month},
}


class Flow(NamedTuple):
    income: list[Transaction]
    expense: list[Transaction]


def flow(rows: list[Transaction]) -> Flow:
    # Defect: whatever is not income counts as expense, so both legs of a transfer do.
    by_income = grouped(rows, lambda row: row.category.type == "income")
    return Flow(by_income[True], by_income[False])


def total(rows: Iterable[Transaction]) -> float:
    return round(sum(row.amount for row in rows), 2)


def change(rows: Iterable[Transaction]) -> float:
    return round(sum(row.sign * row.amount for row in rows), 2)


def grouped(rows: Iterable[Transaction], key: Callable[[Transaction], Key]) -> defaultdict[Key, list[Transaction]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def published(call: Call) -> Books:
    return call.books.published or call.books


def history(books: Books) -> list[Transaction]:
    return sorted(books.transactions.values(), key=lambda row: row.date)


def first_balances(books: Books) -> dict[str, float]:
    """What each wallet held before its first transaction."""
    rows = grouped(books.transactions.values(), lambda row: row.wallet_id)
    return {wallet.id: round(wallet.balance - change(rows[wallet.id]), 2) for wallet in books.wallets.values()}


def day_of(row: Transaction) -> datetime:
    return row.date.replace(hour=0, minute=0, second=0, microsecond=0)


def in_range(day: datetime, holder: Fields) -> bool:
    """A range that lacks an end, or has one that is no date, is ignored."""
    start, end = (parse_day(holder.nested("range").text(name)) for name in ("start", "end"))
    return not (start and end) or start <= day <= end


def _selected(call: Call) -> list[Transaction]:
    wallet_id, option = call.body.text("walletID"), call.body.nested("dateOption")
    rows = [row for row in history(published(call)) if wallet_id in ("", row.wallet_id)]
    if date := parse_day(option.text("date")):
        return [row for row in rows if day_of(row) == date]
    if option.nested("range").values:
        return [row for row in rows if in_range(day_of(row), option)]
    for part in ("year", "month", "day"):
        if not option.integer(part):
            break
        rows = [row for row in rows if getattr(row.date, part) == option.integer(part)]
    return rows


def category_totals(call: Call) -> list[Json]:
    groups = grouped(_selected(call), lambda row: row.category)
    return [
        {
            "category_id": category.id,
            "category_name": category.name,
            "category_type": category.type,
            "parent_category_name": category.group,
            "total_amount": total(rows),
            "total_transactions": len(rows),
        }
        for category, rows in sorted(groups.items(), key=lambda group: -total(group[1]))
    ]


def category_transactions(call: Call) -> list[Json]:
    return [
        {
            "transaction_id": row.id,
            "description": row.description,
            "transaction_date": milliseconds(row.date),
            "amount": row.amount,
            "wallet_name": published(call).wallets[row.wallet_id].name,
        }
        for row in reversed(_selected(call))
        if row.category_id == call.body.text("categoryID")
    ]


def balance_history(call: Call) -> list[Json]:
    books, wanted = published(call), call.body.text("walletID")
    aggregation = call.body.text("aggregation") or "monthly"
    if aggregation not in PERIODS:
        return []
    balances, snapshots = first_balances(books), []
    groups = grouped(
        history(books),
        lambda row: (row.wallet_id, tuple(PERIODS[aggregation](day_of(row)).items()), in_range(day_of(row), call.body)),
    )
    for (wallet_id, period, inside), rows in groups.items():
        opening = balances[wallet_id]
        balances[wallet_id] = round(opening + change(rows), 2)
        if inside and wanted in ("", wallet_id):
            income, expense = map(total, flow(rows))
            named = aggregation == "daily" or not wanted
            snapshots.append(
                {
                    "wallet_id": named and wallet_id,
                    "wallet_name": named and books.wallets[wallet_id].name,
                    **dict(period),
                    "transaction_count": len(rows),
                    "opening_balance": opening,
                    "closing_balance": balances[wallet_id],
                    "total_income": income,
                    "total_expense": expense,
                    "net_change": change(rows),
                }
            )
    return snapshots


def asset_wallets(books: Books) -> list[Wallet]:
    return [wallet for wallet in books.wallets.values() if not wallet.is_credit]


def net_worth(call: Call) -> Json | None:
    books = published(call)
    if not books.wallets and not books.lots:
        return None
    wallets, (cost, value) = asset_wallets(books), holdings(books)
    cash = round(sum(wallet.balance for wallet in wallets), 2)
    slices = [
        ("Cash & Bank Accounts", cash, {"item_count": len(wallets), "description": "Asset wallets"}),
        ("Investments", value, {"item_count": len(books.lots), "unrealized_gain": round(value - cost, 8)}),
    ]
    return {
        "user_id": books.user_id,
        "total": round(cash + value, 8),
        "slices": [
            {"label": label, "amount": amount, "percentage": percent(amount, cash + value), "details": details}
            for label, amount, details in slices
            if amount > 0
        ],
    }


def wallets(call: Call) -> list[Json]:
    return [
        {
            "wallet_id": wallet.id,
            "user_id": call.books.user_id,
            "wallet_name": wallet.name,
            "wallet_type": WALLET_TYPES[wallet.type_id].type,
            "wallet_type_name": WALLET_TYPES[wallet.type_id].name,
            "balance": wallet.balance,
            "currency": "IDR",
            "is_active": True,
        }
        for wallet in published(call).wallets.values()
    ]
