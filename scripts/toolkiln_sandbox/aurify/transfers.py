"""Transfers between a user's wallets: a Cash Out that includes the fee, and a Cash In."""

from datetime import datetime
from uuid import uuid4

from toolkiln_sandbox.aurify.books import Books, Transaction, Wallet
from toolkiln_sandbox.aurify.catalog import CASH_IN, CASH_OUT
from toolkiln_sandbox.aurify.wire import Call, Json, check, seconds


def book_transfer(
    books: Books, source: Wallet, target: Wallet, amount: float, fee: float, date: datetime, transfer_id: str = ""
) -> list[Transaction]:
    transfer_id = transfer_id or str(uuid4())
    return [
        books.book(Transaction(source.id, CASH_OUT, amount + fee, date, f"Transfer to {target.name}", transfer_id)),
        books.book(Transaction(target.id, CASH_IN, amount, date, f"Transfer from {source.name}", transfer_id)),
    ]


def put_transfer(call: Call) -> Json:
    """Creates a transfer, or replaces the one that the path names."""
    body, old = call.body, _legs(call) if call.id else []
    source_id, target_id = body.required("from_wallet_id"), body.required("to_wallet_id")
    amount, fee = round(body.number("amount"), 2), round(body.number("admin_fee"), 2)
    date, description = body.timestamp("transaction_date"), body.text("description")
    check(amount > 0 and fee >= 0, 400, "The amount must be above 0 and the fee not negative")
    check(source_id != target_id, 400, "Source and destination must differ")
    source, target = call.own_wallet(source_id), call.own_wallet(target_id)
    available = source.balance - sum(leg.sign * leg.amount for leg in old if leg.wallet_id == source.id)
    check(available >= amount + fee, 400, "Insufficient wallet balance")
    for leg in old:
        call.books.unbook(leg)
    # Defect: the caller's description is echoed but not stored.
    return _shown(book_transfer(call.books, source, target, amount, fee, date, call.id)) | {"description": description}


def delete_transfer(call: Call) -> Json:
    legs = _legs(call)
    for leg in legs:
        call.books.unbook(leg)
    return _shown(legs)


def _legs(call: Call) -> list[Transaction]:
    legs = [row for row in call.books.transactions.values() if row.transfer_id == call.id]
    check(len(legs) == 2, 404, "Transfer not found")
    return legs


def _shown(legs: list[Transaction]) -> Json:
    cash_out, cash_in = legs
    return {
        "cash_out_transaction_id": cash_out.id,
        "cash_in_transaction_id": cash_in.id,
        "from_wallet_id": cash_out.wallet_id,
        "to_wallet_id": cash_in.wallet_id,
        "amount": cash_in.amount,
        "date": seconds(cash_in.date),
    }
