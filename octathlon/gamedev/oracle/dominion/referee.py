"""The Dominion engine in the task's terms."""

from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from random import Random

from games._common.errors import IllegalMove
from games.dominion import turns
from games.dominion.cards import CARDS, COST, KINGDOM_CARDS, TREASURES, card_in, dearest_first, points
from games.dominion.game import Dominion
from games.dominion.options import field_of
from games.dominion.settings import KINGDOM_SIZE, DominionSettings
from games.dominion.state import State
from games.dominion.zones import Zones
from games.forms import MOVE, Decision, SeveralOf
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

_SETTINGS = {players: DominionSettings(players=players, kingdom="first_game", max_turns=1000) for players in (2, 3, 4)}
_COUNTS = ("actions", "buys", "coins", "merchants")
_DECLINING = ("End actions", "End turn", "Gain nothing", "Trash nothing", "Play nothing", "Reveal hand", "Reveal Moat")
_REVEALING = ("Bandit", "Bureaucrat", "Vassal")


class _StatedZones(Zones):
    """A player's cards under the task's shuffle, for which all players share one seed."""

    def _shuffle(self) -> None:
        self.rng.shuffle(self.discard)
        self.deck, self.discard = self.discard + self.deck, []


def new_state(kingdom: Sequence[str], seats: int, seed: int) -> State:
    shuffler = Shuffler(seed)
    state = State(kingdom, [shuffler] * seats, _SETTINGS[seats].max_turns)
    state.players = [_StatedZones(seat, shuffler, state.log) for seat in range(seats)]
    return state


def position_in(state: State, seat: int | None = None) -> Record:
    shuffler = state.players[0].rng
    assert isinstance(shuffler, Shuffler)
    turn = {"seat": state.current, "phase": state.phase} | {name: getattr(state, name) for name in _COUNTS}
    players = [
        {
            "hand": masked(player.hand, seen=seat in (None, player.seat)),
            "deck": masked(player.deck[::-1], seen=seat is None),
            "discard": masked(player.discard, seen=seat in (None, player.seat)),
            "inPlay": player.in_play.copy(),
            "aside": player.aside.copy(),
            "looking": masked(player.looking, seen=seat in (None, player.seat)),
            "turns": tally.turns,
            "points": points(player.owned),
        }
        for player, tally in zip(state.players, state.tallies, strict=True)
    ]
    return {
        "seed": shuffler.state if seat is None else None,
        "supply": state.supply.copy(),
        "trash": state.trash.copy(),
        "turn": None if state.phase == "over" else turn,
        "players": players,
    }


class DominionReferee(Referee):
    setups = (2, 3, 4)
    private_kinds = ("artisan", "cellar", "discard", "harbinger", "library", "sentry")

    def __init__(self, position: Record) -> None:
        self.seats = len(position["players"])
        self.game = Dominion(0, _SETTINGS[self.seats])
        self.state = self.game.state = state = new_state((), self.seats, position["seed"])
        state.supply, state.trash = position["supply"].copy(), position["trash"].copy()
        state.stocked = tuple(dearest_first(card for card, left in state.supply.items() if left))
        state.empty_piles = len(state.supply) - len(state.stocked)
        state.current, state.phase = position["turn"]["seat"], position["turn"]["phase"]
        state.actions, state.buys, state.coins, state.merchants = (position["turn"][name] for name in _COUNTS)
        for player, tally, given in zip(state.players, state.tallies, position["players"], strict=True):
            player.hand, player.discard, player.in_play = (given[key].copy() for key in ("hand", "discard", "inPlay"))
            player.deck, tally.turns = given["deck"][::-1], given["turns"]
            player.owned = dict(Counter(player.hand + player.deck + player.discard + player.in_play))

    @classmethod
    def deal(cls, setup: str | int, rng: Random) -> tuple[Record, Record]:
        seed, kingdom = rng.randrange(SEEDS), rng.sample(KINGDOM_CARDS, KINGDOM_SIZE)
        if setup != 4 and "Gardens" not in kingdom:  # Its pile has a size of its own.
            kingdom[0] = "Gardens"
        state = new_state(kingdom, int(setup), seed)
        turns.start_game(state)
        return {"seed": seed, "players": setup, "kingdom": ",".join(kingdom)}, position_in(state)

    @property
    def _form(self) -> Decision:
        return self.game.pending()[0]

    @property
    def options(self) -> Sequence[str]:
        return field_of(self._form).options

    @property
    def _takes_list(self) -> bool:
        return bool(self.game.pending()) and isinstance(field_of(self._form), SeveralOf)

    def snapshot(self, seat: int | None = None) -> Record:
        over = self.state.phase == "over"
        return position_in(self.state, seat) | {
            "decision": None if over else decision_for(seat, self._form.seat, self._form.kind, self.options),
            "winners": first_places(self.game) if over else None,
        }

    def allows(self, move: PageMove) -> bool:
        if self.state.phase == "over" or isinstance(move, list) != self._takes_list:
            return False
        try:
            self._form.checked(move)
        except IllegalMove:
            return False
        return True

    def play(self, move: PageMove) -> None:
        self.game.apply(self._form.seat, move)

    def sample(self, rng: Random) -> PageMove:
        if self._takes_list:
            return list(self._form.sample(rng)[MOVE])
        cards = [option for option in self.options if card_in(option)]
        if cards and self._form.kind == "buy" and rng.random() < 0.9:
            some = rng.choices(cards, k=6)
            return min(some, key=lambda option: self.state.supply[card_in(option)] - COST[card_in(option)] // 2)
        return rng.choice(cards if cards and self._form.kind == "action" and rng.random() < 0.9 else self.options)

    def near_misses(self, rng: Random) -> list[PageMove]:
        if self.state.phase == "over":
            return [*_DECLINING, "Buy Copper"]
        verb = {"action": "Play", "buy": "Buy"}.get(self._form.kind, self.options[0].split()[0])
        if self._takes_list:
            options, legal = list(self.options), list(self.sample(rng))
            absent = f"{verb} {rng.choice(list(CARDS))}"
            return [legal[1:], options[:5], options, [], [options[0]] * 2, [*legal[1:], absent], *_DECLINING[:2]]
        player, supply = self.state.players[self._form.seat], self.state.supply
        piles = sorted(supply, key=lambda card: COST[card] * bool(supply[card]))
        cards = piles if verb in ("Buy", "Gain") else [*player.hand, *player.deck[-1:], *player.discard[:2]]
        near = [f"{verb} {card}" for card in dict.fromkeys(cards) if f"{verb} {card}" not in self.options]
        skips = [f"Skip {card}" for card in player.looking]
        return [*near[:5], *skips, *_DECLINING, f"{verb} {rng.choice(list(CARDS))}"]

    @staticmethod
    def gesture(step: Transition) -> str:
        if isinstance(step.move, list):
            copies = len(set(step.move)) < len(step.move)
            return f"{step.kind}: {'two copies' if copies else 'some cards' if step.move else 'no card'}"
        if step.kind == "sentry" or card_in(step.move):
            return f"{step.kind}: {'a plan' if step.kind == 'sentry' else step.move.split()[0] + ' a card'}"
        return f"{step.kind}: {step.move}"

    @staticmethod
    def twin(position: Record, seat: int, steps: Sequence[Transition], rng: Random) -> Record:
        """What a player owns is public. The mover's Treasures stay put, since they go into play in plain sight."""
        twin: Record = deepcopy(position) | {"seed": rng.randrange(SEEDS)}
        played = {card_in(str(step.move)) for step in steps if step.kind == "action"}
        for owner, player in enumerate(twin["players"]):
            piles = [player[key] for key in (["deck"] if owner == seat else ["deck", "hand", "discard"])]
            fixed = TREASURES | played if owner == position["turn"]["seat"] else set()
            permute(piles, lambda card: card not in fixed, rng)  # noqa: B023
        return twin

    @staticmethod
    def shows_more(step: Transition, seat: int) -> bool:
        """Cards that are revealed on their way, or the order in which the seat draws or any player lays Treasures."""
        before, after = step.before["players"], step.after["players"]
        moved_on = step.after["turn"] and step.after["turn"]["seat"] != step.before["turn"]["seat"]
        draws = before[seat]["deck"] != after[seat]["deck"]
        chooses = step.kind in DominionReferee.private_kinds and step.says("|".join(TREASURES))
        return bool(
            step.says("|".join(_REVEALING)) or moved_on or draws or chooses or step.before["seed"] != step.after["seed"]
        )
