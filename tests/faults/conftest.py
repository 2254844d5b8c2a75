import pytest

from tests.faults.rig import build, rigged


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    return build(tmp_path_factory.mktemp("items"))


@pytest.fixture(scope="session")
def _shared(package):
    with rigged(package) as rig:
        yield rig


@pytest.fixture(scope="session")
def _shared_hasty(package):
    with rigged(package, REQUEST_TIMEOUT_MS=1000) as rig:
        yield rig


@pytest.fixture
def rig(_shared):
    """A gateway with the default settings, and a caller that it has not seen."""
    return _shared.reset()


@pytest.fixture
def hasty(_shared_hasty):
    """The same, with a time-out of one second."""
    return _shared_hasty.reset()
