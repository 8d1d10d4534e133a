import json

import pytest

import games
from tests.viewer.browsing import MARKUP, SHORT, at_step, beside, report, require_engine, served
from utils.loopback import Loopback, play

expect = pytest.importorskip("playwright.sync_api").expect
ALSO_AS_A_REPORT = "stratego"
"""A report holds the same data as the server sends, so one game stands for all."""


@pytest.mark.parametrize("name", SHORT)
def test_the_leaderboard_leads_to_each_step_of_each_game(octathlon, browse, tab, name):
    game = games.load(name)
    require_engine(name)
    beside(octathlon, f"play {name} --players bot random --matches 2 --set {SHORT[name]}")
    one_seat = len(octathlon.matches()[0].summary.seats) == 1
    with served(tab, "output") as address:
        for site in [address, report(octathlon)] if name == ALSO_AS_A_REPORT else [address]:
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
            expect(page.locator(".matrix")).to_contain_text(MARKUP)
            browse(f"{site}#/match/{match.summary.match_id}?step={frame}")
            page.get_by_text("Raw reply").first.click()
            for place in (".viewpoints", ".account blockquote", ".call pre", ".answer"):
                expect(page.locator(place).first).to_contain_text(MARKUP)
            expect(page.locator(".board text", has_text="</text><script>alert(2)</script>")).to_be_visible()
            page.get_by_role("tab", name="Chat").click()
            expect(page.locator(".chat")).to_contain_text(MARKUP)
            assert page.locator("main img, main script").count() == 0
            # Such a long name must not squeeze the outcomes off the other seats.
            assert page.locator(".viewpoint > b").evaluate_all("all => all.every(b => b.scrollWidth <= b.clientWidth)")
