"""Monthly spending limits. What was spent is computed on each read."""

import re

from toolkiln_sandbox.aurify.books import Books, Budget
from toolkiln_sandbox.aurify.catalog import CATEGORIES
from toolkiln_sandbox.aurify.wire import UUID, Call, Json, check, found, seconds


def list_budgets(call: Call) -> list[Json]:
    period = _period(call.query.get("period", ""))
    return [_tracked(call.books, budget) for budget in call.books.budgets.values() if budget.period == period]


def create_budget(call: Call) -> Json:
    scope, wallet_id, period = call.body.text("scope"), call.body.text("wallet_id"), _period(call.body.text("period"))
    check(scope in ("overall", "category"), 400, "Invalid scope")
    category_id = call.body.required("category_id") if scope == "category" else ""
    check(all(UUID.fullmatch(key) for key in (category_id, wallet_id) if key), 400, "Invalid id")
    check(not category_id or category_id in CATEGORIES, 404, "Category not found")
    budget = Budget(category_id, wallet_id, period, _limit(call))
    taken = {(other.category_id, other.wallet_id, other.period) for other in call.books.budgets.values()}
    check((category_id, wallet_id, period) not in taken, 500, "Internal server error")
    call.books.budgets[budget.id] = budget
    return _tracked(call.books, budget)


def update_budget(call: Call) -> Json:
    limit, budget = _limit(call), found(call.books.budgets, call.id, "Budget")
    budget.limit, budget.streak = limit, 0
    return _tracked(call.books, budget)


def reset_budget(call: Call) -> Json:
    return _tracked(call.books, found(call.books.budgets, call.id, "Budget"))


def delete_budget(call: Call) -> Json:
    return _shown(call.books, call.books.budgets.pop(found(call.books.budgets, call.id, "Budget").id))


def _period(text: str) -> str:
    check(re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", text), 400, "period must be YYYY-MM")
    return text


def _limit(call: Call) -> float:
    limit = call.body.number("monthly_limit")
    check(limit > 0, 400, "monthly_limit must be above 0")
    return limit


def _shown(books: Books, budget: Budget) -> Json:
    return {
        "id": budget.id,
        "user_id": books.user_id,
        "scope": "category" if budget.category_id else "overall",
        "category_id": budget.category_id,
        "category_name": budget.category_id and CATEGORIES[budget.category_id].name,
        "wallet_scope": budget.wallet_id or "all",
        "wallet_id": budget.wallet_id,
        "monthly_limit": budget.limit,
        "period": budget.period,
        "streak_count": budget.streak,
        "streak_active": budget.streak > 0,
        "created_at": seconds(budget.created_at),
        "updated_at": seconds(budget.created_at),
    }


def _tracked(books: Books, budget: Budget) -> Json:
    spent = sum(
        row.amount
        for row in books.transactions.values()
        if row.category.type == "expense"
        and row.month == budget.period
        and budget.category_id in ("", row.category_id)
        and budget.wallet_id in ("", row.wallet_id)
    )
    return _shown(books, budget) | {"current_spent": round(spent, 2)}
