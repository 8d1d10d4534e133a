import os
import signal

import pytest

from tests.command_line import octathlon  # noqa: F401


def pytest_configure():
    # A shell starts a background job deaf to Ctrl-C, and the commands that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def no_real_provider(monkeypatch):
    """No test may find a key or an endpoint of the machine it runs on."""
    for name in list(os.environ):
        if name.endswith(("_API_KEY", "_BASE_URL", "_ENDPOINT", "_ACCESS_TOKEN", "_TOKEN_BEDROCK")):
            monkeypatch.delenv(name)
