import pytest

from games.puzzles.match import PuzzleMatch
from octathlon import puzzles
from tests.viewer.browsing import beside, report, served

expect = pytest.importorskip("playwright.sync_api").expect


def answer(page, puzzle, *, rightly):
    (decision,) = PuzzleMatch.of(puzzle).pending()
    (field,) = decision.fields
    options = page.locator("form.move .option")
    expect(options).to_have_count(len(field.options))
    label = next(label for label in field.options if puzzle.is_solved_by({field.name: label}) == rightly)
    options.nth(options.evaluate_all("all => all.map(option => option.value)").index(label)).dblclick()


def test_a_report_lists_the_attempts_and_its_puzzles_can_be_tried(octathlon, browse):
    beside(octathlon, "puzzles run --players bot random --games dominion --count 3 --workers 1")
    first, second, _ = sorted(puzzles.load(games="dominion", count=3), key=lambda puzzle: puzzle.number)
    page = browse(report(octathlon, "--replays 2"))
    page.locator(".masthead").get_by_text("Puzzles").click()
    rows = page.locator(".puzzles tbody tr")
    expect(rows).to_have_count(3)
    expect(rows.last).to_contain_text("results only")
    assert page.locator(".tick.solved").count() == sum(row["outcome"] == "win" for row in octathlon.rows())
    rows.first.locator(".puzzle a").click()
    expect(page.locator(".board > svg")).to_be_visible()
    width = page.locator(".board > svg").bounding_box()["width"]
    page.get_by_role("button", name="Zoom in").click()
    assert page.locator(".board > svg").bounding_box()["width"] > 1.9 * width
    answer(page, first, rightly=False)
    expect(page.locator(".solution h2")).to_have_text("Missed")
    expect(page.locator(".solution .right").first).to_contain_text(first.answers[0]["move"][0])
    expect(page.locator(".attempts li")).to_have_count(2)
    page.get_by_role("button", name="Try again").click()
    answer(page, first, rightly=True)
    page.get_by_role("link", name="Next puzzle").click()
    expect(page.locator(".lead")).to_contain_text(f"{second.number}")
    answer(page, second, rightly=True)
    expect(page.locator(".solution h2")).to_have_text("Solved")
    page.get_by_role("link", name="Back to the list").click()
    expect(rows.locator("td:nth-child(2)")).to_have_text(["\N{MULTIPLICATION SIGN}", "✓", ""])
    page.evaluate("localStorage.clear()")
    report(octathlon, "--replays 0")
    assert not list(octathlon.folder.glob("output/report/data/puzzle/*"))


def test_the_server_offers_the_shipped_puzzles_of_every_game(octathlon, browse, tab):
    shipped = puzzles.load()
    with served(tab, "output") as address:
        page = browse(f"{address}#/puzzles")
        expect(page.locator("h2")).to_have_text(f"{len(shipped):,} puzzles")
        for puzzle in {puzzle.game: puzzle for puzzle in shipped}.values():
            browse(f"{address}#/puzzles?game={puzzle.game}&theme={puzzle.theme}")
            alike = sum((other.game, other.theme) == (puzzle.game, puzzle.theme) for other in shipped)
            expect(page.locator("h2")).to_contain_text(f"{alike:,} puzzle")
            page.locator(".puzzle a").first.click()
            expect(page.locator(".board > svg")).to_be_visible()
            page.get_by_role("button", name="Show the answer").click()
            expect(page.locator(".solution .right").first).not_to_be_empty()
        page.evaluate("localStorage.clear()")
        expect(browse(f"{address}#/puzzle/1").locator(".problem")).to_contain_text("No puzzle")
