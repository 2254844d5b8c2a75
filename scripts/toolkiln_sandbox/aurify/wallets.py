"""Wallets and their types."""

from collections import Counter

from toolkiln_sandbox.aurify.books import Books, Transaction, Wallet, now
from toolkiln_sandbox.aurify.catalog import DEPOSIT, WALLET_TYPES, WalletType
from toolkiln_sandbox.aurify.wire import UUID, Call, Json, check, found, seconds


def list_wallets(call: Call) -> list[Json]:
    counts = Counter(transaction.wallet_id for transaction in call.books.transactions.values())
    return [
        _detailed(call.books, wallet) | {"transaction_count": counts[wallet.id]}
        for wallet in reversed(call.books.wallets.values())
    ]


def get_wallet(call: Call) -> Json:
    check(UUID.fullmatch(call.id), 400, "Invalid wallet id")
    return _detailed(call.books, found(call.books.wallets, call.id, "Wallet"))


def get_summary(call: Call) -> Json:
    wallets = call.books.wallets.values()
    return {
        "total_wallets": len(wallets),
        "total_balance": round(sum(wallet.balance for wallet in wallets if not wallet.is_credit), 2),
        "total_credit_available": round(sum(wallet.balance for wallet in wallets if wallet.is_credit), 2),
    }


def list_types(call: Call) -> list[Json]:
    return [kind._asdict() for kind in WALLET_TYPES.values()]


def create_wallet(call: Call) -> Json:
    name, number, balance = call.body.required("name"), call.body.required("number"), call.body.number("balance")
    wallet = Wallet(_requested_type(call).id, name, number)
    call.books.wallets[wallet.id] = wallet
    if balance > 0 and not wallet.is_credit:
        call.books.book(Transaction(wallet.id, DEPOSIT, round(balance, 2), now(), "Deposit awal"))
    else:
        wallet.add(balance)
    return _shown(call.books, wallet)


def update_wallet(call: Call) -> Json:
    wallet, kind, balance = call.own_wallet(call.id), _requested_type(call), call.body.number("balance")
    old = WALLET_TYPES[wallet.type_id]
    wallet.name, wallet.number, wallet.type_id = call.body.text("name"), call.body.text("number"), kind.id
    if wallet.is_credit and call.body.values.get("balance") is not None:
        wallet.balance = round(balance, 2)
    # Defect: the reply names the type from before the change.
    return _shown(call.books, wallet) | {"wallet_type": old.type, "wallet_type_name": old.name}


def delete_wallet(call: Call) -> None:
    books = call.books
    check(found(books.wallets, call.id, "Wallet").balance == 0, 400, "Wallet balance must be zero")
    del books.wallets[call.id]
    books.transactions = {key: row for key, row in books.transactions.items() if row.wallet_id != call.id}


def _requested_type(call: Call) -> WalletType:
    type_id = call.body.required("wallet_type_id")
    check(UUID.fullmatch(type_id), 400, "Invalid wallet type id")
    kind = found(WALLET_TYPES, type_id, "Wallet type")
    check(max(len(call.body.text("name")), len(call.body.text("number"))) <= 50, 500, "Internal server error")
    return kind


def _shown(books: Books, wallet: Wallet) -> Json:
    kind = WALLET_TYPES[wallet.type_id]
    return {
        "id": wallet.id,
        "user_id": books.user_id,
        "name": wallet.name,
        "number": wallet.number,
        "balance": wallet.balance,
        "wallet_type_id": kind.id,
        "wallet_type": kind.type,
        "wallet_type_name": kind.name,
        "wallet_type_nature": kind.nature,
    }


def _detailed(books: Books, wallet: Wallet) -> Json:
    return _shown(books, wallet) | {
        "wallet_type_detail": WALLET_TYPES[wallet.type_id]._asdict(),
        "created_at": seconds(wallet.created_at),
        "updated_at": seconds(wallet.created_at),
    }
