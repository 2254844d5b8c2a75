"""Calls the Aurify gateway as one user, who can also look straight into the sandbox's books."""

from toolkiln_sandbox.aurify.catalog import id_of

WHEN = "2026-03-05T10:00:00Z"
FOOD, SALARY = id_of("Makanan & Minuman"), id_of("Gaji Bulanan")
BANK, CARD = id_of("Mandiri"), id_of("BCA Credit Card")


class Agent:
    def __init__(self, stack, token):
        self.stack, self.token = stack, token
        self.books = stack.sandbox.accounts.token(token).user.books

    def __call__(self, tool, /, **arguments):
        return self.stack.gateway.call(tool, arguments, self.token).json

    def refused(self, tool, /, **arguments):
        """The error's text, and the routes of the BFF that the call reached."""
        before = self.stack.sandbox.bff.requests.copy()
        result = self.stack.gateway.call(tool, arguments, self.token)
        assert result.is_error, result.text
        return result.text, set(self.stack.sandbox.bff.requests - before)

    def wallet(self, balance=0, kind=BANK, name="Main"):
        return self("create_wallet", wallet_type_id=kind, name=name, number="0042", balance=balance)["id"]

    def spend(self, wallet, amount, when=WHEN):
        row = self("create_transaction", wallet_id=wallet, category_id=FOOD, amount=amount, transaction_date=when)
        return row["id"]

    def balances(self):
        return [wallet.balance for wallet in self.books.wallets.values()]
