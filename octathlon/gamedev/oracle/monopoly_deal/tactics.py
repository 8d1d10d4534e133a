"""Turns in which the mover is sure to win, however the others pay and whatever they hold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from games.monopoly_deal.cards import JUST_SAY_NO
from games.monopoly_deal.expert.position import DEMANDS, Line, Position
from games.monopoly_deal.expert.wins import WinSearch
from games.monopoly_deal.plays import Play, legal_plays
from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.monopoly_deal.positions import Tables
from octathlon.gamedev.oracle.monopoly_deal.referee import DealReferee
from octathlon.gamedev.oracle.tactics import Prover, Unproved

_MOST_WILD_MOVES = 2
_MOST_POSITIONS = 1500


class _BoundedSearch(WinSearch):
    def line(self, position: Position) -> Line | None:
        if len(self._solved) > _MOST_POSITIONS:
            raise Unproved
        return super().line(position)


class WinProver(Prover):
    def __init__(self) -> None:
        self.search = _BoundedSearch()

    def best(self, referee: DealReferee) -> Sequence[str] | None:
        state = referee.state
        if state.phase == "just_say_no":
            return None
        known = _known(referee)
        plays = legal_plays(known.current, state.hands[known.current], state.estates, known.plays, known.moves)
        return [move for move, play in plays.items() if self._keeps_win(known, play)]

    def _keeps_win(self, known: Position, play: Play) -> bool:
        if play.kind in DEMANDS:
            return self.search.prevails(known.after(play), play, known.targets(play))
        return play.kind != "end" and self.search.line(known.after(play)) is not None


def _known(referee: DealReferee) -> Position:
    return Position.of(referee.game.snapshot(referee.state.current))


@dataclass(frozen=True)
class WinningTurn:
    """Draws a turn that needs all three plays, and leaves it no spare wild move, so that no idle move keeps the win."""

    tables: Tables
    cards: Sequence[str]
    """The mover's hand gets three of these."""
    needed: Callable[[str], bool]
    """Without these cards, there must be no sure win."""
    refusals: bool = False
    """Whether one Just Say No is unseen. The rest are in the mover's hand or among the discards."""

    def __call__(self, rng: Random) -> tuple[Record, Prover] | None:
        position = replace(self.tables, hand=[*self.tables.hand, *rng.sample(self.cards, 3)])(rng)
        own = position["players"][position["turn"]["seat"]]
        for pile in (position["deck"], *(player["hand"] for player in position["players"] if player is not own)):
            pile[:] = [card for card in pile if card != JUST_SAY_NO]
        seen = [*own["hand"], *(card for player in position["players"] for card in player["bank"])].count(JUST_SAY_NO)
        if seen + self.refusals > 3:
            return None
        position["discards"] += [JUST_SAY_NO] * (3 - seen - self.refusals)
        if self.refusals:
            rng.choice([player for player in position["players"] if player is not own])["hand"].append(JUST_SAY_NO)
        known, prover = _known(DealReferee(position)), WinProver()
        wins = prover.search.line
        rest = known.mover._replace(others=tuple(card for card in known.mover.others if not self.needed(card)))
        if wins(known._replace(plays=2)) or wins(known.with_side(known.current, rest)) or not wins(known):
            return None
        position["turn"]["wildMoves"] = next(n for n in range(known.moves + 1) if wins(known._replace(moves=n)))
        return position, prover


_THEFTS = ("Sly", "Forced", "Deal")
_CHARGES = ("Debt", "It's", "Rent")
_TABLES = Tables(
    own=["full", "short", "short", "few"],
    rival=["short", "few", "full"],
    players=[2, 3],
    more_cards=[0],
    bank=[0, 1, 2],
    discards=[0],
    plays=[3],
    wild_moves=[_MOST_WILD_MOVES],
    built=0.2,
)
_MIXED = (*_THEFTS, *_CHARGES, "Rent any", "Double", "Wild")
TACTICS = {
    "p1-winning-deals": WinningTurn(
        replace(_TABLES, hand=["Forced"], own=["full", "short", "one", "one"]),
        _MIXED,
        lambda card: card.startswith("Forced"),
    ),
    "p1-winning-debts": WinningTurn(
        replace(_TABLES, hand=["Rent any"], rival=["short", "few"]),
        (*_CHARGES, "Sly", "Double", "House", "Wild"),
        lambda card: card.startswith(_CHARGES),
    ),
    "p1-winning-despite-no": WinningTurn(
        replace(_TABLES, hand=["Sly"], rival_hand=["$"]),
        (*_MIXED, "Just"),
        lambda card: card.startswith((*_THEFTS, *_CHARGES)),
        refusals=True,
    ),
}
