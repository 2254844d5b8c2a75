from functools import partial

import pytest

from tests.generate.building import LEDGER, Act
from toolkiln_codegen.document import read_api


@pytest.fixture(scope="session")
def ledger_api():
    return read_api(str(LEDGER))


@pytest.fixture
def act(tmp_path):
    return partial(Act, folder=tmp_path)
