import pytest

from tests.viewer.browsing import leave_site, open_tab

tab = pytest.fixture(scope="package")(open_tab)


@pytest.fixture
def browse(tab):
    """Opens an address. Any error in the page, and any request to elsewhere, fails the test."""
    problems, excused, opened = [], [], ["data:", "blob:"]

    def on_console(message):
        if message.type == "error" and not any(words in message.text for words in excused):
            problems.append(message.text)

    listeners = {
        "console": on_console,
        "dialog": lambda dialog: (problems.append(dialog), dialog.dismiss()),
        "pageerror": lambda error: problems.append(error),
        "request": lambda request: request.url.startswith(tuple(opened)) or problems.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_page(address, *expected_errors):
        excused.extend(expected_errors)
        opened.append(address.partition("#")[0].removesuffix("index.html"))
        tab.goto(address)
        tab.wait_for_selector("main[aria-busy=false]")
        return tab

    yield open_page
    leave_site(tab)
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not problems
