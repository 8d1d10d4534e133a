"""A world played on in the light model. A seat makes one play at a time, by a quick rule or by the fitted value."""

from collections.abc import Container, Sequence
from random import Random

from games.monopoly_deal import cards as c
from games.monopoly_deal.estate import Asset
from games.monopoly_deal.expert.candidates import conceded, foreseen, lines, rearrangements
from games.monopoly_deal.expert.position import COUNTED, DEMANDS, UNKNOWN, Line, Position
from games.monopoly_deal.expert.progress import finish, progress_with
from games.monopoly_deal.expert.value import FittedValue, standing
from games.monopoly_deal.knowledge import known_to
from games.monopoly_deal.plays import Play
from games.monopoly_deal.state import State


class RollOut:
    """It holds every hand and the order of the pile, but no seat's choice depends on what that seat cannot see."""

    def __init__(self, state: State, value: FittedValue, rng: Random, careful: Container[int] = ()) -> None:
        """`state` is left alone, and no demand may be open in it. `rng` shuffles the discards.

        The `careful` seats weigh each play by `value`, which is stronger and slower. All seats use it to say no, to
        discard and to move wilds.
        """
        self.position = Position.of(known_to(state, None))
        self.pile, self.discards = state.pile.copy(), state.discards.copy()
        self.winner: int | None = None
        self.over = False
        self._value, self._rng, self._wild_moves = value, rng, state.settings.max_wild_moves
        self._careful = careful
        self._turns_without_cards = state.turns_without_cards

    def play(self, line: Line) -> bool:
        """Make the plays of `line`, and say whether all went as foreseen: nobody said no and nothing was drawn."""
        play = line[-1]
        for step in line:
            self.position = self.position.after(step)
        if play.kind == "draw" or play.kind in DEMANDS:
            self.discards += [play.card, *[c.DOUBLE_RENT] * play.doubles]
        if play.kind == "draw":
            self._draw()
        unopposed = [self._settle(play, target) for target in self.position.targets(play)]
        self._reached(self.position.current)
        return all(unopposed) and play.kind != "draw"

    def finish_turn(self) -> None:
        idle: set[str] = set()
        while finish(position := self.position) is None:
            options = list(lines(position, 1, idle)) if position.plays else []
            line = self._weighed(options, idle) if position.current in self._careful else by_rule(position, options)
            if not line:
                self.end_turn()
                return
            self.play(line)
        self.winner, self.over = self.position.current, True

    def end_turn(self, *, rearrange: bool = True) -> None:
        if rearrange:
            self._rearrange()
        self.position = self.position.ended()
        self._reached(self.position.current)
        self._discard()
        self._next_turn()

    def chance(self, seat: int, turns: int | None = None) -> float:
        """Of a win for `seat`, once so many `turns` are finished. With `None`, the match is played out."""
        while not self.over and turns != 0:
            self._draw()
            self.finish_turn()
            turns = None if turns is None else turns - 1
        if not self.over:
            return self._value.chances([self.position], seat)[0]
        if self.winner is not None:
            return float(self.winner == seat)
        standings = [standing(self.position, other) for other in range(len(self.position.sides))]
        return (standings[seat] == max(standings)) / standings.count(max(standings))

    def _rank(self, outcomes: Sequence[Position], seat: int) -> list[int]:
        """Their indices, the best first."""
        if len(outcomes) == 1:
            return [0]
        return sorted(range(len(outcomes)), key=self._value.chances(outcomes, seat).__getitem__, reverse=True)

    def _weighed(self, options: Sequence[Line], idle: set[str]) -> Line:
        """To save time, cards that do badly join `idle` for the rest of the turn, except rents, which may yet rise."""
        position, side = self.position, self.position.mover
        if not options:
            return ()
        if position.plays > 1 and c.PASS_GO in side.others and len(side.properties + side.others) < c.HAND_LIMIT:
            return (Play("draw", c.PASS_GO),)
        ranking = self._rank([*[foreseen(position, line) for line in options], position.ended()], position.current)
        cards = list(dict.fromkeys([options[at][-1].card for at in ranking if at < len(options)]))
        idle.update([card for card in cards[position.plays + 1 :] if position.deck.cards[card].kind != "rent"])
        return options[ranking[0]] if ranking[0] < len(options) else ()

    def _reached(self, seat: int) -> None:
        """Called whenever the position has changed for `seat`. The fitting learns from these."""

    def _settle(self, play: Play, target: int) -> bool:
        mover, refusals = self.position.current, 0
        while c.JUST_SAY_NO in self.position.sides[seat := mover if refusals % 2 else target].others:
            refused = self.position.discarding(seat, c.JUST_SAY_NO)
            if seat == target:
                outcomes = [conceded(self.position, play, target), refused]
            else:
                outcomes = [self.position, conceded(refused, play, target)]
            if not self._rank(outcomes, seat)[0]:
                break
            self.position, refusals = refused, refusals + 1
            self.discards.append(c.JUST_SAY_NO)
        if refusals % 2 == 0:
            self.position = conceded(self.position, play, target)
        self._reached(target)
        return not refusals

    def _rearrange(self) -> None:
        while True:
            outcomes = [self.position, *(foreseen(self.position, line) for line in rearrangements(self.position))]
            if not (best := self._rank([outcome.ended() for outcome in outcomes], self.position.current)[0]):
                return
            self.position = outcomes[best]

    def _discard(self) -> None:
        seat = self.position.current
        while len(hand := self.position.mover.others + self.position.mover.properties) > c.HAND_LIMIT:
            names = list(dict.fromkeys(hand))
            outcomes = [self.position.discarding(seat, name) for name in names]
            best = self._rank(outcomes, seat)[0]
            self.position = outcomes[best]
            self.discards.append(names[best])
            self._reached(seat)

    def _next_turn(self) -> None:
        deck, sides, _, _, _, seen, turns_left = self.position
        self._turns_without_cards += not (self.pile or self.discards or any(s.properties or s.others for s in sides))
        if not turns_left or self._turns_without_cards >= len(sides):
            self.over = True
            return
        seat = self.position.rivals()[0]
        side = sides[seat]
        drawn = (UNKNOWN,) * (c.DRAW if side.properties or side.others else c.FULL_DRAW)
        self.position = Position(deck, sides, seat, c.PLAYS_PER_TURN, self._wild_moves, seen, turns_left - 1)
        self.position = self.position.with_side(seat, side._replace(others=side.others + drawn))
        self._reached(seat)

    def _draw(self) -> None:
        """Turn the mover's unknown cards into the top ones of the pile."""
        side = self.position.mover
        hand = [card for card in side.properties + side.others if card != UNKNOWN]
        for _ in range(side.others.count(UNKNOWN)):
            if not self.pile:
                self.pile, self.discards = self.discards, []
                self._rng.shuffle(self.pile)
                banked = [card for other in self.position.sides for card in other.bank if card in COUNTED]
                self.position = self.position._replace(seen=tuple(banked))
            if self.pile:
                hand.append(self.pile.pop())
        self.position = self.position.with_side(self.position.current, side.holding(self.position.deck, hand))


def by_rule(position: Position, options: Sequence[Line]) -> Line:
    """The option that a fixed order of urgency puts first, or none if all are better kept for later."""
    deck, side = position.deck, position.mover
    lacking, cash = progress_with(deck, side.piles, side.properties).lacking, deck.value(side.bank)

    def gap(asset: Asset) -> int:
        return min([lacking[colour] or 9 for colour in deck.cards[asset.card].colours])

    def urgency(line: Line) -> float:
        play = line[-1] if line else Play("end")
        if play.taken:
            return 9 if gap(play.taken) == 1 else 0 if play.given else 3
        if play.kind == "charge":
            return min(play.amount + 1 - 2 * play.doubles, 7.5) if play.amount > 1 else 0
        if play.kind == "lay":
            return 5 + (side.piles[deck.places[play.colour]].missing == 1)
        if play.kind == "bank" and deck.cards[play.card].kind == "money":
            return 7 if cash < 5 else 2
        if play.kind == "bank":
            return len(side.properties + side.others) > c.HAND_LIMIT
        return {"take_set": 10, "draw": 8 if position.plays > 1 else 1, "build": 7.7, "end": 0.5}[play.kind]

    return max([*options, ()], key=urgency)
