"""The auth service: login and personal access tokens, and two routes under /sandbox that the real one lacks."""

from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, Literal
from uuid import uuid4

from pydantic import AfterValidator, BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

from toolkiln_sandbox.aurify.accounts import SCOPES, Accounts, Token, User, bearer
from toolkiln_sandbox.aurify.books import now
from toolkiln_sandbox.aurify.wire import Failure, Json, check, found, milliseconds

LOGIN_SECONDS, EXCHANGE_SECONDS = 72 * 3600, 300


def _known_scope(scope: str) -> str:
    if scope not in SCOPES:
        raise ValueError(f"expected one of {', '.join(SCOPES)}")
    return scope


class Login(BaseModel, strict=True):
    email: str
    password: str = Field(min_length=6, max_length=100)


class Mint(BaseModel, strict=True):
    name: str = Field(min_length=1, max_length=100)
    scopes: list[Annotated[str, AfterValidator(_known_scope)]] = Field(min_length=1)
    days: int | None = Field(None, alias="expiresInDays", ge=1, le=365)


def auth_service(accounts: Accounts, bff_requests: Counter[str]) -> Starlette:
    def caller(request: Request) -> User:
        return accounts.signed_in(request.headers.get("authorization", ""))

    async def login(request: Request) -> Json:
        body = Login.model_validate_json(await request.body())
        user = found(accounts.users, body.email, "User")
        check(body.password == user.password, 400, "Wrong password")
        return {"token": accounts.sign(user, LOGIN_SECONDS)}

    async def mint(request: Request) -> Json:
        user, body = caller(request), Mint.model_validate_json(await request.body())
        text = accounts.mint(user, body.name, body.scopes, body.days)
        return _shown(accounts.token(text)) | {"token": text}

    async def list_tokens(request: Request) -> list[Json]:
        user = caller(request)
        return [_shown(token) for token in reversed(accounts.tokens.values()) if token.user is user]

    async def revoke(request: Request) -> Json:
        user = caller(request)
        digests = {token.id: digest for digest, token in accounts.tokens.items() if token.user is user}
        return {"id": accounts.tokens.pop(found(digests, request.path_params["id"], "Token")).id}

    async def exchange(request: Request) -> Json:
        accounts.exchanges += 1
        token = accounts.token(bearer(request.headers.get("authorization", "")))
        token.last_used_at = now()
        token.exchanges += 1
        signed = accounts.sign(token.user, EXCHANGE_SECONDS, scope=" ".join(token.scopes))
        return {"accessToken": signed, "expiresIn": EXCHANGE_SECONDS, "scopes": token.scopes}

    async def add_user(request: Request) -> Json:
        email, password = f"{uuid4()}@example.com", str(uuid4())
        token = accounts.sign_up(email, password, seeded=request.query_params.get("seeded") == "true")
        return {"email": email, "password": password, "token": token}

    async def counts(request: Request) -> Json:
        return {"exchanges": accounts.exchanges, "requests": bff_requests}

    return Starlette(
        routes=[
            _route("POST", "/auth/login", login),
            _route("POST", "/auth/pat", mint),
            _route("GET", "/auth/pat", list_tokens),
            _route("POST", "/auth/pat/exchange", exchange),
            _route("DELETE", "/auth/pat/{id}", revoke),
            _route("POST", "/sandbox/users", add_user),
            _route("GET", "/sandbox/counts", counts),
        ]
    )


def _route(method: Literal["GET", "POST", "DELETE"], path: str, handler: Callable[[Request], Awaitable[Any]]) -> Route:
    async def endpoint(request: Request) -> JSONResponse:
        try:
            data = await handler(request)
        except Failure as failure:
            return JSONResponse({"statusCode": failure.status, "message": failure.message}, failure.status)
        except ValidationError as error:
            issues = [{"code": item["type"], "path": item["loc"], "message": item["msg"]} for item in error.errors()]
            return JSONResponse({"status": False, "statusCode": 400, "message": "Invalid body", "data": issues}, 400)
        # A successful POST is HTTP 201 while its envelope says 200.
        envelope = {"status": True, "statusCode": 200, "message": "OK", "data": data}
        return JSONResponse(envelope, 201 if method == "POST" else 200)

    return Route(path, endpoint, methods=[method])


def _shown(token: Token) -> Json:
    return {
        "id": token.id,
        "name": token.name,
        "scopes": token.scopes,
        "lastUsedAt": token.last_used_at and milliseconds(token.last_used_at),
        "expiresAt": token.expires_at and milliseconds(token.expires_at),
        "createdAt": milliseconds(token.created_at),
    }
