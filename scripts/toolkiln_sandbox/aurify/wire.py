"""The BFF's habits on the wire: how it reads a request, and how it writes values."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeVar

from toolkiln_sandbox.aurify.books import Books, Wallet

Json = dict[str, Any]
T = TypeVar("T")

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_RFC_3339 = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")


class Failure(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.status, self.message = status, message


def check(condition: object, status: int, message: str) -> None:
    if not condition:
        raise Failure(status, message)


def found(records: Mapping[str, T], key: str, kind: str) -> T:
    check(key in records, 404, f"{kind} not found")
    return records[key]


class Fields:
    """A JSON object read as Go reads it: unknown keys are ignored, and an omitted or null field is a zero value."""

    def __init__(self, values: object) -> None:
        if not isinstance(values, dict):
            raise Failure(400, "Invalid request body")
        self.values: Json = values

    def _read(self, name: str, zero: Any, *others: type) -> Any:
        value = self.values.get(name)
        check(value is None or type(value) in (type(zero), *others), 400, "Invalid request body")
        return zero if value is None else value

    def text(self, name: str) -> str:
        return str(self._read(name, ""))

    def number(self, name: str) -> float:
        return float(self._read(name, 0, float))

    def integer(self, name: str) -> int:
        return int(self._read(name, 0))

    def items(self, name: str) -> list[Any]:
        return list(self._read(name, []))

    def nested(self, name: str) -> "Fields":
        return Fields(self._read(name, {}))

    def required(self, name: str) -> str:
        check(self.text(name), 400, f"{name} is required")
        return self.text(name)

    def timestamp(self, name: str) -> datetime:
        if moment := parse_timestamp(self.text(name)):
            return moment
        raise Failure(400, "Invalid date format")


@dataclass
class Call:
    books: Books
    id: str
    """The route's path parameter, if it has one."""
    query: Mapping[str, str]
    body: Fields
    is_wallet: Callable[[str], bool]
    """Whether any user has a wallet with this id."""

    def own_wallet(self, wallet_id: str) -> Wallet:
        check(wallet_id in self.books.wallets or not self.is_wallet(wallet_id), 403, "Not your wallet")
        return found(self.books.wallets, wallet_id, "Wallet")

    def query_number(self, name: str, default: float) -> float:
        text = self.query.get(name) or str(default)
        return float(text) if re.fullmatch(r"-?\d{1,18}(\.\d+)?", text) else 0


def parse_timestamp(text: str) -> datetime | None:
    try:
        return datetime.fromisoformat(text).astimezone(UTC) if _RFC_3339.fullmatch(text) else None
    except (ValueError, OverflowError):
        return None


def parse_day(text: str) -> datetime | None:
    """Analytics and investments also take a bare date, as midnight UTC."""
    return parse_timestamp(text) or parse_timestamp(f"{text}T00:00:00Z")


def seconds(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z")


def milliseconds(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 2) if whole > 0 else 0


def without_zeros(value: Any) -> Any:
    """Leaves out every key that holds 0, "", false or an empty list, and writes whole numbers without a point."""
    if isinstance(value, dict):
        return {key: without_zeros(item) for key, item in value.items() if item or item == {}}
    if isinstance(value, list):
        return [without_zeros(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
