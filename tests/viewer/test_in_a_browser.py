"""The pages in headless Chromium, served and from disk."""

import contextlib
import json
import re
from xml.etree import ElementTree

import pytest

import games
from games.raster import png
from tests import toy_games
from tests.viewer.browsing import SHORT, beside, require_engine, serving
from utils.loopback import Loopback, play

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)></text><script>alert(2)</script>"


def report(octathlon, options=""):
    beside(octathlon, f"report {options}")
    return (octathlon.folder / "output/report/index.html").as_uri()


@contextlib.contextmanager
def served(tab, *arguments):
    """The page leaves before its server stops, or a request in flight would fail in its console."""
    with serving(*arguments) as address:
        yield address
        tab.goto("about:blank")


def at_step(page, step):
    expect(page.locator(".board")).to_have_attribute("data-step", str(step))
    return page.locator(".board > svg").inner_html()


@pytest.mark.parametrize("name", SHORT)
def test_the_leaderboard_leads_to_each_step_of_each_game(octathlon, browse, tab, name):
    game = games.load(name)
    require_engine(name)
    beside(octathlon, f"play {name} --players bot random --matches 2 --set {SHORT[name]}")
    one_seat = len(octathlon.matches()[0].summary.seats) == 1
    with served(tab, "output") as address:
        for site in (address, report(octathlon)):
            page = browse(site)
            assert ("on the same seed" in page.locator("main").inner_text()) == one_seat
            page.locator(".ratings td.strong a").first.click()
            listed = page.locator(".matches .game a")
            listed.first.wait_for()
            # The list is in order of saving, which varies from run to run.
            addresses = listed.evaluate_all("links => links.map(link => link.hash)")
            listed.nth(addresses.index(min(addresses))).click()
            expect(page.locator("h1")).to_contain_text(game.title)
            opening = at_step(page, 0)
            page.keyboard.press("ArrowRight")
            at_step(page, 1)
            page.keyboard.press("End")
            assert at_step(page, page.locator("[type=range]").get_attribute("max")) != opening
            page.locator(".viewpoint").nth(1).click()
            expect(page.locator(".viewpoint").nth(1)).to_have_attribute("aria-pressed", "true")
            assert at_step(page, page.locator("[type=range]").get_attribute("max"))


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


def test_markup_in_a_reply_a_speech_and_a_name_is_shown_as_text(octathlon, browse, tab):
    def respond(request):
        answer = json.loads(play(request))
        return json.dumps(answer | {key: MARKUP for key in ("explanation", "say") if key in answer})

    with Loopback(respond) as server:
        octathlon.model("talker", server, price={"input": 1, "output": 1})
        agents = [{"label": MARKUP, "agent_model_config": "talker.yaml"}, {"player": "bot"}]
        game = {"game_name": "werewolf", "max_rounds": 1, "floor": "turns"}
        beside(octathlon, "run", octathlon.write("task.yaml", {"game": game, "agent": agents}))
    (match,) = octathlon.matches()
    spoke = next(n for n, step in enumerate(match.steps) if step.answer.get("say") == MARKUP)
    frame = next(n for n, frame in enumerate(match.frames) if frame.steps > spoke)
    with served(tab, "output") as address:
        for site in (address, report(octathlon)):
            page = browse(site)
            expect(page.locator(".ratings")).to_contain_text(MARKUP)
            expect(page.get_by_label("Win rates", exact=True)).to_contain_text(MARKUP[:20])
            browse(f"{site}#/match/{match.summary.match_id}?step={frame}")
            page.get_by_text("Raw reply").first.click()
            for place in (".viewpoints", ".call blockquote", ".call pre", ".answer"):
                expect(page.locator(place).first).to_contain_text(MARKUP)
            expect(page.locator(".board text", has_text="</text><script>alert(2)</script>")).to_be_visible()
            page.get_by_role("tab", name="Chat").click()
            expect(page.locator(".chat")).to_contain_text(MARKUP)
            assert page.locator("main img, main script").count() == 0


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


def test_the_list_filters_and_sorts_and_the_charts_can_be_saved(octathlon, browse):
    with Loopback(lambda request: "no idea" if request.number == 0 else play(request)) as server:
        octathlon.model("double", server, price={"input": 1, "output": 1})
        beside(octathlon, "tournament tricks --players bot random double --matches 4")
    page = browse(report(octathlon, "--replays 0"))
    for chart in ("Ratings", "Abilities", "Head to head", "Rating against cost"):
        with page.expect_download() as saving:
            page.get_by_label(f"Save {chart} as SVG").click()
        saved = saving.value.path().read_text(encoding="utf-8")
        assert "double" in "".join(ElementTree.fromstring(saved).itertext())
        assert "var(" not in saved and png(saved)
    page.locator(".scores tr", has_text="double").get_by_role("link").first.click()
    expect(page.locator(".lead")).to_have_text("8 of 12 matches")
    page.go_back()
    page.locator("svg a", has_text="double against bot").click()
    rows = page.locator(".matches tbody tr")
    expect(rows).to_have_count(4)
    page.get_by_label("Against").select_option("")
    expect(rows).to_have_count(8)
    page.get_by_role("button", name="Faults").click()
    expect(page.locator("th[aria-sort=descending]")).to_have_text("Faults")
    expect(rows.first).to_contain_text("1 invalid")
    page.get_by_label("Outcome").select_option("win")
    expect(rows).to_have_count(sum(row["player"] == "double" and row["outcome"] == "win" for row in octathlon.rows()))
    page.get_by_label("Outcome").select_option("")
    expect(rows).to_have_count(8)
    page.get_by_label("Faults").select_option("invalid")
    expect(rows).to_have_count(1)
    rows.click()
    expect(page.locator("main")).to_contain_text("written without this replay")


def test_the_served_list_follows_a_run_and_names_what_is_damaged(octathlon, browse, tab):
    with served(tab, "output") as address:
        page = browse(f"{address}#/matches")
        expect(page.locator(".lead")).to_have_text("0 matches")
        beside(octathlon, "play tricks --players bot random --matches 3")
        next(octathlon.folder.rglob("tricks-*.json")).write_text('{"format":1,"summ')
        expect(page.locator(".lead")).to_have_text("2 matches · 1 damaged")
        expect(page.locator(".damaged")).to_contain_text("is damaged")


def test_a_whole_dominion_match_is_played_by_clicking(octathlon, browse, tab):
    with served(tab, "output", "--name", "Tester", "--set", "kingdom=first_game") as address:
        page = browse(f"{address}#/play")
        page.get_by_role("button", name="Dominion").click()
        page.get_by_role("button", name="Start").click()
        page.get_by_role("button", name="Buy Copper").hover()
        expect(page.locator(".help")).to_contain_text("Treasure")
        clicks = 0
        while page.wait_for_selector("form.move:not([inert]), .ending").get_attribute("class") != "ending":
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
            clicks += 1
        page.get_by_role("link", name="Watch the replay").click()
        assert at_step(page, 0)
        expect(browse(address).locator(".ratings")).to_contain_text("Tester")
    (match,) = octathlon.matches()
    human = match.summary.seats[0]
    assert (human.entrant.kind, match.summary.truncated) == ("human", False)
    assert clicks >= human.usage.decisions > 10
    beside(octathlon, "verify")
