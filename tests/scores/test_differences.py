"""Gaps between players' scores, ranks, and which matches they rest on."""

import random

import pytest

from agent_eval.intervals import holm_adjusted, t_p_value
from agent_eval.scores.differences import differences, ranks
from agent_eval.scores.scope import Scope
from agent_eval.scores.scoreboard import score_within
from agent_eval.scores.weighted_sums import rerun_deviation
from games import InputError

SHARED = Scope(shared=True)


def field(match, rng, skills, seeds):
    """Most of a result is the seed's luck, which all the players share."""
    lucks = [rng.uniform(-2.5, 2.5) for _ in range(seeds)]
    return [
        match(player, metrics={"gold": 15 + skill + luck + rng.uniform(-1, 1)}, seed=seed)
        for seed, luck in enumerate(lucks)
        for player, skill in skills.items()
    ]


@pytest.mark.parametrize(
    ("t", "freedom", "p"),
    [(12.706, 1, 0.05), (1, 1, 0.5), (9.925, 2, 0.01), (-2.228, 10, 0.05), (3.646, 30, 0.001), (0, 7, 1)],
)
def test_p_values_agree_with_printed_tables(t, freedom, p):
    assert t_p_value(t, freedom) == pytest.approx(p, rel=0.002)


def test_holms_correction_never_lets_a_weaker_finding_overtake():
    assert holm_adjusted([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_shared_luck_cancels_so_a_gap_is_clear_though_the_intervals_overlap(match, rubric):
    board = score_within(field(match, random.Random(0), {"a": 0.7, "b": 0}, 40), rubric, SHARED)
    a, b = (player.scores["planning"] for player in board.players)
    [gap] = differences(board.players, "planning")
    assert a.low < b.high
    assert (gap.better, gap.gap.mean) == ("a", pytest.approx(a.mean - b.mean))
    assert gap.gap.low < 7 < gap.gap.high


def test_equal_players_are_seldom_parted_however_many_pairs_there_are(match, rubric):
    rng, wrong = random.Random(1), 0
    for _ in range(40):
        board = score_within(field(match, rng, dict.fromkeys("abcdef", 0), 12), rubric, SHARED)
        wrong += any(gap.better for gap in differences(board.players, "planning"))
    assert wrong <= 3


def test_tied_players_share_a_range_of_ranks(match, rubric):
    board = score_within(field(match, random.Random(2), {"a": 1.4, "b": 0, "c": 0, "d": -1.4}, 30), rubric, SHARED)
    found = {rank.player: (rank.best, rank.worst) for rank in ranks(board.players, "planning")}
    assert found == {"a": (1, 1), "b": (2, 3), "c": (2, 3), "d": (4, 4)}


def test_shared_matches_leave_out_the_easy_seeds_that_only_one_played(match, rubric):
    matches = [match(player, metrics={"gold": 12}, seed=seed) for player in "ab" for seed in (0, 1)]
    matches += [match("a", metrics={"gold": 20}, seed=2), match("a", metrics={"losses": 0}, game="war")]
    matches += [match("a", metrics={"gold": 20}, seed=0, against="weakling"), match("c", seed=9)]
    board = score_within(matches, rubric, Scope(players=["A", "b"], shared=True))
    assert [(p.player, round(p.scores["planning"].mean), p.group) for p in board.players] == [
        ("a", 20, 1),
        ("b", 20, 1),
    ]
    assert board.notes[0] == "a: left out 3 matches that not all the others have played."
    nobody = score_within(matches, rubric, SHARED)
    assert (nobody.players, "no match in common" in nobody.notes[0]) == ([], True)


def test_games_are_chosen_by_name_and_a_wrong_name_is_refused(match, rubric):
    matches = [match("a"), match("a", metrics={"losses": 0}, game="war"), match("b")]
    [only] = score_within(matches, rubric, Scope(games=["WAR"])).players
    assert [game.game for game in only.games] == ["war"]
    with pytest.raises(InputError, match="--games: unknown game 'wars'"):
        score_within(matches, rubric, Scope(games=["wars"]))


def test_repeats_measure_how_far_single_runs_differ_and_leave_out_the_seeds_luck(match, rubric):
    rng, matches = random.Random(3), []
    for seed in range(100):
        luck = rng.uniform(-3, 3)
        for repeat in ("", "-r2", "-r3"):
            matches.append(match("a", metrics={"gold": 15 + luck + rng.gauss(0, 0.5)}, seed=seed))
            matches[-1].match_id = f"cards-{seed}-0{repeat}"
    [player] = score_within(matches, rubric, Scope()).players
    assert rerun_deviation(player.sums["planning"]) == pytest.approx(5 / 100**0.5, rel=0.15)
    [once] = score_within(matches[::3], rubric, Scope()).players
    assert rerun_deviation(once.sums["planning"]) is None
