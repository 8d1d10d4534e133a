"""The form on which a seat places its own army: a field for each of its four rows."""

from collections import Counter
from random import Random

from games._common.errors import IllegalMove
from games.forms import Answer, Decision, SeveralOf
from games.stratego.board import HOME_SIZE, HOMES, NAMES, NO_RANK, RANKS, SYMBOLS, Army, moves_of, starting_board
from games.stratego.setups import Setup, miscounts
from games.stratego.view import listed


def _rows(seat: int) -> list[str]:
    return [f"row{square // 10 + 1}" for square in HOMES[seat][::10]]


def as_answer(setup: Setup, seat: int) -> Answer:
    symbols = [SYMBOLS[rank] for rank in setup]
    return {name: tuple(symbols[row * 10 : row * 10 + 10]) for row, name in enumerate(_rows(seat))}


def as_setup(answer: Answer, seat: int) -> Setup:
    return [RANKS[symbol] for name in _rows(seat) for symbol in answer[name]]


def _can_move(setup: Setup, seat: int) -> bool:
    setups: list[Setup] = [[NO_RANK] * HOME_SIZE] * 2
    setups[seat] = setup
    return bool(moves_of(starting_board(setups), seat))


def shuffled(army: Army, seat: int, rng: Random) -> Setup:
    setup = list(Counter(army).elements())
    setup += [NO_RANK] * (HOME_SIZE - len(setup))
    rng.shuffle(setup)
    while not _can_move(setup, seat):
        rng.shuffle(setup)
    return setup


def form(army: Army, seat: int) -> Decision:
    def check(answer: Answer) -> None:
        setup = as_setup(answer, seat)
        if wrong := [rank for rank in NAMES if setup.count(rank) != army.get(rank, 0)]:
            raise IllegalMove(f"You placed {miscounts(setup, army, wrong)}.")
        if not _can_move(setup, seat):
            raise IllegalMove("No piece could move. Put one that can on file a, b, e, f, i or j of your front row.")

    has_gaps = sum(army.values()) < HOME_SIZE
    symbols = [SYMBOLS[rank] for rank in army] + [SYMBOLS[NO_RANK]] * has_gaps
    names = _rows(seat)
    front, back = (names[0], names[-1]) if seat else (names[-1], names[0])
    about = {front: "your front row", back: "your back row"}
    fields = [
        SeveralOf(symbols, name=name, about=about.get(name, ""), at_least=10, at_most=10, repeats=True, ordered=True)
        for name in names
    ]
    question = f"Place exactly these pieces (rank x count): {listed(army)}. Give each row from file a to file j"
    question += ', with "." for an empty square.' if has_gaps else "."
    return Decision(
        seat, question, fields, "setup", check=check, sampler=lambda rng: as_answer(shuffled(army, seat, rng), seat)
    )
