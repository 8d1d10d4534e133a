import pytest

from utils.loopback import Loopback


@pytest.fixture(autouse=True)
def cli(octathlon):
    """The scratch folder and its command line, under a name that leaves `octathlon` free for the package."""
    return octathlon


@pytest.fixture
def server():
    with Loopback() as server:
        yield server


@pytest.fixture
def model(server):
    """A reply costs a tenth of a cent for each token."""
    return {"model_name": "m", "api_url": server.url, "max_tokens": 200, "price": {"input": 0, "output": 1000}}
