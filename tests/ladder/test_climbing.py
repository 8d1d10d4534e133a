import re

import pytest

import games
from games.players import RandomPlayer
from tests.toy_games import Tug
from utils.loopback import BAD_KEY, Loopback

PRICED = {"price": {"input": 1, "output": 1}, "max_tokens": 20}
TUG = "ladder tug --set rounds=8 --matches 24 --players"


def pulling(strength):
    return lambda request: f'{{"pull": "{strength}"}}'


def verdicts(ran):
    return dict(re.findall(r"^(\S+) +(passed|failed|undecided|unfinished|itself) ", ran.out, re.MULTILINE))


def test_a_team_climbs_until_a_rung_is_undecided_at_the_cap(octathlon):
    ran = octathlon(f"{TUG} bot-noise0")
    assert verdicts(ran) == {"random": "passed", "bot-noise60": "passed", "bot-noise30": "passed", "bot": "undecided"}
    assert re.search(r"^tug +bot-noise0 +bot-noise30 +- ", ran.out, re.MULTILINE)
    assert len(octathlon.matches("output/bot-noise0/tug/standard/bot-noise0_vs_random")) == 10
    assert len(octathlon.matches("output/bot-noise0/tug/standard/bot-noise0_vs_bot")) == 24
    again = octathlon(f"{TUG} bot-noise0")
    assert verdicts(again) == verdicts(ran)
    assert "Played 0 matches" in again.out
    assert "tug" not in octathlon(f"{TUG} bot-noise0 --dry-run").out


def test_a_failed_rung_ends_the_climb_and_its_cost_is_what_was_billed(octathlon):
    with Loopback(pulling(0)) as server:
        octathlon.model("m", server, price={"input": 100, "output": 100})
        ran = octathlon("ladder tug --set rounds=2 --players m")
    assert verdicts(ran) == {"random": "failed"}
    assert re.search(rf"^tug +m +none .* \${server.billed.dollars(100, 100):.2f}$", ran.out, re.MULTILINE)


def test_the_budget_covers_all_rungs_and_a_higher_one_resumes(octathlon):
    line = "ladder tug --set rounds=1 --matches 30 --players m"
    with Loopback(pulling(2)) as server:
        octathlon.model("m", server, **PRICED)
        assert "Dry run" in octathlon(line, "--dry-run").out
        assert not server.requests
        assert not (octathlon.folder / "output").exists()
        ran = octathlon(line, "--budget-usd", 0.015, status=1)
        assert verdicts(ran)["random"] == "passed"
        assert "The ladder is not finished" in ran.out
        assert 0.01 < server.billed.dollars(1, 1) <= 0.015
        octathlon(line, "--budget-usd", 1)
    assert server.billed.calls == 2 * len(octathlon.matches())


def test_the_rating_is_on_the_scale_and_a_game_without_one_says_so(octathlon):
    ratings = {"random": 1000, "bot-noise60": 1200, "bot-noise30": 1400, "bot": 1800}
    tug = {"version": 1, "engine": "native", "matches": 1, "ratings": ratings}
    octathlon.write("made-up.yaml", {"name": "made-up", "games": {"tug": tug}, "overall": ratings})
    ran = octathlon("ladder tug tricks --scale made-up.yaml --set rounds=8 --matches 20 --players bot-noise45")
    elo, low, high = map(int, re.search(r"^tug .* (\d+) +(\d+) to (\d+) ", ran.out, re.MULTILINE).groups())
    assert low < elo < high
    assert 1200 < elo < 1600
    assert "tricks: not on the scale made-up" in ran.out
    assert "--set changes the scene" in ran.out


def test_a_scripted_player_stops_at_its_own_rung(octathlon):
    assert verdicts(octathlon(f"{TUG} bot-noise60")) == {"random": "passed", "bot-noise60": "itself"}
    assert verdicts(octathlon(f"{TUG} random")) == {"random": "itself"}


def test_the_expert_and_then_harder_settings_are_rungs_above_the_bot(octathlon, monkeypatch):
    monkeypatch.setattr(Tug, "bots", {"bot": RandomPlayer, "expert": RandomPlayer, "strong": Tug.bots["bot"]})
    monkeypatch.setattr(Tug, "harder_settings", ({"rounds": 9},))
    climbed = list(verdicts(octathlon(f"{TUG} strong")).items())
    assert climbed[-3:] == [("bot", "passed"), ("expert", "passed"), ("rounds=9", "passed")]
    assert sum(match.summary.settings["rounds"] == 9 for match in octathlon.matches()) == 10


def test_in_a_one_seat_game_scores_race_and_the_players_matches_serve_every_rung(octathlon):
    ran = octathlon("ladder starcraft2 --players bot-noise0 --matches 6 --set max_minutes=2 decision_seconds=20")
    assert verdicts(ran)["random"] == "passed"
    assert len(verdicts(ran)) > 1
    assert sum(row["player"] == "bot-noise0" for row in octathlon.rows()) <= 6


@pytest.mark.parametrize("name", games.names())
def test_each_games_harder_settings_are_valid(name):
    game = games.load(name)
    assert all(game.settings_type.read(changes) != game.settings_type() for changes in game.harder_settings)


def test_a_player_with_memory_is_refused(octathlon):
    octathlon.write("configs/llm_configs/m.yaml", {"model_name": "gpt-4o", "memory": True})
    assert "octathlon learn" in octathlon(f"{TUG} m", status=2).err


def dying_after(calls, server):
    """Every model pulls hard, until the one called `dead` has had this many replies."""

    def respond(request):
        over = request.model == "dead" and sum(r.model == "dead" for r in server.requests) > calls
        return BAD_KEY if over else pulling(2)(request)

    return respond


def test_a_dead_provider_stops_only_its_own_climb_which_resumes(octathlon):
    line = "ladder tug --set rounds=1 --matches 12 --concurrency 1 --players"
    with Loopback() as server:
        server.respond = dying_after(0, server)
        octathlon.model("dead", server, max_concurrency=1)
        ran = octathlon(f"{line} dead bot-noise0", status=1)
        assert len(server.requests) == 1
        assert re.search(r"^tug +dead +none so far ", ran.out, re.MULTILINE)
        assert ran.out.count(" unfinished ") == 1
        assert "dead: " in ran.err
        assert "10 matches stopped" in ran.err
        server.respond = pulling(0)
        assert "Played 10 matches" in octathlon(f"{line} dead bot-noise0").out


def test_what_a_stopped_climb_spent_still_counts_against_the_budget(octathlon):
    with Loopback() as server:
        server.respond = dying_after(10, server)
        for name in ("dead", "m"):
            octathlon.model(name, server, price={"input": 0, "output": 10_000}, max_tokens=5)
        line = "ladder tug --set rounds=1 --concurrency 1 --players dead m --budget-usd 1.8"
        ran = octathlon(line, status=1)
    assert "the others go on" in ran.out
    assert 1.5 < server.billed.dollars(0, 10_000) <= 1.8
    assert "the budget of $1.80" in ran.err
    assert f"Spent at most ${server.billed.dollars(0, 10_000):.2f}" in ran.out


def test_among_strangers_the_opponent_plays_the_same_seed_and_seat(octathlon):
    ran = octathlon("ladder werewolf --players bot-noise60 --matches 7")
    matches = {(m.summary.seed, seat.entrant.label): seat for m in octathlon.matches() for seat in m.summary.seats}
    pairs = [(matches[seed, "bot-noise60"], matches[seed, "random"]) for seed in range(7)]
    assert all(own.position == other.position for own, other in pairs)
    leads = [own.metrics["margin"] - other.metrics["margin"] for own, other in pairs]
    points = sum(0.5 if lead == 0 else lead > 0 for lead in leads) / 7
    assert re.search(rf"^random +\w+ +7 +7 +{points:.0%} ", ran.out, re.MULTILINE)
    assert "fills the other seats" in octathlon("ladder werewolf --players stranger", status=2).err
