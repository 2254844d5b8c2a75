"""Both bundled gateways. Each test file gets its own."""

from dataclasses import dataclass

import pytest

from tests.support.processes import Running
from tests.support.sandboxes import aurea_gateway, aurify_gateway


@dataclass
class Served:
    package: str
    gateway: Running
    token: str | None
    read: str
    """A tool that takes no arguments."""

    @property
    def url(self):
        return f"{self.gateway.url}/mcp"

    @property
    def tools(self):
        return list(self.gateway.tools(self.token))

    @property
    def expected(self):
        """What `read` returns to a plain HTTP request."""
        found = self.gateway.call(self.read, token=self.token).json
        assert found
        return found


@pytest.fixture(scope="module")
def aurify():
    with aurify_gateway(MCP_ALLOW_DELETE="true") as stack:
        yield stack


@pytest.fixture(scope="module")
def aurea():
    with aurea_gateway() as stack:
        yield stack


@pytest.fixture(params=["aurify", "aurea"])
def served(request):
    stack = request.getfixturevalue(request.param)
    if request.param == "aurify":
        return Served("aurify", stack.gateway, stack.sandbox.token, "list_wallets")
    return Served("aurea", stack.gateway, None, "listCases")
