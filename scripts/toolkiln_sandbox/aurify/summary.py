"""The dashboard's summary of each month. Investments are shown as they stand now."""

from calendar import monthrange
from datetime import timedelta

from toolkiln_sandbox.aurify import analytics
from toolkiln_sandbox.aurify.analytics import change, flow, grouped, in_range, total
from toolkiln_sandbox.aurify.books import Books, Transaction
from toolkiln_sandbox.aurify.catalog import WALLET_TYPES
from toolkiln_sandbox.aurify.investments import holdings
from toolkiln_sandbox.aurify.wire import Call, Json, milliseconds, percent


def financial_summary(call: Call) -> list[Json]:
    books, wanted = analytics.published(call), call.body.text("walletID")
    balances, months = analytics.first_balances(books), []
    assets, investments = analytics.asset_wallets(books), _investments(books)
    previous = dict.fromkeys(("income", "expense", "profit", "balance"), 0.0)
    previous_end = None
    for key, rows in grouped(analytics.history(books), lambda row: row.month).items():
        start = analytics.day_of(rows[0]).replace(day=1)
        end = start.replace(day=monthrange(start.year, start.month)[1])
        if previous_end and start - previous_end > timedelta(days=1):
            previous |= {"income": 0, "expense": 0, "profit": 0}

        by_wallet, opening = grouped(rows, lambda row: row.wallet_id), balances
        balances = {wallet: round(held + change(by_wallet[wallet]), 2) for wallet, held in opening.items()}
        cash = round(sum(balances[wallet.id] for wallet in assets), 2)
        income, expense = map(total, flow(rows))
        figures = {"income": income, "expense": expense, "profit": round(income - expense, 2), "balance": cash}
        if in_range(start, call.body) and in_range(end, call.body):
            months.append(
                {
                    "user_id": books.user_id,
                    "period_type": "monthly",
                    "period_key": key,
                    "period_start": milliseconds(start),
                    "period_end": milliseconds(end),
                    **_growth(figures, previous),
                    **_activity(rows, end.day, cash),
                    "investment_summary": investments,
                    "net_worth": _net_worth(cash, previous["balance"], investments["total_current_valuation"]),
                    "wallet_summaries": [
                        _wallet(books, wallet, by_wallet[wallet], opening[wallet], cash)
                        for wallet in books.wallets
                        if wanted in ("", wallet)
                    ],
                }
            )
        previous, previous_end = figures, end
    return months


def _growth(figures: dict[str, float], previous: dict[str, float]) -> Json:
    fields: Json = {}
    for name, value in figures.items():
        before = previous[name]
        fields |= {f"{name}_now": value, f"{name}_prev": before, f"{name}_growth_pct": percent(value - before, before)}
    return fields


def _activity(rows: list[Transaction], days: int, cash: float) -> Json:
    incomes, expenses = flow(rows)
    income, expense = total(incomes), total(expenses)
    return {
        "savings_rate": percent(income - expense, income),
        "expense_to_income_ratio": percent(expense, income),
        "burn_rate_daily": round(expense / days, 2),
        "avg_income_daily": round(income / days, 2),
        "avg_expense_daily": round(expense / days, 2),
        "runway_days": expense and cash * days // expense,
        "avg_transaction_amount": round(total(rows) / len(rows), 2),
        "largest_income": max((row.amount for row in incomes), default=0),
        "largest_expense": max((row.amount for row in expenses), default=0),
        "total_transactions": len(rows),
        "income_transaction_count": len(incomes),
        "expense_transaction_count": len(expenses),
        "top_income_categories": _top_categories(incomes),
        "top_expense_categories": _top_categories(expenses),
    }


def _top_categories(rows: list[Transaction]) -> list[Json]:
    return [
        {
            "category_id": group[0].category_id,
            "category_name": group[0].category.name,
            "amount": total(group),
            "percentage": percent(total(group), total(rows)),
            "transaction_count": len(group),
        }
        for group in sorted(grouped(rows, lambda row: row.category_id).values(), key=total, reverse=True)[:5]
    ]


def _investments(books: Books) -> Json:
    cost, value = holdings(books)
    gain = round(sum(sale.gain for sale in books.sales), 8)
    return {
        "total_invested": cost,
        "total_current_valuation": value,
        "total_sold_amount": round(sum(sale.amount for sale in books.sales), 8),
        "total_deficit": gain,
        "unrealized_gain": round(value - cost, 8),
        "realized_gain": gain,
        "investment_growth_pct": percent(value - cost, cost),
        "buy_count": len(books.lots),
        "sell_count": len(books.sales),
        "active_positions": len({lot.code for lot in books.lots.values()}),
    }


def _net_worth(cash: float, previous_cash: float, invested: float) -> Json:
    return {
        "total": cash + invested,
        "wallet_portion": cash,
        "investment_portion": invested,
        "net_worth_prev": previous_cash + invested,
        "net_worth_growth_pct": percent(cash - previous_cash, previous_cash + invested),
    }


def _wallet(books: Books, wallet_id: str, rows: list[Transaction], opening: float, cash: float) -> Json:
    wallet, closing = books.wallets[wallet_id], round(opening + change(rows), 2)
    income, expense = map(total, flow(rows))
    return {
        "wallet_id": wallet.id,
        "wallet_name": wallet.name,
        "wallet_type": WALLET_TYPES[wallet.type_id].type,
        "opening_balance": opening,
        "closing_balance": closing,
        "income": income,
        "expense": expense,
        "net_change": change(rows),
        "share_of_balance_pct": 0 if wallet.is_credit else percent(closing, cash),
    }
