import re

import pytest

from tests import toy_games
from tests.viewer.browsing import SHORT, at_step, beside, report

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_link_names_a_step_and_a_seat_and_play_runs_to_the_end(octathlon, browse):
    beside(octathlon, "play tricks --players bot random --set cards=30")
    (match,) = octathlon.matches()
    page = browse(f"{report(octathlon)}#/match/{match.summary.match_id}?view=1&step=50")
    assert "hands: [5, [" in at_step(page, 50)
    page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile(r"view=1&step=49$"))
    page.get_by_label("Speed").select_option("16")
    page.get_by_label("Play", exact=True).click()
    at_step(page, len(match.frames) - 1)
    # The step is written to the address late. Here that falls between a click and the page that it leads to.
    page.evaluate("""() => {
        const [later, due] = [setTimeout, []];
        window.setTimeout = (action) => due.push(action);
        document.querySelector("[aria-label='Previous step']").click();
        window.setTimeout = later;
        document.querySelector(".viewpoint").click();
        due.forEach((action) => action());
    }""")
    expect(page.locator(".viewpoint").first).to_have_attribute("aria-pressed", "true")


def test_curves_take_the_drawings_seat_colours_and_a_click_zooms_the_board(octathlon, browse):
    beside(octathlon, f"play stratego --players bot random --set {SHORT['stratego']}")
    page = browse(f"{report(octathlon)}#/match/{octathlon.matches()[0].summary.match_id}")
    army = page.locator(".board text", has_text="Seat 0:").evaluate("text => getComputedStyle(text).fill")
    expect(page.locator(".curve path").first).to_have_css("stroke", army)
    with page.expect_download() as saving:
        page.locator(".curve button").first.click()
    assert f'stroke="{army}"' in saving.value.path().read_text(encoding="utf-8")
    width = page.locator(".board > svg").bounding_box()["width"]
    page.locator(".board").click()
    page.keyboard.press("ArrowRight")
    at_step(page, 1)
    assert page.locator(".board > svg").bounding_box()["width"] > 1.9 * width
    assert page.locator(".board").evaluate("board => board.scrollLeft > 0 && board.scrollTop > 0")


def test_stepping_leaves_the_same_picture_as_opening_that_step(octathlon, browse):
    beside(octathlon, "play dominion --players bot random --set max_turns=4")
    page = browse(f"{report(octathlon)}#/match/{octathlon.matches()[0].summary.match_id}")
    for step in range(1, 7):
        page.keyboard.press("ArrowRight")
        stepped = at_step(page, step)
    expect(page).to_have_url(re.compile(r"step=6$"))
    page.reload()
    assert at_step(page, 6) == stepped


def test_only_shapes_and_text_of_a_drawing_reach_the_page(octathlon, browse, monkeypatch):
    drawing = """<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" onload="alert(1)">
        <script>alert(2)</script><a href="javascript:alert(3)"><text>link</text></a><set attributeName="href"/>
        <foreignObject><p xmlns="http://www.w3.org/1999/xhtml">html</p></foreignObject>
        <image x:href="beacon.png" onerror="alert(4)"/><rect fill="url(beacon.svg#a)" width="9"/><text>kept</text>
    </svg>"""
    monkeypatch.setattr(toy_games.Tricks, "draw", staticmethod(lambda snapshot: drawing))
    beside(octathlon, "play tricks --players bot random")
    # Chromium reports the handlers to the page's security policy as it parses them, before they are removed.
    page = browse(f"{report(octathlon)}#/match/{octathlon.matches()[0].summary.match_id}", "inline event handler")
    assert "".join(at_step(page, 0).split()) == '<image></image><rectwidth="9"></rect><text>kept</text>'
    assert page.locator(".board > svg").get_attribute("onload") is None
