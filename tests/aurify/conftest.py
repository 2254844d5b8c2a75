import pytest

from tests.aurify.agent import Agent
from tests.support.sandboxes import aurify_gateway, new_user


@pytest.fixture(scope="package")
def stack():
    with aurify_gateway(MCP_ALLOW_DELETE="true") as running:
        yield running


@pytest.fixture
def agent(stack):
    """An agent whose user has no records yet."""
    return Agent(stack, new_user(stack.sandbox))
