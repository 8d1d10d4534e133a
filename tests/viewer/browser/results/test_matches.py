import pytest

from tests.viewer.browsing import beside, report, served
from utils.loopback import Loopback, play

expect = pytest.importorskip("playwright.sync_api").expect


def test_the_list_filters_and_sorts(octathlon, browse):
    with Loopback(lambda request: "no idea" if request.number == 0 else play(request)) as server:
        octathlon.model("double", server, price={"input": 1, "output": 1})
        beside(octathlon, "tournament tricks --players bot random double --matches 4")
    page = browse(report(octathlon, "--replays 0"))
    page.locator(".scores tr", has_text="double").locator("a.figure").first.click()
    expect(page.locator(".lead")).to_contain_text("8 of 12 matches")
    page.go_back()
    page.get_by_title("double against bot").click()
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
