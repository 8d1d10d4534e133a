import io

import pytest

from games import Decision, IllegalMove, OneOf, SeveralOf, Text
from octathlon.cli.human import TerminalHuman
from octathlon.match.messages import Halted

BUY = Decision(0, "Buy\x1b[2J?", [OneOf(["Buy Copper", "Buy Smithy"])])


@pytest.fixture
def typed(monkeypatch, capsys, seat):
    human = TerminalHuman()

    def run(lines, decision=BUY):
        monkeypatch.setattr("sys.stdin", io.StringIO(lines))
        return human.decide(seat, decision), capsys.readouterr().out

    return run


def test_help_and_typos_cost_nothing(typed, seat):
    answer, shown = typed("!2\n!rules\n!help\n!9\n\n9\nsmthy\nbuy\nsmithy\n")
    assert answer == {"move": "Buy Smithy"}
    assert seat.explain("Buy Smithy") and seat.explain("Buy Smithy") in shown
    assert seat.rules() in shown and "\x1b" not in shown


def test_a_form_is_asked_field_by_field_until_its_check_passes(typed):
    def enough(answer):
        if len(answer["pay"]) < 2:
            raise IllegalMove("Too little.")

    fields = [SeveralOf(["$1", "$2"], name="pay", at_most=2), Text(max_length=9, name="say", default="")]
    answer, shown = typed("1\nhi\n1 2\n\n", Decision(0, "Pay.", fields, check=enough))
    assert answer == {"pay": ("$1", "$2"), "say": ""} and "Too little." in shown


def test_each_log_line_is_shown_once(typed, game, seat):
    for _ in range(6):
        game.apply(game.pending()[0].seat, game.pending()[0].sample(seat.rng))
    log = "\n".join(seat.log(99))
    assert log in typed("1\n")[1] and log not in typed("1\n")[1]


def test_the_end_of_input_is_not_a_move(typed):
    with pytest.raises(Halted):
        typed("9\n")


def two_at_stratego(octathlon, monkeypatch, lines):
    monkeypatch.setattr("sys.stdin", lines)
    return octathlon("play stratego --players human human --set max_plies=2")


def test_two_people_at_one_terminal_never_share_a_screen(octathlon, monkeypatch):
    monkeypatch.setattr(keys := io.StringIO("1\n\n1\n"), "isatty", lambda: True)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    first, second = two_at_stratego(octathlon, monkeypatch, keys).out.split("\x1b[2J\x1b[3J")
    hand_over, _, after = second.partition("presses Enter.")
    assert hand_over == "Seat 0 has decided. Hand over to the player in seat 1, who "
    assert first.count("You are playing") == after.count("You are playing") == 1


def test_piped_answers_for_two_seats_lose_no_line_and_get_a_warning(octathlon, monkeypatch):
    assert "each can read the others' secrets" in two_at_stratego(octathlon, monkeypatch, io.StringIO("1\n1\n")).err
