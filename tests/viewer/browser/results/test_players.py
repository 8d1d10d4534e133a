import csv
import json

import pytest

from tests.viewer.browsing import MARKUP, beside, report, served
from utils.loopback import Loopback, Say

expect = pytest.importorskip("playwright.sync_api").expect


def curses(request):
    if request.number == 0:
        return "no idea"
    move = "Buy Curse" if "Buy Curse" in request.prompt else 1
    aside = " A rare\n(thought)." * (request.number == 2)
    return Say(json.dumps({"explanation": "Curses are free.", "move": move}), reasoning=f"{MARKUP}{aside}")


def test_a_players_page_has_its_spend_its_mistakes_and_a_search(octathlon, browse, tab):
    with Loopback(curses) as server:
        octathlon.model("double", server, price={"input": 1, "output": 1})
        beside(octathlon, "play dominion --set max_turns=3 kingdom=first_game --players double bot")
    (match,) = octathlon.matches()
    usage = match.summary.seats[0].usage
    with served(tab, "output") as address:
        page = browse(f"{address}#/player?name=double")
        expect(page.locator("main")).to_contain_text("No decision of this player has been graded")
        beside(octathlon, "grade output --workers 1")
        graded = list(csv.DictReader((octathlon.folder / "output/grades/decisions.csv").read_text().splitlines()))
        worst = max(graded, key=lambda row: float(row["loss"]))
        for site in (address, report(octathlon)):
            browse(site).locator(".ratings").get_by_role("link", name="double").click()
            expect(page.locator("h1")).to_have_text("double")
            expect(page.locator(".own-scores")).to_contain_text("Strategic planning")
            spent = [
                f"${usage.cost_usd:.4f}",
                "1",
                f"{usage.calls}",
                f"{usage.input_tokens:,}",
                f"{usage.output_tokens:,}",
            ]
            expect(page.locator(".spending a")).to_have_text(spent)
            expect(page.locator(".replies tbody td")).to_contain_text(["Unreadable replies", "1"])
            kinds = page.locator(".losses").first.locator("tbody td:nth-child(2)").all_inner_texts()
            assert sum(map(int, kinds)) == len(graded)
            blunder = page.locator(".blunder").first
            expect(blunder.locator("dd")).to_have_text([worst["move"], worst["best"]])
            expect(blunder.locator("pre")).to_contain_text(MARKUP)
            assert blunder.locator("a").get_attribute("href").endswith(f"{worst['match_id']}?decision={worst['step']}")

            page.get_by_label("Words to look for").fill("RARE (thought")
            page.keyboard.press("Enter")
            expect(page.get_by_role("status")).to_have_text("Found 1 place in 1 match.")
            expect(page.locator(".hits p")).to_have_text(f"{MARKUP} A rare (thought).")
            page.locator(".hits a").click()
            expect(page.locator("h1")).to_contain_text("Dominion")
            page.go_back()
            expect(page.locator(".hits mark")).to_have_text("rare (thought")
        expect(browse(f"{address}#/player?name=nobody").locator(".problem")).to_contain_text("No player")
