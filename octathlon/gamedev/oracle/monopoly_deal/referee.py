"""The Monopoly Deal engine in the task's terms. The task lists every card that could pay, even if one way is plain."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from random import Random

from games._common.errors import IllegalMove
from games.forms import MOVE, Decision, OneOf, SeveralOf
from games.monopoly_deal import turns
from games.monopoly_deal.choices import ACCEPT, DISCARD, SAY_NO
from games.monopoly_deal.estate import Estate, PropertySet
from games.monopoly_deal.game import MonopolyDeal
from games.monopoly_deal.payments import pay_label, payable
from games.monopoly_deal.plays import END_TURN, legal_plays
from games.monopoly_deal.settings import MonopolyDealSettings
from games.monopoly_deal.state import State
from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.referee import (
    SEEDS,
    PageMove,
    Referee,
    Shuffler,
    Transition,
    decision_for,
    first_places,
    masked,
    permute,
)

_SETTINGS = {players: MonopolyDealSettings(players=players, max_turns=1000) for players in range(2, 6)}
CATALOGUE = _SETTINGS[2].catalogue
_WEIGHTS = {"Lay": 6, "Play": 6, "Build": 12, "Bank": 2, "Move": 1, "End": 1}


def table_of(estate: Estate) -> Record:
    sets = {
        colour: [{"cards": [*s.cards], "buildings": [*s.buildings], "full": s.full, "rent": s.rent} for s in groups]
        for colour, groups in estate.colours.items()
    }
    return {"bank": estate.bank.copy(), "sets": sets}


def estate_of(player: Record) -> Estate:
    sets = (
        PropertySet(colour, tuple(group["cards"]), tuple(group["buildings"]), group["full"], group["rent"])
        for colour, groups in player["sets"].items()
        for group in groups
    )
    return Estate(CATALOGUE, player["bank"], sets)


class DealReferee(Referee):
    setups = (2, 3, 4, 5)

    def __init__(self, position: Record) -> None:
        self.seats = len(position["players"])
        self.game = MonopolyDeal(0, _SETTINGS[self.seats])
        self.state = state = self.game.state
        state.shuffler = self.shuffler = Shuffler(position["seed"])
        state.pile, state.discards = position["deck"][::-1], position["discards"].copy()
        state.turns_without_cards = position["idleTurns"]
        state.current, state.plays_left, state.moves_left = (
            position["turn"][key] for key in ("seat", "plays", "wildMoves")
        )
        state.hands = [player["hand"].copy() for player in position["players"]]
        state.estates = [estate_of(player) for player in position["players"]]

    @classmethod
    def deal(cls, setup: str | int, rng: Random) -> tuple[Record, Record]:
        seed = rng.randrange(SEEDS)
        state = State(_SETTINGS[int(setup)], shuffler := Shuffler(seed))
        turns.start_game(state)
        return {"seed": seed, "players": setup}, _position(state, shuffler, None)

    @property
    def _form(self) -> Decision:
        return self.game.pending()[0]

    @property
    def _owed(self) -> tuple[list[str], dict[str, int], int]:
        """The debtor's options, what each is worth, and the least that a payment must come to."""
        assert self.state.demand
        estate = self.state.estates[self.state.decider]
        values = {label: CATALOGUE.cards[asset.card].value for label, asset in payable(estate)}
        return [label for label, _ in payable(estate)], values, min(self.state.demand.play.amount, estate.value())

    @property
    def options(self) -> Sequence[str]:
        if self.state.phase == "pay":
            return self._owed[0]
        field = self._form.fields[0]
        assert isinstance(field, OneOf | SeveralOf)
        return field.options

    def snapshot(self, seat: int | None = None) -> Record:
        state, demand = self.state, self.state.demand
        over = state.phase == "over"
        return _position(state, self.shuffler, seat) | {
            "demand": demand
            and {
                "move": f"Play {demand.label}",
                "amount": demand.play.amount,
                "targets": demand.targets.copy(),
                "refusals": demand.refusals,
            },
            "decision": None if over else decision_for(seat, self._form.seat, self._form.kind, self.options),
            "winners": first_places(self.game) if over else None,
        }

    def allows(self, move: PageMove) -> bool:
        if self.state.phase == "over" or isinstance(move, list) != (self.state.phase in ("pay", "discard")):
            return False
        if self.state.phase == "pay":
            options, values, due = self._owed
            return Counter(move) <= Counter(options) and sum(values[label] for label in move) >= due
        try:
            self._form.checked(move)
        except IllegalMove:
            return False
        return True

    def play(self, move: PageMove) -> None:
        if self.state.demand and self.state.phase == "pay":
            turns.pay(self.state, self.state.demand, move)
            self.game._waiting = None
        else:
            self.game.apply(self._form.seat, move)

    def sample(self, rng: Random) -> PageMove:
        options = rng.sample(self.options, len(self.options))
        if self.state.phase == "pay":
            enough = next(count for count in range(len(options) + 1) if self.allows(options[:count]))
            return options[: enough + (rng.random() < 0.2)]
        if self.state.phase == "discard":
            return list(self._form.sample(rng)[MOVE])
        if self.state.phase == "just_say_no":
            return SAY_NO if SAY_NO in options and rng.random() < 0.7 else ACCEPT
        verbs = sorted({option.split()[0] for option in options})
        [verb] = rng.choices(verbs, [_WEIGHTS[verb] for verb in verbs])
        return next(option for option in options if option.startswith(verb))

    def near_misses(self, rng: Random) -> list[PageMove]:
        state = self.state
        hand = state.hands[state.current]
        loose = [Estate(CATALOGUE, (), (s._replace(full=False) for s in estate.sets())) for estate in state.estates]
        plays = [*legal_plays(state.current, hand, loose, 3, 1)]
        others = [*legal_plays(state.current, rng.sample(list(CATALOGUE.cards), 4), state.estates, 3, 0)]
        others += [f"{verb} {card}" for card in hand for verb in ("Play", "Bank")]
        moves: list[PageMove] = []
        if state.phase in ("pay", "discard"):
            legal = list(self.sample(rng))
            assets = state.estates[state.decider].assets()
            unlisted = [*map(pay_label, assets), *(f"Pay {card}" for card in state.hands[state.decider])]
            moves += [legal[1:], [], [*legal, legal[0]], [*self.options], [*legal[1:], f"{DISCARD}$10M"]]
            moves += [[*legal, label] for label in unlisted if label not in self.options][:3]
        return [*moves, SAY_NO, ACCEPT, END_TURN, *rng.sample(plays, len(plays)), *rng.sample(others, len(others))]

    @staticmethod
    def gesture(step: Transition) -> str:
        if isinstance(step.move, list):
            copies = len(set(step.move)) < len(step.move)
            return step.kind.title() + (" two copies" if copies else " from a set" if step.says(r"\[") else "")
        verb, _, rest = step.move.partition(" ")
        if verb == "Play" and rest.startswith("Rent"):
            return "Play a rent card" + ", doubled" * step.says("doubled")
        return step.move.partition(" on ")[0] if verb in ("Play", "End") else verb

    @staticmethod
    def twin(position: Record, seat: int, steps: Sequence[Transition], rng: Random) -> Record:
        twin: Record = deepcopy(position) | {"seed": rng.randrange(SEEDS)}
        hands = [player["hand"] for other, player in enumerate(twin["players"]) if other != seat]
        named = str([step.move for step in steps])
        permute([twin["deck"], *hands], lambda card: card not in named, rng)
        return twin

    @staticmethod
    def shows_more(step: Transition, seat: int) -> bool:
        """The order in which it draws."""
        return bool(Counter(step.after["players"][seat]["hand"]) - Counter(step.before["players"][seat]["hand"]))


def _position(state: State, shuffler: Shuffler, seat: int | None) -> Record:
    turn = {"seat": state.current, "plays": state.plays_left, "wildMoves": state.moves_left}
    return {
        "seed": shuffler.state if seat is None else None,
        "deck": masked(state.pile[::-1], seen=seat is None),
        "discards": state.discards.copy(),
        "idleTurns": state.turns_without_cards,
        "turn": None if state.phase == "over" else turn,
        "players": [
            {"hand": masked(state.hands[owner], seen=seat in (None, owner)), **table_of(state.estates[owner])}
            for owner in state.seats
        ],
    }
