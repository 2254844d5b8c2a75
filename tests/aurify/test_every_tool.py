"""The official MCP client, in each era, against the gateway and the sandbox."""

import json
from contextlib import asynccontextmanager

import httpx
import pytest

from tests.aurify.agent import BANK, CARD, FOOD, SALARY, WHEN
from tests.support.client import connected
from tests.support.processes import ERAS, toolkiln
from tests.support.sandboxes import bearer, new_user

pytestmark = [pytest.mark.anyio, pytest.mark.parametrize("era", ERAS)]

MARCH = {"start": "2026-03-01", "end": "2026-03-31"}


@asynccontextmanager
async def session(stack, token, era):
    async with connected(stack.gateway.url, token, era) as client:

        async def call(tool, /, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content[0].text
            call.uncalled.discard(tool)
            return json.loads(result.content[0].text)

        call.offered = {tool.name for tool in (await client.list_tools()).tools}
        call.uncalled = set(call.offered)
        yield call


async def balances(call):
    return {wallet["name"]: wallet["balance"] for wallet in await call("list_wallets")}


async def test_all_32_tools_have_their_effect(stack, era):
    async with session(stack, new_user(stack.sandbox), era) as call:
        bank, spare = await open_wallets(call)
        lunch = await book_transactions(call, bank, spare)
        await keep_a_budget(call)
        await read_analytics(call, bank)
        await trade_gold(call, bank)

        assert (await call("update_profile", fullname="Sample Name"))["fullname"] == "Sample Name"
        assert (await call("get_profile"))["fullname"] == "Sample Name"

        await call("delete_transaction", id=lunch, confirm=True)
        await call("create_fund_transfer", from_wallet_id=spare, to_wallet_id=bank, amount=200, transaction_date=WHEN)
        await call("delete_wallet", id=spare, confirm=True)
        assert await balances(call) == {"Payroll": 1000 + 500 - 5 - 400 + 300}
        assert (len(call.offered), call.uncalled) == (32, set())


async def open_wallets(call):
    assert BANK in [kind["id"] for kind in await call("list_wallet_types")]
    bank = (await call("create_wallet", wallet_type_id=BANK, name="Bank", number="007", balance=1000))["id"]
    spare = (await call("create_wallet", wallet_type_id=BANK, name="Spare", number="008"))["id"]
    await call("update_wallet", id=bank, name="Payroll")
    wallet = await call("get_wallet", id=bank)
    assert (wallet["name"], wallet["number"], wallet["balance"]) == ("Payroll", "007", 1000)
    assert await call("get_wallet_summary") == {"total_wallets": 2, "total_balance": 1000, "total_credit_available": 0}
    return bank, spare


async def book_transactions(call, bank, spare):
    assert FOOD in await call("list_categories", type="expense", _select="[].categories[].id")
    await call("create_transaction", wallet_id=bank, category_id=SALARY, amount=500, transaction_date=WHEN)
    lunch = (await call("create_transaction", wallet_id=bank, category_id=FOOD, amount=40, transaction_date=WHEN))["id"]
    await call("update_transaction", id=lunch, amount=50.25, description="Lunch")
    assert (await call("get_transaction", id=lunch))["amount"] == 50.25
    move = {"from_wallet_id": bank, "to_wallet_id": spare, "amount": 200, "admin_fee": 5}
    await call("create_fund_transfer", **move, transaction_date="2026-04-01T09:00:00+07:00")
    assert await balances(call) == {"Payroll": 1244.75, "Spare": 200}
    assert [row["id"] for row in (await call("list_transactions", search="lunch"))["transactions"]] == [lunch]
    return lunch


async def keep_a_budget(call):
    budget = (await call("create_budget", scope="category", category_id=FOOD, monthly_limit=90, period="2026-03"))["id"]
    await call("update_budget", id=budget, monthly_limit=80)
    assert (await call("reset_budget", id=budget))["current_spent"] == 50.25
    assert [row["monthly_limit"] for row in await call("list_budgets", period="2026-03")] == [80]
    await call("delete_budget", id=budget, confirm=True)
    assert await call("list_budgets", period="2026-03") == []


async def read_analytics(call, bank):
    [march] = await call("get_financial_summary", range=MARCH)
    assert (march["income_now"], march["expense_now"], march["profit_now"]) == (500, 50.25, 449.75)
    [day] = await call("get_balance_history", walletID=bank, range=MARCH, aggregation="daily")
    assert (day["day"], day["net_change"]) == (5, 449.75)
    totals = await call("get_transaction_analytics", dateOption={"year": 2026, "month": 3})
    assert [(row["category_id"], row["total_amount"]) for row in totals] == [(SALARY, 500), (FOOD, 50.25)]
    [row] = await call("get_category_transactions", categoryID=FOOD, dateOption={"date": "2026-03-05"})
    assert row["description"] == "Lunch"
    assert (await call("get_net_worth"))["total"] == 1444.75


async def trade_gold(call, bank):
    price = await call("list_asset_codes", _select="asset_codes[?code == 'XAU'] | [0].toIDR")
    await call("create_investment", code="XAU", quantity=2, amount=400, date="2026-03-06", wallet_id=bank)
    order = {"asset_code": "XAU", "quantity": 1, "amount": 300, "date": "2026-03-07", "wallet_id": bank}
    [sale] = (await call("sell_investment", **order, confirm=True))["sold_records"]
    [lot] = (await call("list_investments", code="XAU"))["investments"]
    assert (sale["deficit"], lot["quantity"], lot["amount"]) == (100, 1, 200)
    assert (await call("get_investment_summary"))["total_current_value"] == price
    assert (await balances(call))["Payroll"] == 1244.75  # still the cached list
    assert await call("refresh_cache") == {"scope": "all"}
    assert (await balances(call))["Payroll"] == 1144.75


async def test_a_minted_token_pays_a_credit_card_bill_and_is_revoked(stack, era):
    sandbox = stack.sandbox
    user = sandbox.accounts.token(new_user(sandbox)).user
    with httpx.Client(base_url=sandbox.auth_url, trust_env=False) as auth:
        login = auth.post("/auth/login", json={"email": user.email, "password": user.password}).json()["data"]
        auth.headers.update(bearer(login["token"]))
        scopes = ["wallet:read", "wallet:write", "transaction:write", "analytics:read"]
        minted = auth.post("/auth/pat", json={"name": "agent", "scopes": scopes}).json()["data"]

        async with session(stack, minted["token"], era) as call:
            bank = (await call("create_wallet", wallet_type_id=BANK, name="Bank", number="1", balance=900))["id"]
            card = await call("create_wallet", wallet_type_id=CARD, name="Card", number="2", balance=5000)
            assert card["wallet_type_nature"] == "liability"

            await call("create_transaction", wallet_id=card["id"], category_id=FOOD, amount=300, transaction_date=WHEN)
            assert await balances(call) == {"Bank": 900, "Card": 4700}
            assert (await call("get_net_worth"))["total"] == 900

            bill = {"from_wallet_id": bank, "to_wallet_id": card["id"], "amount": 300, "transaction_date": WHEN}
            await call("create_fund_transfer", **bill)
            assert await balances(call) == {"Bank": 600, "Card": 5000}
            assert (await call("get_net_worth"))["total"] == 600

        auth.delete(f"/auth/pat/{minted['id']}").raise_for_status()

    # The running gateway holds a JWT for some minutes yet. One that has to exchange the token is refused.
    upstream = {"BFF_BASE_URL": sandbox.bff_url, "AUTH_BASE_URL": sandbox.auth_url}
    done = toolkiln("call", "aurify", "list_wallets", MCP_TOKEN=minted["token"], **upstream)
    assert done.returncode != 0 and "revoked" in done.stdout + done.stderr
