"""The rules of the Dominion task, each with positions that put it to work."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from games.dominion.cards import ACTIONS, BASIC_CARDS, CARDS, KINGDOM_CARDS
from games.dominion.settings import KINGDOM_SIZE
from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.cases import Oracle
from octathlon.gamedev.oracle.dominion.positions import MIXED, DominionTables, owned_by
from octathlon.gamedev.oracle.dominion.referee import DominionReferee
from octathlon.gamedev.oracle.dominion.tactics import TACTICS
from octathlon.gamedev.oracle.referee import SpecRule, Transition, favouring

_QUIET = ("Estate", "Duchy", "Curse", "Village", "Smithy", "Market", "Moat", "Gardens", "Festival", "Copper", "Silver")


def _card(name: str, cards: str, shows: Callable[[Transition], object] | None = None, **tables: Any) -> SpecRule:
    """The mover holds `cards`, and tends to play them in that order. By default, playing the first shows the rule."""
    hand = cards.split(", ")
    policy = favouring(*(f"^Play {card}$" for card in hand if card in ACTIONS))
    return SpecRule(
        name, DominionTables(hand, **tables), shows or (lambda step: step.move == f"Play {hand[0]}"), policy
    )


def _buying(name: str, move: str, shows: Callable[[Transition], object] = bool, **tables: Any) -> SpecRule:
    position = replace(DominionTables(coins=range(9)), **tables)
    return SpecRule(name, position, lambda step: step.says(move) and shows(step), favouring(move), moves=2)


def _asked(kind: str, move: str = "") -> Callable[[Transition], bool]:
    return lambda step: step.kind == kind and step.says(move)


def _copies(kind: str) -> Callable[[Transition], bool]:
    return lambda step: step.kind == kind and len(set(step.move)) < len(step.move)


def _again(kind: str) -> Callable[[Transition], bool]:
    """The second such decision in a row."""
    return lambda step: step.kind == kind == step.next_kind


def _shuffles(step: Transition) -> bool:
    return bool(step.after["seed"] != step.before["seed"])


def _ends(step: Transition) -> bool:
    return bool(step.after["winners"])


def _goes_on(step: Transition) -> bool:
    return bool(step.after["turn"] and step.after["turn"]["seat"] != step.seat)


def _level(step: Transition) -> int:
    """How many players end with the most VP."""
    scores = [player["points"] for player in step.after["players"]]
    return scores.count(max(scores)) * _ends(step)


def _card_texts(rng: Random) -> list[Record]:
    """Supplies that hold every card between them. No pile's size can pass for a cost."""
    cards, cases = rng.sample(KINGDOM_CARDS, len(KINGDOM_CARDS)), []
    for number, start in enumerate((0, KINGDOM_SIZE, len(cards) - KINGDOM_SIZE), 1):
        supply = dict.fromkeys((*BASIC_CARDS, *cards[start : start + KINGDOM_SIZE]), 11)
        position = DominionTables(coins=[11], players=[2])(rng) | {"supply": supply}
        costs = {card: CARDS[card].cost for card in supply}
        cases.append({"rule": f"Supply {number}", "position": position, "costs": costs})
    return cases


_BONUSES = ("Festival", "Laboratory", "Market", "Moat", "Smithy", "Village", "Council Room")
_NO_MOAT = tuple(card for card in MIXED if card != "Moat")
_MOATS = ("Moat", "Copper", "Estate", "Silver")
_NO_VP: Record = {"pool": ["Copper"], "rival_pool": ["Copper"], "left": {"Province": 0}}
_NOTHING: Record = {"deck": [0], "discard": [0]}
# fmt: off
_TOPICS = {
    "p1-turns": [
        _card("Ending the action phase lays the Treasures", "Gold, Silver", _asked("action", "End"),
              pool=["Witch", "Copper"], deck=[9]),
        _card("It ends by itself with no action left", "Smithy, Village", actions=[1]),
        _card("It ends by itself when every Action is in play", "Village", pool=BASIC_CARDS),
        _card("An Action in the deck keeps it open", "Festival", pool=["Smithy"], more_cards=[0], deck=[2]),
        _buying("A player who owns no Action starts by buying", "End", rival_pool=BASIC_CARDS),
        _buying("A card costs coins and a buy", "Buy", lambda s: not _goes_on(s)),
        _buying("The last buy ends the turn", "Buy", _goes_on),
        _buying("An empty pile cannot be bought from", "Buy", coins=[8], empty=[1], left={"Silver": 0}),
        _buying("Clean-up shuffles only when the deck runs out", "End", deck=[2, 4, 5, 5]),
        _buying("Fewer than five cards", "End", more_cards=[1, 2], **_NOTHING),
    ],
    "p1-endings": [
        _buying("The last Province", "Buy Province", _ends, coins=[8], left={"Province": 1}),
        _buying("The turn is finished first", "Buy Province", lambda s: not _ends(s), coins=[11], left={"Province": 1}),
        _buying("Three empty piles", "Buy Curse", _ends, left={"Curse": 1}, empty=[2]),
        _buying("Two empty piles", "End", empty=[2]),
        _buying("Four empty piles", "End", empty=[4]),
        _buying("Fewer turns break a tie", "End", lambda s: _level(s) > len(s.after["winners"]), **_NO_VP),
        _buying("Level players share first place", "End", lambda s: len(s.after["winners"]) > 1, **_NO_VP),
        _buying("Gardens count full tens", "Buy", lambda s: len(owned_by(s.after["players"][s.seat])) % 10 == 0,
                pool=["Gardens", "Copper", "Curse"], deck=range(3, 20)),
    ],
    "p1-bonuses": [
        *(_card(card, card) for card in _BONUSES),
        _card("Merchant adds one coin, however many Silvers", "Merchant, Silver, Silver", pool=BASIC_CARDS),
        _card("Merchant needs a Silver", "Merchant", pool=["Copper", "Gold"]),
        _card("Each Merchant counts", "Merchant, Merchant, Silver", lambda s: s.after["turn"]["merchants"] == 2,
              pool=BASIC_CARDS),
        _card("Poacher with no empty pile", "Poacher", empty=[0]),
        _card("Poacher discards for each empty pile", "Poacher", _asked("discard"), empty=[1, 2, 3]),
        _card("Poacher with too few cards", "Poacher", more_cards=[0], empty=[2], deck=[0, 1], discard=[0]),
    ],
    "p1-hand-cards": [
        _card("Cellar", "Cellar, Estate, Estate", _copies("cellar")),
        _card("Cellar may redraw what it discards", "Cellar", lambda s: s.kind == "cellar" and _shuffles(s),
              deck=[0, 1]),
        _card("Cellar may discard nothing", "Cellar", _asked("cellar", "^$")),
        _card("Chapel trashes up to four", "Chapel", lambda s: s.kind == "chapel" and len(s.move) == 4, more_cards=[6]),
        _card("Chapel may trash nothing", "Chapel", _asked("chapel", "^$")),
        _card("Moneylender", "Moneylender, Copper", _asked("moneylender", "Copper")),
        _card("Moneylender asks without a Copper", "Moneylender", _asked("moneylender"), pool=["Estate", "Silver"]),
        *(_card(f"{card} with an empty hand", card, more_cards=[0])
          for card in ("Cellar", "Chapel", "Mine", "Moneylender", "Remodel", "Throne Room")),
    ],
    "p1-gaining": [
        _card("Workshop", "Workshop", _asked("gain")),
        _card("Remodel", "Remodel", _asked("gain")),
        _card("Mine gains into the hand", "Mine, Copper, Silver", _asked("gain")),
        _card("Mine may be declined", "Mine, Gold", _asked("mine", "nothing")),
        _card("Nothing to gain", "Mine, Copper", _asked("gain", "nothing"), pool=["Estate"],
              left={"Copper": 0, "Silver": 0}),
        _card("Artisan", "Artisan", _asked("artisan")),
        _card("Artisan topdecks the card that it gained", "Artisan", _asked("artisan"), more_cards=[0]),
    ],
    "p1-deck-cards": [
        _card("Harbinger", "Harbinger", _asked("harbinger", "Topdeck [A-Z]")),
        _card("Harbinger may be declined", "Harbinger", _asked("harbinger", "nothing")),
        _card("Harbinger after a shuffle", "Harbinger", deck=[0]),
        _card("Vassal discards a card that is no Action", "Vassal", pool=BASIC_CARDS),
        _card("Vassal plays an Action for free", "Vassal", _asked("vassal", "Play [A-Z]")),
        _card("Vassal may be declined", "Vassal", _asked("vassal", "nothing")),
        _card("Vassal with no card to take", "Vassal", **_NOTHING),
        _card("Library sets Actions aside", "Library", _asked("library", "Skip"), more_cards=[4, 5]),
        _card("Cards set aside stay out of a shuffle", "Library",
              lambda s: s.kind == "library" and _shuffles(s) and s.after["players"][s.seat]["aside"], deck=[1, 2]),
        _card("Library runs out of cards", "Library", lambda s: s.kind == "library" != s.next_kind, deck=[2],
              discard=[0]),
        _card("Library with seven cards", "Library", more_cards=[7, 8]),
        _card("Sentry keeps cards in the order chosen", "Sentry", _asked("sentry", "Keep .*, keep")),
        _card("Sentry trashes and discards", "Sentry", _asked("sentry", "Trash .*, discard")),
        _card("Sentry names cards of equal cost", "Sentry", _asked("sentry"),
              pool=["Curse", "Copper", "Moat", "Estate"]),
        _card("Sentry sees two copies", "Sentry", _asked("sentry"), pool=["Curse"], deck=[3]),
        _card("Sentry sees one card, or none", "Sentry", deck=[1, 2], discard=[0]),
        _card("Sentry shuffles between its cards", "Sentry", deck=[2], discard=[4]),
    ],
    "p1-attacks": [
        _card("Militia", "Militia", _asked("discard"), rival_pool=_NO_MOAT),
        _card("Militia spares three cards", "Militia", rival_hand=[2, 3, 4], players=[4]),
        _card("Witch", "Witch", rival_pool=_NO_MOAT),
        _card("The last Curse goes in turn order", "Witch", rival_pool=_NO_MOAT, players=[3, 4], left={"Curse": 1}),
        _card("Bureaucrat", "Bureaucrat", _asked("bureaucrat", "Topdeck")),
        _card("Bureaucrat against no Victory card", "Bureaucrat", _asked("bureaucrat"), rival_pool=["Curse", "Copper"],
              rival_hand=[0, 4]),
        _card("Bureaucrat with no Silver left", "Bureaucrat", left={"Silver": 0}),
        _card("Bandit takes the one prize", "Bandit", rival_pool=["Copper", "Gold", "Gold", "Estate"],
              left={"Gold": 1}),
        _card("Bandit asks between Silver and Gold", "Bandit", _asked("bandit"), rival_pool=["Silver", "Gold"]),
        _card("Bandit against a short deck", "Bandit", rival_pool=["Silver", "Duchy"], deck=[0, 1], discard=[0, 1, 3]),
        *(_card(f"Moat stops {card}", card, _asked("moat", "Moat"), rival_pool=_MOATS)
          for card in ("Bandit", "Bureaucrat", "Militia", "Witch")),
        _card("A Moat anywhere is asked for", "Witch", _asked("moat"), rival_pool=_MOATS, rival_hand=[0, 1]),
        _card("All rivals are asked before the Attack", "Militia", _again("moat"), rival_pool=_MOATS, players=[3, 4]),
    ],
    "p1-throne-room": [
        *(_card(f"With {card}", f"Throne Room, {card}, Silver", _asked("throne_room", card))
          for card in ("Festival", "Merchant", "Vassal", "Remodel", "Library", "Moneylender")),
        _card("It may be declined", "Throne Room", _asked("throne_room", "nothing")),
        SpecRule("In long chains of Actions", DominionTables(["Throne Room"] * 2, pool=KINGDOM_CARDS, actions=[6]),
                 lambda s: len(s.earlier) == 20, moves=21),
        _card("With another Throne Room", "Throne Room, Throne Room, Smithy, Market", _asked("throne_room", "Throne")),
        _card("Rivals are asked before each Attack", "Throne Room, Witch", _again("moat"), rival_pool=_MOATS,
              players=[2]),
    ],
}
_EIGHT: Record = {"more_cards": [7], "played": [8], "pool": KINGDOM_CARDS}
_CROWDED = [
    _card("Four players, and eight cards in hand and in play", "Village", players=[4], **_EIGHT),
    _card("Sentry's plans", "Sentry", _asked("sentry"), players=[3], **_EIGHT | {"played": [7], "deck": [5]}),
    _card("Harbinger with a large discard pile", "Harbinger", _asked("harbinger"),
          **_EIGHT | {"played": [7], "deck": [5], "discard": [40], "pool": MIXED}),
    _buying("Buying, with empty piles", "Buy", pool=["Copper", "Province"], more_cards=[6], played=[2], empty=[2]),
    _buying("The end", "End", _ends, **_NO_VP),
]
_OVERFULL = [
    _card("Chapel with a hand of 24", "Chapel", _asked("chapel", ";"), more_cards=[24], played=[16], players=[4]),
    _card("Harbinger with every card to choose from", "Harbinger", _asked("harbinger"), deck=[5], discard=[99]),
]
_HIDDEN: Record = {"pool": _QUIET, "rival_pool": _QUIET, "deck": [8], "discard": [4], "players": [2, 3]}
_SECRETS = [
    _card("Hands, decks and discard piles", "Festival", **_HIDDEN),
    _card("What another player draws", "Laboratory", **_HIDDEN),
    *(_card(f"What {card} moves unseen", card, _asked(kind, move), **_HIDDEN) for card, kind, move in (
        ("Cellar", "cellar", "Discard"), ("Militia", "discard", ""), ("Harbinger", "harbinger", "Topdeck [A-Z]"),
        ("Artisan", "artisan", ""), ("Library", "library", "Keep"), ("Sentry", "sentry", "^[DK]"),
        ("Witch", "moat", "nothing"))),
]
# fmt: on
ORACLE = Oracle(DominionReferee, _TOPICS, _CROWDED, _OVERFULL, _SECRETS, TACTICS, {"p2-card-texts": _card_texts})
