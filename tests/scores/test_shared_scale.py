import pytest

import games
from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.pools import overall, pool_summaries
from agent_eval.ratings.scale import Scale
from agent_eval.records.trajectory import Entrant
from octathlon.tasks.suites import Suite, load_scale

RATINGS = {"bot": 900, "bot-noise60": 300, "random": 0}
CARDS = {"version": 1, "engine": "native", "matches": 1, "ratings": RATINGS}
SCALE = Scale.read({"name": "test", "games": {"cards": CARDS}, "overall": RATINGS})


def rated(summaries, **options):
    (board,), notes = rate(pool_summaries(summaries)[0], scale=SCALE, **options)
    return {rating.player: rating for rating in board.ratings}, notes


def test_two_labs_with_different_opponents_get_one_rating(match):
    first = [match("m", outcome) for outcome in ["win"] + ["loss"] * 10]
    second = [match("m", outcome, against="bot-noise60") for outcome in ["win"] * 316 + ["loss"] * 100]
    assert [rated(lab, prior=0)[0]["m"].elo for lab in (first, second)] == pytest.approx([500, 500], abs=0.2)


def test_the_interval_is_the_textbook_one_for_the_gap(match):
    ratings, _ = rated([match("m", outcome) for outcome in ["win", "loss"] * 200], prior=0)
    assert ratings["m"].high - 900 == pytest.approx(1.96 * 173.72 / 10, rel=0.02)
    assert (ratings["bot"].low, ratings["bot"].high) == (900, 900)


def test_a_labs_own_scripted_matches_do_not_move_the_scale(match):
    ratings, _ = rated([match("random") for _ in range(5)], prior=0)
    assert {player: rating.elo for player, rating in ratings.items()} == pytest.approx({"bot": 900, "random": 0})


def test_another_version_or_a_model_with_a_bots_name_is_not_on_the_scale(match):
    assert "no ratings for cards version 2" in rated([match("m", "draw", game_version=2)])[1][0]
    summary = match("m", "draw")
    summary.seats[1].entrant = Entrant(label="bot", fingerprint="x", kind="model")
    assert "no result links" in rated([summary])[1][0]


def test_matches_of_an_earlier_version_keep_the_ratings_that_they_had(match):
    mended = CARDS | {"version": 2, "ratings": {"bot": 1500, "random": 0}}
    scale = Scale.read({"name": "test", "games": {"cards": mended}, "overall": RATINGS, "earlier": SCALE.model_dump()})
    boards, _ = rate(pool_summaries([match("m", "draw", game_version=number) for number in (1, 2)])[0], scale=scale)
    assert [next(r.elo for r in board.ratings if r.player == "bot") for board in boards] == pytest.approx([900, 1500])


def test_fixed_and_measured_latency_stay_apart_across_games(match):
    summaries = [match("m", game=game, real_time=game != "cards") for game in ("cards", "fight", "war")]
    summaries[1].seats[0].entrant.config["latency"] = 1
    summaries[2].seats[0].entrant.kind = "model"
    whole, notes = overall(pool_summaries(summaries)[0])
    assert {match.game for match in whole.matches} == {"cards", "fight"}
    assert "omit war (measured latency)" in notes[0]


@pytest.mark.parametrize("name", ["lite-v1", "lite-v2"])
def test_the_shipped_scale_is_for_todays_games(name):
    suite = Suite.named(name)
    scale = load_scale(suite.scale)
    for scene in suite.scenes:
        game, entry = games.load(scene.game), scale.games[scene.game]
        assert (entry.version, entry.engine) == (
            game.version,
            game.table_for(game.settings_type.read(scene.settings)).engine,
        )
        assert entry.ratings["bot"] > entry.ratings["random"] == 0


def test_the_command_puts_a_table_on_the_shipped_scale(octathlon):
    octathlon("play dominion --players bigmoney bot --matches 2")
    out = octathlon("rate --scale v1").out
    assert "on the scale v1" in out
    assert f"bot {load_scale('v1').games['dominion'].ratings['bot']:.0f} fixed" in " ".join(out.split())
    assert "Give one" in octathlon("rate --scale v1 --anchor bot", status=2).err
