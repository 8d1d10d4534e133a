"""The examples, from the checkout. `test_installed.py` installs the game for real."""

import pkgutil
import shlex
import tomllib

import pytest

import games.conformance
from games import registry
from tests import toy_games
from tests.command_line import ROOT
from tests.manual.pages import blocks
from tests.viewer.browsing import Client, serving
from utils.loopback import Loopback, play

EXAMPLES = ROOT / "examples"


@pytest.fixture
def dice(octathlon, monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES / "liars_dice")
    project = tomllib.loads((EXAMPLES / "liars_dice/pyproject.toml").read_text(encoding="utf-8"))["project"]
    offered = project["entry-points"]["octathlon.games"]
    monkeypatch.syspath_prepend(toy_games.install(octathlon.folder / "dice", offered))
    registry._plug_ins.cache_clear()
    return pkgutil.resolve_name(offered["liars_dice"])


def test_a_leak_would_not_pass_the_check(dice):
    class Leaky(dice):
        def view(self, seat):
            return str(self.hands)

    with pytest.raises(games.conformance.ConformanceError, match="view"):
        games.conformance.check(Leaky, only=["no_leak"])


@pytest.mark.parametrize(("bid", "dice_left", "right_calls"), [("Bid 3 fours", [3, 2], 0), ("Bid 4 fours", [2, 3], 1)])
def test_a_call_costs_whoever_was_wrong_a_die_and_the_next_bid(dice, bid, dice_left, right_calls):
    game = games.new("liars_dice")
    game.hands = [[1, 4, 4], [1, 4, 6]]
    game.apply(0, bid)
    with pytest.raises(games.IllegalMove):
        game.apply(1, "Bid 3 twos")
    game.apply(1, "Call")
    assert [len(hand) for hand in game.hands] == dice_left and game.pending()[0].seat == dice_left.index(2)
    assert game.metrics(1) == {"right_calls": right_calls}


def test_the_commands_in_the_guide_to_writing_a_game(octathlon, dice):
    (session,) = blocks("docs/extending.md", "console")
    install, check, *commands, view = (shlex.split(line, comments=True)[1:] for line in session.splitlines())
    assert install == ["pip", "install", "-e", "examples/liars_dice"]  # The fixture stands in for this.

    assert check[:2] == ["python", "-c"]
    exec(check[2], {"print": (printed := []).append})
    assert printed == [{}]  # No check was left out.

    for words in commands:
        octathlon("", *words[1:])
    assert [row["outcome"] for row in octathlon.rows() if row["player"] == "bot"].count("win") >= 16
    assert "bot,liars_dice," in (octathlon.folder / "output/ability_score/game_ability_scores.csv").read_text()

    assert view[:2] == ["octathlon", "view"]
    with serving(*view[2:]) as address:
        ask = Client(address)
        assert [rating["player"] for rating in ask("/data/leaderboard")["boards"][0]["ratings"]] == ["bot", "random"]
        match_id = ask("/data/matches")["rows"][0]["id"]
        assert any("No bid yet" in tag for tag in ask(f"/data/match/{match_id}/all-0")["tags"])


def test_the_agent_plans_and_plays_the_game(octathlon, dice):
    def respond(request):
        return "Bluff early." if request.said_by("user")[-1].endswith("Write a short plan.") else play(request)

    with Loopback(respond) as server:
        config = {"extends": str(EXAMPLES / "planner/planner.yaml"), "api_key": "none"}
        octathlon.model("mine", server, **config)
        octathlon("play liars_dice --players mine bot --set dice=5")
    (match,) = octathlon.matches()
    calls = [call for step in match.steps for call in step.calls]
    assert [call.purpose for call in calls[:5]] == ["plan", "move", "move", "move", "plan"]
    assert "Your plan: Bluff early." in next(octathlon.folder.rglob("*.log")).read_text(encoding="utf-8")
    octathlon("verify")
