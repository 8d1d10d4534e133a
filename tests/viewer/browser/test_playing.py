import pytest

from tests.viewer.browser.hands import OPEN_FORM, Pointer, start
from tests.viewer.browsing import at_step, beside, served

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_whole_dominion_match_is_played_by_clicking(octathlon, browse, tab):
    with served(tab, "output", "--name", "Tester", "--set", "kingdom=first_game") as address:
        page = browse(f"{address}#/play")
        start(Pointer(page), "Dominion")
        page.locator(OPEN_FORM).get_by_role("button", name="Buy Copper").hover()
        expect(page.locator(".help")).to_contain_text("Treasure")
        clicks = 0
        while page.wait_for_selector(f"{OPEN_FORM}, .ending").get_attribute("class") != "ending":
            if clicks == 3:
                question = page.locator(".asked").inner_text()
                page.reload()
                expect(page.locator(".asked")).to_have_text(question)
            confirm = page.get_by_role("button", name="Confirm")
            offered = page.locator(".option:enabled").evaluate_all("all => all.map(button => button.value)")
            if offered:
                best = next((label for label in ("Buy Province", "Buy Gold", "Buy Silver") if label in offered), None)
                page.locator(".option:enabled").nth(offered.index(best) if best else -1).click()
            if not offered and confirm.count():
                confirm.click()
            page.mouse.move(0, 0)
            clicks += 1
        page.get_by_role("link", name="Watch the replay").click()
        assert at_step(page, 0)
        expect(browse(address).locator(".ratings")).to_contain_text("Tester")
    (match,) = octathlon.matches()
    human = match.summary.seats[0]
    assert (human.entrant.kind, match.summary.truncated) == ("human", False)
    assert clicks >= human.usage.decisions > 10
    beside(octathlon, "verify")
