"""Users, their personal access tokens, and the JWTs that both services trust."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any
from uuid import uuid4

import jwt

from toolkiln_sandbox.aurify.books import Books, Record, now
from toolkiln_sandbox.aurify.seed import seed
from toolkiln_sandbox.aurify.wire import Failure, check

SCOPES = (
    *(f"{area}:{access}" for area in ("wallet", "transaction", "budget", "investment") for access in ("read", "write")),
    "analytics:read",
    "profile:read",
    "profile:write",
)


@dataclass
class User:
    email: str
    password: str
    books: Books


@dataclass
class Token(Record):
    user: User
    name: str
    scopes: list[str]
    expires_at: datetime | None
    last_used_at: datetime | None = None
    exchanges: int = 0


class Accounts:
    def __init__(self) -> None:
        self.users: dict[str, User] = {}
        """By email."""
        self.tokens: dict[bytes, Token] = {}
        """By the digest of their text, which is not kept."""
        self.exchanges = 0
        """Attempts, refused ones included."""
        self._secret = secrets.token_bytes(32)

    def sign_up(self, email: str, password: str, *, seeded: bool = False, scopes: Sequence[str] = SCOPES) -> str:
        """Adds a user, and returns a personal access token of theirs."""
        user = self.users[email] = User(email, password, Books(str(uuid4())))
        if seeded:
            seed(user.books)
        return self.mint(user, "sandbox", scopes)

    def mint(self, user: User, name: str, scopes: Sequence[str], days: int | None = None) -> str:
        text = f"aur_pat_{secrets.token_urlsafe(32)}"
        self.tokens[_digest(text)] = Token(user, name, list(scopes), now() + timedelta(days) if days else None)
        return text

    def token(self, text: str) -> Token:
        token = self.tokens.get(_digest(text))
        if token is None or (token.expires_at and token.expires_at < now()):
            raise Failure(401, "Invalid or expired token")
        return token

    def sign(self, user: User, seconds: int, **claims: Any) -> str:
        identity = {
            "id": user.books.user_id,
            "email": user.email,
            "userAuthProvider": {"provider": "local", "providerUserId": user.books.user_id},
        }
        return jwt.encode(identity | claims | {"iat": now(), "exp": now() + timedelta(seconds=seconds)}, self._secret)

    def signed_in(self, authorization: str) -> User:
        try:
            return self.users[jwt.decode(bearer(authorization), self._secret, ["HS256"])["email"]]
        except jwt.InvalidTokenError:
            raise Failure(401, "Invalid or expired token") from None

    def is_wallet(self, wallet_id: str) -> bool:
        return any(wallet_id in user.books.wallets for user in list(self.users.values()))


def bearer(authorization: str) -> str:
    check(authorization.startswith("Bearer "), 401, "Missing bearer token")
    return authorization.removeprefix("Bearer ")


def _digest(text: str) -> bytes:
    return sha256(text.encode()).digest()
