"""The sandbox alone. Every reply is checked against the OpenAPI document, and the defects are really there."""

from base64 import b64encode
from uuid import uuid4

import httpx
import jwt
import pytest

from tests.aurify.agent import BANK, FOOD, WHEN
from tests.support.sandboxes import bearer, checked_client, new_user, operation_ids
from toolkiln_sandbox.aurify import DEMO_EMAIL, DEMO_PASSWORD, Aurify

PNG = b64encode(b"\x89PNG" + bytes(1024)).decode()


@pytest.fixture(scope="module")
def sandbox():
    sandbox = Aurify()
    with sandbox.serving():
        yield sandbox


@pytest.fixture
def auth(sandbox):
    with httpx.Client(base_url=sandbox.auth_url, trust_env=False, verify=False) as client:
        yield client


class Direct:
    """A user who talks straight to the BFF."""

    def __init__(self, sandbox, token):
        self.seen = set()
        self.account = sandbox.accounts.token(token).user
        signed = sandbox.accounts.sign(self.account, 300)
        self.http = checked_client("aurify", sandbox.bff_url, self.seen, headers=bearer(signed))

    def send(self, route, body=None):
        return self.http.request(*route.split(), json=body)

    def __call__(self, route, body=None):
        return self.send(route, body).raise_for_status().json().get("data")

    def wallet(self, balance=0):
        return self("POST /wallets", {"wallet_type_id": BANK, "name": "W", "number": "1", "balance": balance})["id"]

    def spend(self, wallet, amount):
        body = {"wallet_id": wallet, "category_id": FOOD, "amount": amount, "transaction_date": WHEN}
        return self("POST /transactions", body)["id"], body

    def balance(self, wallet):
        return self.account.books.wallets[wallet].balance


@pytest.fixture
def direct(sandbox):
    users = []

    def make(**options):
        users.append(Direct(sandbox, new_user(sandbox, **options)))
        return users[-1]

    yield make
    for user in users:
        user.http.close()


@pytest.mark.parametrize("seeded", [True, False])
def test_every_operation_answers_as_documented(direct, seeded):
    bff = direct(seeded=seeded)

    def read_everything():
        for path in (
            *("test", "wallets", "wallets/summary", "wallet-types", "transactions?page_size=0", "categories"),
            *("categories?type=income", "budgets?period=2026-03", "dashboard/wallets", "profile"),
            *("investments", "investments/summary", "investments/asset-codes"),
        ):
            bff(f"GET /{path}")
        for path in ("financial-summary", "net-worth", "transactions", "category-transactions"):
            bff(f"POST /dashboard/{path}", {"categoryID": FOOD})
        for aggregation in ("daily", "weekly", "monthly", "yearly"):
            bff("POST /dashboard/balance", {"aggregation": aggregation})

    read_everything()
    one, two = bff.wallet(1000), bff.wallet()
    row, body = bff.spend(one, 10)
    bff(f"PUT /wallets/{one}", {"wallet_type_id": BANK, "name": "N", "number": "2"})
    bff(f"PUT /transactions/{row}", body | {"attachment_actions": [{"status": "create", "files": [PNG]}]})
    file = bff("POST /attachments", {"transaction_id": row, "image": "x", "format": "png"})["id"]
    move = {"from_wallet_id": one, "to_wallet_id": two, "amount": 5, "transaction_date": WHEN}
    leg = bff("POST /transactions/transfer", move)["cash_in_transaction_id"]
    transfer = bff.account.books.transactions[leg].transfer_id
    bff(f"PUT /transactions/transfer/{transfer}", move | {"amount": 7, "admin_fee": 1})
    assert (bff.balance(one), bff.balance(two)) == (982, 7)
    plan = {"scope": "category", "category_id": FOOD, "wallet_id": one, "monthly_limit": 50, "period": "2026-03"}
    budget = bff("POST /budgets", plan)["id"]
    bff(f"PUT /budgets/{budget}", {"monthly_limit": 60})
    order = {"quantity": 2, "amount": 100, "date": "2026-03-05", "wallet_id": one, "description": "d"}
    lot = bff("POST /investments", order | {"code": "XPT"})["id"]
    bff("POST /investments/sell", order | {"asset_code": "XPT", "quantity": 1})
    bff("PUT /profile", {"fullname": "A"})
    bff("POST /profile/photo", {"base64_image": PNG})
    bff("DELETE /cache/refresh")
    read_everything()
    for path in (f"wallets/{one}", f"transactions/{row}", f"attachments/transaction/{row}", f"investments/{lot}"):
        bff(f"GET /{path}")
    bff(f"POST /budgets/{budget}/reset")
    for path in (
        *(f"budgets/{budget}", f"attachments/{file}", f"transactions/{row}", f"transactions/transfer/{transfer}"),
        *(f"wallets/{two}", "profile/photo"),
    ):
        bff(f"DELETE /{path}")
    assert bff.seen == operation_ids("aurify")


def test_the_check_notices_a_reply_that_the_document_does_not_describe(direct, monkeypatch):
    monkeypatch.setattr("toolkiln_sandbox.aurify.investments.ASSETS", {"X": {"code": "X", "colour": "red"}})
    with pytest.raises(AssertionError, match="colour"):
        direct()("GET /investments/asset-codes")


def test_seeded_figures_add_up(direct):
    bff = direct(seeded=True)
    wallets, rows = bff("GET /wallets"), bff("GET /transactions?page_size=0")["transactions"]
    assets = [wallet for wallet in wallets if wallet["wallet_type_nature"] == "asset"]
    for wallet in assets:
        own = [row for row in rows if row["wallet_id"] == wallet["id"]]
        gains = [row for row in own if row["category_type"] == "income" or row["category_name"] == "Cash In"]
        assert wallet.get("balance", 0) == sum(row["amount"] if row in gains else -row["amount"] for row in own) >= 0
    cash = sum(wallet.get("balance", 0) for wallet in assets)
    months = bff("POST /dashboard/financial-summary", {})
    assert len(assets) == len(wallets) - 1
    assert bff("GET /wallets/summary")["total_balance"] == months[-1]["balance_now"] == cash
    assert bff("POST /dashboard/net-worth")["total"] == cash + bff("GET /investments/summary")["total_current_value"]
    assert sum(month["total_transactions"] for month in months) == len(rows)
    closing = {row["wallet_id"]: row["closing_balance"] for row in bff("POST /dashboard/balance", {})}
    assert closing == {wallet["id"]: wallet["balance"] for wallet in wallets if "balance" in wallet}


def test_zero_is_missing_and_empty_is_null(direct):
    bff = direct()
    assert bff.send("GET /wallets").json()["data"] is None
    assert bff("GET /wallets/summary") == {}
    assert "balance" not in bff(f"GET /wallets/{bff.wallet()}")
    assert bff("GET /profile")["fullname"] == ""


def test_updates_replace(direct):
    bff = direct()
    wallet = bff.wallet(100)
    row, body = bff.spend(wallet, 30)
    assert "number" not in bff(f"PUT /wallets/{wallet}", {"wallet_type_id": BANK, "name": "N"})
    assert "amount" not in bff(f"PUT /transactions/{row}", body | {"amount": None})
    assert bff.balance(wallet) == 100


def test_a_careless_move_corrupts_balances(direct):
    bff = direct()
    one, two = bff.wallet(100), bff.wallet(100)
    row, body = bff.spend(one, 30)
    assert bff.send(f"PUT /transactions/{row}", body | {"wallet_id": str(uuid4())}).status_code == 404
    assert bff.balance(one) == 100
    bff(f"PUT /transactions/{row}", body | {"wallet_id": two, "amount": 40})
    assert (bff.balance(one), bff.balance(two)) == (130, 50)


@pytest.mark.parametrize("query", ["date_from=2030-01-01", "date_from=2030-02-30T00:00:00Z", "walletID=1"])
def test_bad_filters_are_ignored(direct, query):
    bff = direct()
    bff.spend(bff.wallet(100), 30)
    assert bff(f"GET /transactions?{query}")["total"] == 2


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("POST /dashboard/balance", None, 400),
        ("POST /wallets", {"wallet_type_id": BANK, "name": "W", "number": 1}, 400),
        ("POST /wallets", {"wallet_type_id": BANK, "name": "W" * 51, "number": "1"}, 500),
        ("GET /wallets/1", None, 400),
        ("GET /transactions?sort_by=date", None, 500),
        ("GET /budgets", None, 400),
        ("POST /investments/sell", {"asset_code": "XAU", "quantity": 1, "date": WHEN, "wallet_id": BANK}, 500),
        ("DELETE /cache/refresh?service=profile", None, 400),
    ],
)
def test_mistakes_get_the_status_that_the_bff_gives(direct, route, body, status):
    reply = direct().send(route, body)
    assert (reply.status_code, reply.json()["statusCode"], reply.json()["status"]) == (status, status, False)


def test_users_are_kept_apart(direct):
    owner, other = direct(), direct()
    wallet = owner.wallet(100)
    _, body = owner.spend(wallet, 1)
    owner(f"GET /wallets/{wallet}")
    assert other.send(f"GET /wallets/{wallet}").status_code == 404
    assert other.send("POST /transactions", body).status_code == 403


def test_one_wallet_stays_stale_through_a_refresh(direct):
    bff = direct()
    wallet = bff.wallet(100)
    bff(f"GET /wallets/{wallet}")
    bff.spend(wallet, 30)
    bff("DELETE /cache/refresh")
    assert (bff(f"GET /wallets/{wallet}")["balance"], bff("GET /wallets")[0]["balance"]) == (100, 70)


def test_analytics_and_investment_cash_can_lag(sandbox, direct, monkeypatch):
    bff = direct()
    wallet = bff.wallet(100)
    monkeypatch.setattr(sandbox.bff, "lag", 3600)
    order = {"code": "XPT", "quantity": 1, "amount": 40, "date": WHEN, "wallet_id": wallet, "description": "d"}
    bff("POST /investments", order)
    bff.spend(wallet, 10)
    assert (bff("POST /dashboard/net-worth")["total"], bff.balance(wallet)) == (100, 90)
    monkeypatch.setattr(sandbox.bff, "lag", 0)
    assert (bff("POST /dashboard/net-worth")["total"], bff.balance(wallet)) == (100, 50)
    bff("DELETE /cache/refresh?service=dashboard")
    assert bff("POST /dashboard/net-worth")["total"] == 50


def test_the_rate_limiter_counts_before_authentication():
    sandbox = Aurify(rate_limit=True)
    with sandbox.serving(), checked_client("aurify", sandbox.bff_url, set()) as client:
        replies = [client.get("/wallets", headers={"x-request-id": "r"}) for _ in range(61)]
    assert [reply.status_code for reply in replies] == [401] * 60 + [429]
    assert (replies[0].headers["x-ratelimit-remaining"], replies[0].headers["x-request-id"]) == ("59", "r")
    assert "retry-after" in replies[-1].headers


def test_a_token_is_minted_listed_exchanged_and_revoked(sandbox, auth):
    session = bearer(
        auth.post("/auth/login", json={"email": DEMO_EMAIL, "password": DEMO_PASSWORD}).json()["data"]["token"]
    )
    reply = auth.post("/auth/pat", json={"name": "n", "scopes": ["wallet:read"], "expiresInDays": 1}, headers=session)
    assert (reply.status_code, reply.json()["statusCode"]) == (201, 200)
    minted = reply.json()["data"]
    assert len(minted["token"].removeprefix("aur_pat_")) == 43
    assert httpx.get(f"{sandbox.bff_url}/wallets", headers=bearer(minted["token"]), trust_env=False).status_code == 401

    exchanged = auth.post("/auth/pat/exchange", headers=bearer(minted["token"])).json()["data"]
    claims = jwt.decode(exchanged["accessToken"], options={"verify_signature": False})
    assert (claims["scope"], claims["email"], exchanged["expiresIn"]) == ("wallet:read", DEMO_EMAIL, 300)
    listed = auth.get("/auth/pat", headers=session).json()["data"][0]
    assert listed["id"] == minted["id"] and listed["lastUsedAt"] and "token" not in listed

    assert [auth.delete(f"/auth/pat/{minted['id']}", headers=session).status_code for _ in range(2)] == [200, 404]
    refused = auth.post("/auth/pat/exchange", headers=bearer(minted["token"]))
    assert (refused.status_code, set(refused.json())) == (401, {"statusCode", "message"})
    unknown = auth.post("/auth/pat", json={"name": "n", "scopes": ["*"]}, headers=session)
    assert (unknown.status_code, unknown.json()["data"][0]["path"]) == (400, ["scopes", 0])


def test_another_process_can_add_users_and_read_counts(auth):
    before = auth.get("/sandbox/counts").json()["data"]["exchanges"]
    token = auth.post("/sandbox/users?seeded=true").json()["data"]["token"]
    assert auth.post("/auth/pat/exchange", headers=bearer(token)).status_code == 201
    assert auth.get("/sandbox/counts").json()["data"]["exchanges"] == before + 1
