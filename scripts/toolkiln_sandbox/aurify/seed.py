"""A believable household: three full months and this one so far, booked by the same rules as any request."""

from datetime import datetime, timedelta

from toolkiln_sandbox.aurify.books import Books, Budget, Lot, Transaction, Wallet, now
from toolkiln_sandbox.aurify.catalog import DEPOSIT, PURCHASE, id_of
from toolkiln_sandbox.aurify.transfers import book_transfer


def seed(books: Books) -> None:
    months = [now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)]
    while len(months) < 4:
        months.insert(0, (months[0] - timedelta(days=1)).replace(day=1))
    opened = months[0]

    books.fullname = "Demo User"
    bank, gopay, cash, card, _ = wallets = [
        Wallet(id_of(kind), name, number, limit, created_at=opened)
        for kind, name, number, limit in [
            ("BCA (Bank Central Asia)", "BCA Payroll", "0000000001", 0),
            ("GoPay (Gojek)", "GoPay", "080000000002", 0),
            ("Dompet Fisik (Cash)", "Cash", "-", 0),
            ("BCA Credit Card", "BCA Card", "0000000004", 15_000_000),
            ("Bank Jago", "Holiday Fund", "0000000005", 0),
        ]
    ]
    books.wallets = {wallet.id: wallet for wallet in wallets}
    for wallet, amount in ((bank, 30_000_000), (gopay, 400_000), (cash, 750_000)):
        books.book(Transaction(wallet.id, DEPOSIT, amount, opened, "Deposit awal"))

    for code, quantity, cost, day in (("XAU", 0.25, 11_000_000, 5), ("BTC", 0.002, 3_100_000, 40)):
        lot = Lot(code, bank.id, quantity, cost / quantity, opened + timedelta(days=day), f"Savings in {code}")
        books.lots[lot.id] = lot
        books.book(Transaction(bank.id, PURCHASE, cost, lot.date, lot.description))

    for number, month in enumerate(months):
        _month(books, month, number * 7_500, bank, gopay, cash, card)
        for category_id, limit in (("", 8_000_000), (id_of("Makanan & Minuman"), 600_000)):
            budget = Budget(category_id, "", month.isoformat()[:7], limit, streak=number, created_at=month)
            books.budgets[budget.id] = budget


def _month(books: Books, start: datetime, drift: int, bank: Wallet, gopay: Wallet, cash: Wallet, card: Wallet) -> None:
    groceries, subscription = 1_450_000 + drift, 186_000
    for day, wallet, category, amount, description in [
        (1, bank, "Gaji Bulanan", 14_500_000, "Salary"),
        (1, bank, "Sewa Rumah/Kontrakan", 3_500_000, "Rent"),
        (2, card, "Belanja Bulanan", groceries, "Groceries"),
        (4, gopay, "Makanan & Minuman", 68_000 + drift, "Nasi padang"),
        (6, bank, "Tagihan PLN/PDAM/Gas", 520_000 + drift, "Electricity"),
        (9, card, "Langganan Digital", subscription, "Streaming"),
        (12, cash, "Parkir & Tol", 45_000, "Parking"),
        (15, gopay, "Makanan & Minuman", 215_000, "Dinner with friends"),
        (19, bank, "Jualan Online", 650_000 - drift, "Sold used books"),
    ]:
        if (date := start.replace(day=day, hour=day % 12)) <= now():
            books.book(Transaction(wallet.id, id_of(category), amount, date, description))
    for day, target, amount, fee in [(3, gopay, 350_000, 1_000), (25, card, groceries + subscription, 0)]:
        if (date := start.replace(day=day, hour=5)) <= now():
            book_transfer(books, bank, target, amount, fee, date)
