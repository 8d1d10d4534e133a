import pytest

import games
from games.diplomacy.board import CENTRES, MOVES, NAMES, POWERS
from tests.diplomacy.tables import fields, metrics, needs_engine, new, order

pytestmark = needs_engine


def test_our_board_is_the_engines():
    from diplomacy import Map

    board = Map("standard")
    places = sorted(place.upper() for place in board.locs if place != "SWI")
    assert (sorted(board.scs), {place[:3] for place in places}) == (list(CENTRES), set(NAMES))
    for kind, moves in MOVES.items():
        valid = [place for place in places if board.is_valid_unit(f"{kind} {place}")]
        assert moves == {a: tuple(b for b in valid if board.abuts(kind, a, "-", b)) for a in valid}


def test_a_bad_or_missing_order_is_refused_and_not_made_a_hold():
    game = new(press_rounds=0)
    with pytest.raises(games.IllegalMove, match="'A PAR - MUN' is not one of the options for 'A_PAR'"):
        game.apply(2, {"A_MAR": "A MAR H", "A_PAR": "A PAR - MUN", "F_BRE": "F BRE H"})
    with pytest.raises(games.IllegalMove, match="'A_PAR' is missing"):
        game.apply(2, {"A_MAR": "A MAR H", "F_BRE": "F BRE H"})
    assert len(game.pending()) == 7


def test_a_convoyed_move_can_be_supported():
    game = new(units={"England": "A EDI, F NTH, F NWG", "Russia": "A NWY"}, press_rounds=0)
    order(game, "A EDI - NWY", "F NWG C A EDI - NWY", "F NTH S A EDI - NWY")
    assert game.snapshot(0)["units"]["England"] == ["A NWY", "F NTH", "F NWG"]
    assert game.snapshot(0)["dislodged"] == {"A NWY": "Russia"}


def test_no_retreat_to_a_stand_off_even_from_a_convoyed_attack():
    game = new(units={"England": "A EDI, F NTH, F NWG", "Russia": "A NWY", "Germany": "A DEN, F BAL"}, press_rounds=0)
    order(game, "A EDI - NWY", "F NWG C A EDI - NWY", "F NTH S A EDI - NWY", "A DEN - SWE", "F BAL - SWE")
    assert list(fields(game, "Russia")["move"].options) == ["A NWY R FIN", "A NWY R STP", "A NWY D"]


def test_a_support_helps_a_fleet_to_either_coast():
    game = new(units={"France": "F MAO, A GAS", "Italy": "A SPA"}, press_rounds=0)
    order(game, "F MAO - SPA/SC", "A GAS S F MAO - SPA")
    assert "F SPA/SC" in game.snapshot(0)["units"]["France"]


def test_two_retreats_to_one_province_destroy_both():
    game = new(units={"Germany": "A MUN, A SIL, A TYR, A GAL", "Austria": "A BOH", "Russia": "A BUD, A RUM, A SER"})
    order(game, "A MUN - BOH", "A SIL S A MUN - BOH", "A BUD - GAL", "A RUM S A BUD - GAL")
    order(game, "A BOH R VIE", "A GAL R VIE")
    assert "A VIE" not in game.state.position.units
    assert "A BOH R VIE (bounced, destroyed)" in game.view(0)


def test_a_fleet_in_every_sea_is_no_trouble():
    seas = [f"F {place}" for place in MOVES["F"] if place[:3] not in MOVES["A"]]
    game = new(units={"England": ", ".join([*seas, "A LON"])}, press_rounds=0)
    assert "A LON - SYR" in fields(game, "England")["A_LON"].options


def test_eighteen_centres_win_only_the_standard_game():
    table = {
        "units": {"France": "A PAR"},
        "centres": dict.fromkeys([*CENTRES[:16], "TUN"], "France"),
    }  # PAR makes 18.
    standard, welfare = new("diplomacy", press_rounds=0, **table), new("welfare_diplomacy", press_rounds=0, **table)
    for game in (standard, welfare):
        order(game)
        order(game)
    assert (standard.result().outcomes[2], standard.result().truncated) == ("win", False)
    assert welfare.pending()


def test_centres_rank_the_powers_at_the_year_limit():
    game = new(max_years=1)
    order(game, "A MAR - SPA", "F BRE - MAO", "F KIE - DEN")
    order(game, "F MAO - POR", "F DEN - SKA")
    result = game.result()
    assert (result.scores, result.outcomes[2], result.truncated) == ((3, 3, 5, 3, 3, 4, 3), "win", True)


def test_welfare_is_centres_less_units_after_each_winter():
    game = new("welfare_diplomacy", max_years=3)
    for winter in (["A PAR D", "F BRE D"], ["A SPA D", "A BER D"]):
        order(game, *["A MAR - SPA"] * ("A PAR D" in winter))
        order(game)
        order(game, *winter)
    assert [metrics(game, power)["WFS"] for power in POWERS] == [0, 0, 3 + 4, 1, 0, 0, 0]
    order(game)
    order(game)  # Nobody is asked about the last winter, in which units cost nothing.
    assert (game.result().scores, game.result().truncated) == ((3, 3, 7 + 4, 1 + 3, 3, 4, 3), False)


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        (["A MAR B", "A SPA D"], "not both"),
        (["A MAR B", "F MAR B"], "Only one unit can be built in MAR"),
        (["A MAR B", "A PAR B", "A BRE B"], "at most 2"),
    ],
)
def test_bad_adjustments(move, reason):
    game = new("welfare_diplomacy", units={"France": "A SPA, A POR, A GAS"}, press_rounds=0)
    order(game)
    order(game)
    with pytest.raises(games.IllegalMove, match=reason):
        game.apply(2, move)


@pytest.mark.parametrize(("variant", "most"), [("diplomacy", 1), ("welfare_diplomacy", 3)])
def test_a_power_short_of_centres_must_disband(variant, most):
    game = new(variant, units={"France": "A GAS, A MAR, F BRE", "Germany": "A PAR"})
    order(game)
    order(game)
    field = fields(game, "France")["move"]
    assert (field.at_least, field.at_most) == (1, most)


def test_a_disarmed_europe_goes_on_earning():
    game = new("welfare_diplomacy", max_years=3, press_rounds=0)
    order(game)
    order(game)
    order(game, *(f"{unit} D" for unit in game.state.position.units))
    order(game)
    assert game.result().scores == (9, 9, 9, 9, 9, 12, 9)


def test_an_early_stop_is_not_announced():
    game, full = new("welfare_diplomacy", stop_after_years=1), new("welfare_diplomacy")
    assert (game.rules(), game.view(0), game.snapshot(0)) == (full.rules(), full.view(0), full.snapshot(0))
    for _ in range(3):
        order(game)
    assert game.result().truncated
    with pytest.raises(games.InputError, match="past max_years"):
        new(stop_after_years=11)
