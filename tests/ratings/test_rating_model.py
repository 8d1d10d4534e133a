import math
import random

import pytest

from agent_eval.intervals import t_95
from agent_eval.ratings.leaderboards import rate
from agent_eval.ratings.pools import pool_summaries
from benchmarks.scoring.ratings_coverage import Design, measure
from games import InputError


def boards(summaries, **options):
    return rate(pool_summaries(summaries)[0], **options)


def ratings(summaries, **options):
    (board,), _ = boards(summaries, **options)
    return {rating.player: rating for rating in board.ratings}


def width(rating):
    return rating.high - rating.low


def test_ten_to_one_odds_are_400_points(series):
    rated = ratings(series("a", "b", 10, 1), prior=0)
    assert (rated["a"].elo, rated["b"].elo) == pytest.approx((200, -200))


def test_a_draw_is_half_a_win(series):
    rated = ratings(series("a", "b", 2, 0, draws=2), prior=0, anchor="b")
    assert (rated["a"].elo, rated["a"].win_rate) == pytest.approx((400 * math.log10(3), 0.75))


def test_many_independent_matches_give_the_textbook_interval(series):
    margin = 1.96 * 400 / math.log(10) / math.sqrt(400 * 0.75 * 0.25) / 2
    assert width(ratings(series("a", "b", 300, 100), prior=0)["a"]) == pytest.approx(2 * margin, rel=0.01)


def test_the_order_of_matches_does_not_matter(series):
    (pool,), _ = pool_summaries(series("a", "b", 5, 2, 1) + series("b", "c", 4, 3) + series("c", "a", 1, 6, seed=3))
    (before,), _ = rate([pool])
    random.Random(1).shuffle(pool.matches)
    (after,), _ = rate([pool])
    for old, new in zip(before.ratings, after.ratings, strict=True):
        assert (new.player, new.elo, new.low) == (old.player, pytest.approx(old.elo), pytest.approx(old.low))


def test_an_anchor_only_shifts(series):
    played = series("a", "b", 5, 2) + series("b", "c", 4, 3)
    centred, anchored = ratings(played), ratings(played, anchor="c")
    assert sum(rating.elo for rating in centred.values()) == pytest.approx(0, abs=1e-6)
    for player, rating in anchored.items():
        assert rating.elo == pytest.approx(centred[player].elo - centred["c"].elo)
        assert width(rating) == pytest.approx(width(centred[player]))


def test_repeating_a_seed_does_not_narrow_the_interval(match):
    def played(copies):
        return [match("ab", (seed % 3, 0.5), seed=seed) for seed in range(12) for _ in range(copies)]

    assert width(ratings(played(20), prior=0)["a"]) == pytest.approx(width(ratings(played(1), prior=0)["a"]))


def test_one_seed_shows_no_difference_however_often_it_is_played(series):
    assert ratings(series("a", "b", 80, 20, seed=1))["a"].low < 0


@pytest.mark.parametrize("record", [(1, 0, 0), (3, 0, 0), (300, 0, 0), (0, 0, 30)])
def test_a_record_with_no_spread_has_a_finite_rating_and_a_real_interval(series, record):
    rating = ratings(series("a", "b", *record))["a"]
    assert 0 <= round(rating.elo) < 1000
    assert 100 < width(rating) < 3000


def test_without_a_prior_a_perfect_record_is_named(series):
    with pytest.raises(InputError, match=r"a won every match.*--prior 0"):
        ratings(series("a", "b", 3, 0) + series("b", "c", 1, 1), prior=0)
    with pytest.raises(InputError, match="c, d won every match against the rest"):
        ratings(series("a", "b", 1, 1) + series("c", "d", 1, 1) + series("c", "a", 2, 0), prior=0)


def test_a_long_ladder_of_perfect_records_keeps_its_order(series):
    names = [f"p{number:02}" for number in range(12)]
    played = [m for number in range(11) for m in series(names[number], names[number + 1], 8, 0)]
    assert list(ratings(played)) == list(ratings(played, prior=1e-4)) == names


def test_a_side_counts_once_however_many_seats_it_has(match, series):
    results = [(1, 1, 0, 0, 0)] * 6 + [(0, 0, 1, 1, 1)] * 2
    teams, plain = ratings([match("aabbb", r, sides="wwvvv") for r in results]), ratings(series("a", "b", 6, 2))
    assert (teams["a"].elo, teams["a"].low, teams["a"].matches) == pytest.approx((plain["a"].elo, plain["a"].low, 8))


def test_a_mixed_team_is_as_strong_as_the_mean_of_its_seats(match):
    played = [match("abbb", r, sides="xxyy") for r in [(1, 1, 0, 0)] * 10 + [(0, 0, 1, 1)]]
    assert ratings(played, prior=0, anchor="b")["a"].elo == pytest.approx(800)


def test_inseparable_team_mates_are_reported(match):
    played = [match("abcc", r, sides="xxyy") for r in [(1, 1, 0, 0), (0, 0, 1, 1)] * 3]
    assert "always on the same side" in boards(played)[0][0].notes[0]
    with pytest.raises(InputError, match="always on the same side"):
        ratings(played, prior=0)


def test_seven_seats_are_one_result(match, series):
    results = [(1, 1, 1, 1, 0, 0, 0)] * 6 + [(0, 0, 0, 0, 1, 1, 1)] * 2
    crowd, plain = ratings([match("aaaabbb", r) for r in results]), ratings(series("a", "b", 6, 2))
    assert (crowd["a"].elo, crowd["a"].low) == pytest.approx((plain["a"].elo, plain["a"].low))


def test_one_seat_players_race_on_the_same_settings_and_seed(match):
    played = [match("a", [10 * seed + (seed < 10)], seed=seed) for seed in range(11)]
    played += [match("b", [10 * seed + 0.5], seed=seed) for seed in range(11)]
    played += [match("b", [999], seed=0, settings={"map": "easy"}), match("c", [999], seed=99)]
    (board,), notes = boards(played, prior=0, anchor="b")
    assert [(r.player, round(r.elo), r.matches) for r in board.ratings] == [("a", 400, 11), ("b", 0, 12)]
    assert "no rating for c" in notes[0]


def test_a_forfeit_loses_the_race_whatever_the_score(match):
    played = [match("a", [50], seed=1, forfeited=0), match("b", [5], seed=1)]
    assert list(ratings(played)) == ["b", "a"]


def test_mirror_matches_change_nothing(series):
    played = series("a", "b", 3, 1)
    alone, mirrored = ratings(played)["a"], ratings(played + series("a", "a", 5, 0))["a"]
    assert (mirrored.elo, mirrored.low, mirrored.matches, mirrored.win_rate) == (alone.elo, alone.low, 4, 0.75)


def test_groups_that_share_no_opponents_get_their_own_scales(series):
    (first, second), (note,) = boards(series("a", "b", 4, 2) + series("c", "d", 2, 4, seed=1), anchor="b")
    assert ([r.player for r in first.ratings], [r.player for r in second.ratings]) == (["a", "b"], ["d", "c"])
    assert (first.anchor, second.anchor) == ("b", None)
    assert "share no opponents" in note


def test_players_who_never_change_sides_are_reported(match):
    assert "a, b never changed sides" in boards([match("ab", (1, 0)), match("ab", (0, 1))])[1][0]


@pytest.mark.parametrize("design", [Design("seeds decide", 4, 8, sticky=1), Design("lopsided", 3, 6, spread=500)])
def test_intervals_cover_the_truth(design):
    coverage, mean_width = measure(design, 150)
    assert coverage >= 0.92
    assert mean_width < 1000


@pytest.mark.parametrize(("freedom", "exact"), [(1, 12.706), (6, 2.447), (12, 2.179), (20, 2.086), (120, 1.980)])
def test_students_t(freedom, exact):
    assert t_95(freedom) == pytest.approx(exact, abs=0.006)
