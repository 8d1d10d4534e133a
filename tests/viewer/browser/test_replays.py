import re

import pytest

from tests import toy_games
from tests.viewer.browsing import SHORT, at_step, beside, report
from utils.loopback import Loopback

expect = pytest.importorskip("playwright.sync_api").expect
EVERY_BOARD = """async () => {
    const [board, texts] = [document.querySelector(".board"), []];
    while (texts.length <= document.querySelector("[type=range]").max) {
        const [key, watched] = [texts.length ? "ArrowRight" : "Home", { attributeFilter: ["data-step"] }];
        const shown = new Promise((done) => new MutationObserver(done).observe(board, watched));
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        texts.push((await shown, board.textContent));
    }
    return texts;
}"""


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


def test_the_address_and_the_panels_keep_working_during_playback_and_the_keys_after_any_click(octathlon, browse):
    with Loopback() as server:
        octathlon.model("double", server, price={"input": 1, "output": 1})
        beside(octathlon, "play tricks --players double --set cards=60")
    page = browse(f"{report(octathlon)}#/match/{octathlon.matches()[0].summary.match_id}")
    playing, counter = page.get_by_label("Pause"), page.locator(".counter")
    page.get_by_label("Speed").select_option("4")
    page.get_by_label("Play", exact=True).click()
    page.wait_for_function("() => /step=\\d/.test(location.hash) && document.querySelector('[aria-label=Pause]')")
    fold = page.get_by_text("Raw reply")
    box = page.wait_for_function(
        "() => [...document.querySelectorAll('summary')].at(-1).getBoundingClientRect().toJSON()"
    )
    page.mouse.click(box.json_value()["x"] + 5, box.json_value()["y"] + 5, delay=400)
    expect(page.locator(".call pre")).to_be_visible()
    expect(playing).to_have_count(0)
    expect(page).to_have_url(re.compile(f"step={counter.inner_text().split()[0]}$"))

    controls = [page.get_by_label("Next step"), page.get_by_label("Step", exact=True), page.get_by_label("Speed"), fold]
    for control in [*controls, page.get_by_role("tab", name="Log"), page.locator("#theme"), page.locator("#theme")]:
        control.click()
        if control is controls[2]:
            page.keyboard.press("Escape")
        for key in ("Home", "ArrowRight", "ArrowRight", "ArrowLeft"):
            page.keyboard.press(key)
        expect(counter).to_have_text(re.compile("^1 /"))
        expect(playing).to_have_count(0)
        page.keyboard.press("Space")
        expect(playing).to_have_count(1)
        page.keyboard.press("Space")
        expect(playing).to_have_count(0)
    expect(page.get_by_label("Speed")).to_have_value("4")


def test_a_seats_replay_never_stops_for_a_rivals_secret_choice_and_its_address_counts_its_own_steps(octathlon, browse):
    beside(octathlon, "play dominion --players random --seed 1 --set kingdom=first_game max_turns=7")
    page = browse(f"{report(octathlon)}#/match/{octathlon.matches()[0].summary.match_id}")

    def action_phases():
        """Whose they are, over the whole replay."""
        boards = page.evaluate(EVERY_BOARD)
        expect(page).to_have_url(re.compile(f"step={len(boards) - 1}$"))
        return set(re.findall(r"Seat (\d), turn \d+, action phase", "".join(boards)))

    assert action_phases() == {"0", "1"}
    page.locator(".viewpoint").nth(1).click()
    expect(page.locator(".viewpoint").nth(1)).to_have_attribute("aria-pressed", "true")
    assert action_phases() == {"0"}
