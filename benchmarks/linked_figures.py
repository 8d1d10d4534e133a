"""Checks in headless Chromium that each linked figure of a leaderboard opens exactly the matches that it counts.

Give it an output folder. Without one, it plays the demo first.
"""

import importlib
import sys
import tempfile
from pathlib import Path

from octathlon.cli import main as octathlon

sys.path.insert(0, str(Path(__file__).parent.parent))  # Ahead of site-packages, where `cint` also installs a `tests`.
browsing = importlib.import_module("tests.viewer.browsing")
linked = importlib.import_module("tests.viewer.browser.results.linked_figures")


def check(folder: Path) -> None:
    with browsing.serving(folder) as address, browsing.chromium() as browser:
        page = browser.new_page()
        page.goto(address)
        page.wait_for_selector(".ratings", timeout=0)
        checked = linked.check_linked_figures(page, folder)
    print(f"All {checked.total():,} figures open the matches that they count: {dict(checked)}")


def main() -> None:
    if len(sys.argv) > 1:
        return check(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        assert octathlon(["demo", "--output", folder]) == 0
        return check(Path(folder))


if __name__ == "__main__":
    main()
