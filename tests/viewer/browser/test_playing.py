import pytest

import games
from tests.viewer.browser.hands import OPEN_FORM, Pointer, start
from tests.viewer.browsing import at_step, beside, served

expect = pytest.importorskip("playwright.sync_api").expect
NEXT_CLICK = """async () => {
    let form;
    while (!(form = document.querySelector("form.move:not([inert]), .ending"))) {
        await new Promise((done) => setTimeout(done, 20));
    }
    if (form.matches(".ending")) return null;
    const offered = [...form.querySelectorAll(".option:enabled")];
    const buys = ["Province", "Gold", "Silver"].map((card) => offered.find(({ value }) => value === `Buy ${card}`));
    const control = buys.find(Boolean) ?? offered.at(-1) ?? form.querySelector(".primary");
    control.scrollIntoView({ block: "nearest" });
    const { x, y, width, height } = control.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""
"""Where a player who buys only Treasure and Provinces would click, once a form is open."""


def test_a_whole_dominion_match_is_played_by_clicking(octathlon, browse, tab, monkeypatch):
    dominion = games.load("dominion")
    dealt = dominion.__init__

    def with_few_provinces(game, seed, settings):
        dealt(game, seed, settings)
        game.state.supply["Province"] = 2

    monkeypatch.setattr(dominion, "__init__", with_few_provinces)
    with served(tab, "output", "--name", "Tester", "--set", "kingdom=first_game") as address:
        start(Pointer(page := browse(f"{address}#/play")), "Dominion")
        page.locator(OPEN_FORM).get_by_role("button", name="Buy Copper").hover()
        expect(page.locator(".help")).to_contain_text("Treasure")
        clicks = 0
        while spot := page.evaluate(NEXT_CLICK):
            if clicks == 3:
                question = page.locator(".asked").inner_text()
                page.reload()
                expect(page.locator(".asked")).to_have_text(question)
                spot = page.evaluate(NEXT_CLICK)
            page.mouse.click(*spot)
            page.mouse.move(0, 0)
            clicks += 1
            assert clicks < 200
        page.get_by_role("link", name="Watch the replay").click()
        assert at_step(page, 0)
        expect(browse(address).locator(".ratings")).to_contain_text("Tester")
    (match,) = octathlon.matches()
    human = match.summary.seats[0]
    assert (human.entrant.kind, match.summary.truncated) == ("human", False)
    assert clicks >= human.usage.decisions > 3
    beside(octathlon, "verify")
