import pytest

from tests.support.upstream import Upstream
from toolkiln.client import Client


@pytest.fixture
def upstream():
    with Upstream() as server:
        yield server


@pytest.fixture
def client(upstream):
    with Client(upstream.url) as made:
        yield made
