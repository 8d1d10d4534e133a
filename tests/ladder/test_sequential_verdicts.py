import pytest

from agent_eval.ratings.sequential import judge, seeds_needed
from benchmarks.scoring.ladder_error_rate import fixed_design, measure, seed_chances


@pytest.mark.parametrize(("wins", "shared"), [(0.4, 0.0), (0.6, 1.0)], ids=["independent", "the seed decides"])
def test_verdicts_are_right_in_far_fewer_matches_than_a_fixed_design(wins, shared):
    found = measure(wins, shared, trials=2000)
    assert found.right >= 0.93
    assert found.matches <= 0.65 * found.fixed_matches


def test_the_fixed_design_is_the_textbook_one():
    """A majority of 67 matches is right 95% of the time, and of 68 with a toss for a tie exactly as often."""
    assert fixed_design(seed_chances(0.6, 0), 0.95) == fixed_design(seed_chances(0.4, 0), 0.95) == 68


def test_a_short_run_is_no_proof_and_later_seeds_change_no_verdict():
    assert judge([1] * 4) == ("undecided", 4)
    assert judge([1] * 5 + [0] * 50) == ("passed", 5)
    assert judge([0] * 5) == ("failed", 5)
    assert judge([0.5] * 100) == ("undecided", 100)
    assert (seeds_needed([]), seeds_needed([1] * 4)) == (5, 1)
