"""What all users share: wallet types, categories and assets. A sample of the real lists, with invented prices."""

from typing import Any, NamedTuple
from uuid import NAMESPACE_URL, uuid5

DEPOSIT = "00000000-0000-0000-0000-000000000000"
CASH_IN = "00000000-0000-0000-0000-000000000011"
CASH_OUT = "00000000-0000-0000-0000-000000000012"
PURCHASE = "66239d17-3320-4c98-9b8c-fb8d84827085"
PROCEEDS = "635fdfd1-31f4-472c-8d52-e59a66c31351"
_RESERVED = {
    "Deposit Awal": DEPOSIT,
    "Pindah Dana": "00000000-0000-0000-0000-000000000010",
    "Cash In": CASH_IN,
    "Cash Out": CASH_OUT,
    "Investasi": PURCHASE,
    "Pendapatan Investasi": PROCEEDS,
}


def id_of(name: str) -> str:
    """The id of a wallet type or category, the same on every start."""
    return _RESERVED.get(name) or str(uuid5(NAMESPACE_URL, f"aurify-sandbox:{name}"))


class WalletType(NamedTuple):
    id: str
    name: str
    type: str
    nature: str


class Category(NamedTuple):
    id: str
    name: str
    type: str
    group: str


WALLET_TYPES = {
    id_of(name): WalletType(id_of(name), name, kind, "liability" if kind == "credit_card" else "asset")
    for kind, names in {
        "bank": ["BCA (Bank Central Asia)", "Mandiri", "Bank Jago"],
        "e-wallet": ["GoPay (Gojek)", "OVO (Grab)", "DANA"],
        "physical": ["Dompet Fisik (Cash)"],
        "others": ["Koperasi Syariah"],
        "credit_card": ["BCA Credit Card"],
    }.items()
    for name in names
}

GROUPS: dict[str, tuple[str, list[str]]] = {
    "Kebutuhan Pokok": ("expense", ["Makanan & Minuman", "Belanja Bulanan"]),
    "Transportasi & Kendaraan": ("expense", ["Parkir & Tol"]),
    "Tagihan & Utilitas": ("expense", ["Tagihan PLN/PDAM/Gas"]),
    "Hiburan & Rekreasi": ("expense", ["Langganan Digital"]),
    "Perumahan": ("expense", ["Sewa Rumah/Kontrakan"]),
    "Investasi": ("expense", []),
    "Gaji/Pendapatan Tetap": ("income", ["Gaji Bulanan", "Bonus Tahunan"]),
    "Pendapatan Sampingan": ("income", ["Jualan Online"]),
    "Pendapatan Pasif": ("income", ["Dividen Saham"]),
    "Pendapatan Lainnya": ("income", ["Pendapatan Investasi"]),
    "Deposit Awal": ("income", []),
    "Pindah Dana": ("fund_transfer", ["Cash In", "Cash Out"]),
}
CATEGORIES = {
    id_of(name): Category(id_of(name), name, kind, "" if name == group else group)
    for group, (kind, children) in GROUPS.items()
    for name in [group, *children]
}

ASSETS: dict[str, dict[str, Any]] = {
    code: {"code": code, "name": name, "unit": unit, "toUSD": usd, "toEUR": usd * 0.875, "toIDR": usd * 16_000}
    for code, name, unit, usd in [
        ("XAU", "Gold", "Troy Ounce", 3_000),
        ("XAG", "Silver", "Troy Ounce", 35),
        ("XPT", "Platinum", "Troy Ounce", 0),  # many real assets have no price
        ("BTC", "Bitcoin", "", 90_000),
        ("ETH", "Ethereum", "", 3_200),
        ("USD", "US Dollar", "", 1),
    ]
}
