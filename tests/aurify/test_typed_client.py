import pytest

from aurify_mcp.client import UNSET, Client, UnexpectedStatus, models
from aurify_mcp.client.api import create_transaction, create_wallet, get_wallet, list_transactions, list_wallet_types
from tests.aurify.agent import FOOD, WHEN


@pytest.fixture
def client(stack, agent):
    accounts = stack.sandbox.accounts
    with Client(stack.sandbox.bff_url, accounts.sign(accounts.token(agent.token).user, 300)) as client:
        yield client


def test_the_typed_client_opens_a_wallet_and_spends_all_of_it(client, agent):
    kind = list_wallet_types.sync(client=client).data[0]
    new = models.NewWallet(wallet_type_id=kind.id, name="Holiday", number="42", balance=250.5)
    wallet = create_wallet.sync(client=client, body=new).data
    expense = models.NewTransaction(wallet_id=wallet.id, category_id=FOOD, amount=250.5, transaction_date=WHEN)
    create_transaction.sync(client=client, body=expense)

    [row] = list_transactions.sync(client=client, category_type="expense", date_to=WHEN).data.transactions
    assert (row.amount, row.wallet_name, row.transaction_date) == (250.5, "Holiday", WHEN)
    assert get_wallet.sync(wallet.id, client=client).data.balance is UNSET
    with pytest.raises(UnexpectedStatus) as refusal:
        create_transaction.sync(client=client, body=expense)
    assert (refusal.value.status_code, refusal.value.response.error.status) == (400, False)
    assert agent.balances() == [0]
