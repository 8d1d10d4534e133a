import re

import pytest

from tests.command_line import ROOT
from tests.manual.pages import FENCE, PAGES, text_of


def links(page):
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", FENCE.sub("", text_of(page))) if "://" not in link]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for link in links(page):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_leads_to_every_page():
    assert set(PAGES[2:]) <= {link.partition("#")[0] for link in links("README.md")}
