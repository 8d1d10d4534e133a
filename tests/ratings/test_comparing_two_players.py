import pytest

from agent_eval.ratings.comparison import compare
from agent_eval.ratings.pools import pool_summaries
from games import InputError


def compared(summaries, first="a", second="b"):
    (comparison,) = compare(pool_summaries(summaries)[0], first, second)
    return comparison


@pytest.mark.parametrize(("wins", "better"), [(1, None), (5, None), (6, "a"), (50, "a")])
def test_an_unbroken_run_convinces_when_a_sign_test_would(series, wins, better):
    comparison = compared(series("a", "b", wins, 0))
    assert comparison.better == better
    assert comparison.lead.low < comparison.lead.mean == 1


def test_a_small_but_steady_lead_is_found(series):
    assert compared([m for seed in range(8) for m in series("a", "b", 3, 2, seed=seed)]).better == "a"


def test_nothing_but_draws_still_leaves_doubt(series):
    lead = compared(series("a", "b", 0, 0, 10)).lead
    assert lead.low < -0.1 < 0.1 < lead.high


def test_swapping_the_players_mirrors_the_answer(series):
    played = series("a", "b", 30, 10, 2)
    forward, back = compared(played), compared(played, "b", "a")
    assert (back.lead.mean, back.lead.low) == pytest.approx((-20 / 42, -forward.lead.high))
    assert (back.better, back.ahead, back.behind) == ("a", 10, 30)


def test_a_seed_counts_once(series):
    comparison = compared(series("a", "b", 40, 0, seed=1))
    assert (comparison.seeds, comparison.better) == (1, None)


def test_players_who_never_meet_are_paired_by_opponent_seat_and_seed(match):
    played = [match(["a", "bot"], (100 * seed + 5 + seed % 2, 100 * seed + 3), seed=seed) for seed in range(8)]
    played += [match(["b", "bot"], (100 * seed, 100 * seed + 3), seed=seed) for seed in range(9)]
    played += [match(["bot", "b"], (0, 900), seed=0), match(["b", "random"], (900, 0), seed=0)]
    comparison = compared(played)
    assert (comparison.seeds, comparison.lead.mean, comparison.score.mean, comparison.better) == (8, 1, 5.5, "a")
    assert 5 < comparison.score.low < comparison.score.high < 6


def test_one_seat_games_compare_scores(match):
    played = [match(player, [seed + bonus], seed=seed) for seed in range(8) for player, bonus in [("a", 0), ("b", 1)]]
    assert compared(played).better == "b"


def test_no_shared_seed_is_explained(series):
    with pytest.raises(InputError, match="never met"):
        compared(series("a", "bot", 2, 1) + series("b", "bot", 2, 1))


def test_the_command_answers_for_each_game_and_overall(octathlon, save, series):
    folder = save(series("ann", "bo", 20, 2) + series("ann", "bo", 2, 2, game="war", simulated=True))
    status, output, _ = octathlon("compare", folder, "ann", "bo")
    assert status == 0
    assert "cards: ann is better, over 22 shared seeds." in output
    assert "war (simulator): no clear difference" in output
    assert "Overall (2 games, with a simulator for war): ann is better" in output
    assert "Did you mean 'ann'" in octathlon("compare", folder, "anne", "bo")[2]


def test_the_overall_title_counts_only_the_games_that_the_two_share(octathlon, save, series):
    shared = series("ann", "bo", 5, 2) + series("ann", "bo", 2, 2, game="war")
    output = octathlon("compare", save(shared + series("ann", "cy", 2, 2, game="go", simulated=True)), "ann", "bo")[1]
    assert "Overall (2 games): " in output
