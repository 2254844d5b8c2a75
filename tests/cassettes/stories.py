"""The calls that are recorded. `call` records its tool's cassette; `call.quietly` only sets the scene or tidies up."""

WHEN, DAY = "2026-03-05T10:00:00+07:00", "2026-03-05"
YEAR = {"start": "2026-01-01", "end": "2026-12-31"}


async def aurify_reads(call):
    for tool in ("get_wallet_summary", "list_wallet_types", "get_net_worth", "get_investment_summary"):
        await call(tool)
    await call("list_asset_codes")
    await call("get_profile")
    await call("list_categories", type="expense")
    await call("list_budgets", period="2026-03")
    await call("list_investments", page=1, page_size=2, sort_by="amount", sort_order="asc", search="a", code="XAU")
    await call("get_financial_summary", range={"start": "2026-12-01", "end": "2026-12-31"})
    wallets = await call("list_wallets")
    page = await call("list_transactions", page_size=2, sort_by="amount", date_from="2020-01-01T00:00:00+07:00")
    if not page["transactions"]:
        raise SystemExit("The account needs at least one transaction to record the remaining reads.")
    row = page["transactions"][0]
    await call("get_wallet", id=wallets[0]["id"])
    await call("get_transaction", id=row["id"])
    await call("get_balance_history", walletID=row["wallet_id"], range=YEAR, aggregation="monthly")
    await call("get_transaction_analytics", walletID=row["wallet_id"], dateOption={"year": 2026})
    await call("get_category_transactions", categoryID=row["category_id"], dateOption={"range": YEAR})


async def aurify_writes(call):
    """Touches only records that it creates, and sets the profile's name to what it is."""
    kind = await call.quietly("list_wallet_types", _select="[?nature == 'asset'] | [0].id")
    category = await call.quietly("list_categories", type="expense", _select="[].categories[].id | [0]")
    # A sale uses up the oldest lots, so trade an asset that the user does not hold.
    held = await call.quietly("list_investments", page_size=10_000, _select="investments[].code")
    code = next(
        code for code in await call.quietly("list_asset_codes", _select="asset_codes[].code") if code not in held
    )

    one = (await call("create_wallet", wallet_type_id=kind, name="Cassette", number="001", balance=1000))["id"]
    two = (await call.quietly("create_wallet", wallet_type_id=kind, name="Cassette 2", number="002"))["id"]
    await call("update_wallet", id=one, name="Cassette 1")

    await call(
        "create_fund_transfer", from_wallet_id=one, to_wallet_id=two, amount=20.5, admin_fee=1, transaction_date=WHEN
    )
    spend = {"category_id": category, "amount": 20.5, "transaction_date": WHEN}
    row = (await call("create_transaction", wallet_id=one, **spend, description="Kopi & kué"))["id"]
    await call("update_transaction", id=row, wallet_id=two)
    await call("delete_transaction", id=row, confirm=True)
    await call.quietly("create_transaction", wallet_id=two, **spend)
    await call("delete_wallet", id=two, confirm=True)

    plan = {"scope": "category", "category_id": category, "wallet_id": one, "period": DAY[:7]}
    budget = (await call("create_budget", **plan, monthly_limit=100))["id"]
    await call("update_budget", id=budget, monthly_limit=200)
    await call("reset_budget", id=budget)
    await call("delete_budget", id=budget, confirm=True)

    order = {"quantity": 0.5, "amount": 100, "date": DAY, "wallet_id": one}
    await call("create_investment", code=code, **order)
    await call("sell_investment", asset_code=code, **order, confirm=True)

    await call("update_profile")
    await call("refresh_cache", service="wallet")


async def aurea_reads(call):
    await call("listServices")
    cases = await call("listCases")
    if not cases:
        raise SystemExit("There must be an active case to record getCaseStatus.")
    await call("getCaseStatus", caseId=cases[0]["id"])


async def aurea_writes(call, case):
    await call("advanceCaseStatus", caseId=case, confirm=True)
