"""One user's records. Handlers see only the caller's, which is what keeps users apart."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from uuid import uuid4

from toolkiln_sandbox.aurify.catalog import ASSETS, CASH_IN, CATEGORIES, WALLET_TYPES, Category


def now() -> datetime:
    return datetime.now(UTC)


@dataclass(kw_only=True)
class Record:
    id: str = field(default_factory=lambda: str(uuid4()))
    created_at: datetime = field(default_factory=now)


@dataclass
class Wallet(Record):
    type_id: str
    name: str
    number: str
    balance: float = 0

    @property
    def is_credit(self) -> bool:
        return WALLET_TYPES[self.type_id].nature == "liability"

    def add(self, amount: float) -> None:
        self.balance = round(self.balance + amount, 2)


@dataclass
class Attachment(Record):
    image: str
    format: str = ""
    size: int = 0


@dataclass
class Transaction(Record):
    wallet_id: str
    category_id: str
    amount: float
    date: datetime
    description: str = ""
    transfer_id: str = ""
    attachments: dict[str, Attachment] = field(default_factory=dict)

    @property
    def category(self) -> Category:
        return CATEGORIES[self.category_id]

    @property
    def sign(self) -> int:
        return 1 if self.category.type == "income" or self.category_id == CASH_IN else -1

    @property
    def month(self) -> str:
        return self.date.isoformat()[:7]


@dataclass
class Budget(Record):
    category_id: str
    wallet_id: str
    period: str
    limit: float
    streak: int = 0


@dataclass
class Lot(Record):
    code: str
    wallet_id: str
    quantity: float
    unit_cost: float
    date: datetime
    description: str

    @property
    def cost(self) -> float:
        return round(self.quantity * self.unit_cost, 8)

    @property
    def value(self) -> float:
        return round(self.quantity * float(ASSETS[self.code]["toIDR"]), 8)


@dataclass
class Sale(Record):
    amount: float
    gain: float


@dataclass
class Books(Record):
    """The record's own id is the profile's."""

    user_id: str
    fullname: str = ""
    photo_url: str = ""
    wallets: dict[str, Wallet] = field(default_factory=dict)
    transactions: dict[str, Transaction] = field(default_factory=dict)
    budgets: dict[str, Budget] = field(default_factory=dict)
    lots: dict[str, Lot] = field(default_factory=dict)
    sales: list[Sale] = field(default_factory=list)
    pending: list[Transaction] = field(default_factory=list)
    """Investments' cash movements, which reach their wallets after the reply."""
    published: "Books | None" = None
    """What analytics sees while it trails a write."""

    def book(self, transaction: Transaction) -> Transaction:
        self.transactions[transaction.id] = transaction
        self.wallets[transaction.wallet_id].add(transaction.sign * transaction.amount)
        return transaction

    def unbook(self, transaction: Transaction) -> None:
        del self.transactions[transaction.id]
        self.wallets[transaction.wallet_id].add(-transaction.sign * transaction.amount)

    def hold_back_analytics(self) -> None:
        self.published = self.published or replace(deepcopy(self), created_at=now())

    def settle(self, until: datetime) -> None:
        """Lets whatever was set going before `until` take effect."""
        while self.pending and self.pending[0].created_at <= until:
            movement = self.pending.pop(0)
            if movement.wallet_id in self.wallets:
                self.book(movement)
        if self.published and self.published.created_at <= until:
            self.published = None
