"""Updates, Back and a reload leave the reader where they were."""

import pytest

from tests.viewer.browsing import beside, report, served

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def phone(tab):
    before = tab.viewport_size
    tab.set_viewport_size({"width": 390, "height": 500})
    yield
    tab.set_viewport_size(before)


def scrolled_to(page, down):
    page.evaluate("down => document.fonts.ready.then(() => scrollTo(0, down))", down)
    assert page.evaluate("scrollY") == down


def is_still_at(page, down):
    """A font that arrives late may move the page by a line."""
    page.wait_for_selector("main[aria-busy=false]")
    return page.evaluate("scrollY") == pytest.approx(down, abs=50)


def test_a_live_list_outlasts_a_new_game_and_updates_round_an_open_menu(octathlon, browse, tab):
    beside(octathlon, "tournament tricks tug --players bot random --matches 8 --workers 1")
    with served(tab, "output") as address:
        page = browse(address)
        page.locator(".ratings .elo a").first.click()
        rows = page.locator(".matches tbody tr")
        expect(rows).to_have_count(16)
        menu = page.get_by_label("Outcome").element_handle()
        menu.click()
        scrolled_to(page, 150)
        beside(octathlon, "play race --players bot random")
        expect(rows).to_have_count(17)
        assert menu.evaluate("menu => menu.isConnected && menu === document.activeElement")
        assert is_still_at(page, 150)
        page.keyboard.press("Escape")
        menu.evaluate("menu => menu.blur()")
        expect(page.get_by_label("Game").locator("option", has_text="Race")).to_have_count(1)
        assert is_still_at(page, 150)


@pytest.mark.usefixtures("phone")
def test_a_phone_shows_the_intervals_and_keeps_its_scroll_and_theme(octathlon, browse):
    beside(octathlon, "tournament tricks tug --players bot random bot-noise30 --matches 2 --workers 1")
    page = browse(report(octathlon, "--replays 0"))
    for part in page.locator(".ratings :is(.range, .interval), :is(.scores, .by-game) td small").all():
        expect(part).to_be_visible()
    for interval in page.locator(".ratings .range").all():
        box = interval.bounding_box()
        assert " to " in interval.inner_text() and box["x"] + box["width"] <= 390
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.locator("#theme").click()
    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    scrolled_to(page, 900)
    page.locator(".by-game a.figure").first.dispatch_event("click")
    page.wait_for_selector(".matches")
    assert page.evaluate("scrollY") == 0
    page.go_back()
    page.wait_for_selector(".ratings")
    assert is_still_at(page, 900)
    page.reload()
    assert is_still_at(page, 900)
    expect(page.locator("body")).to_have_css("background-color", dark)
    page.locator("#theme").click()
    expect(page.locator("body")).not_to_have_css("background-color", dark)
    page.evaluate("localStorage.clear()")
