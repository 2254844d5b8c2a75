from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.aurify.agent import Agent
from tests.support.sandboxes import new_user


def at_once(work, count):
    barrier = Barrier(count)

    def run(number):
        barrier.wait(60)
        return work(number)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


def test_200_simultaneous_first_calls_cause_one_exchange(stack, agent):
    before = stack.sandbox.accounts.exchanges
    assert at_once(lambda _: agent("get_profile")["user_id"], 200) == [agent.books.user_id] * 200
    assert stack.sandbox.accounts.exchanges - before == 1


def test_50_users_at_once_see_only_their_own_data(stack):
    agents = [Agent(stack, new_user(stack.sandbox)) for _ in range(50)]

    def work(number):
        agent = agents[number]
        wallet = agent.wallet(1000 + number)
        agent("update_wallet", id=wallet, name=f"Wallet {number}")
        return agent("list_wallets", _select="[].[user_id, name, balance]"), agent("get_net_worth")["total"]

    assert at_once(work, 50) == [
        ([[agent.books.user_id, f"Wallet {number}", 1000 + number]], 1000 + number)
        for number, agent in enumerate(agents)
    ]


def test_simultaneous_updates_of_one_wallet_both_hold(agent):
    wallet, changes = agent.wallet(), [{"name": "New"}, {"number": "9"}]
    at_once(lambda number: agent("update_wallet", id=wallet, **changes[number]), 2)
    assert agent("get_wallet", id=wallet, _select="[name, number]") == ["New", "9"]
