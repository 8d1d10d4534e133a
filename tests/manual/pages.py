"""The manual's pages, and the code in them."""

import re

from tests.command_line import ROOT

PAGES = ["README.md", "CONTRIBUTING.md"]
PAGES += sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "docs").rglob("*.md") if path.stem != "index")
TUTORIAL = "docs/tutorial.md"
"""It is run whole by the tests of an installed wheel."""
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, *languages):
    return [code for language, code in FENCE.findall(text_of(page)) if language in languages]
