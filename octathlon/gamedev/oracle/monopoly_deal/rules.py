"""The rules of the Monopoly Deal task, each with positions that put it to work."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from games.monopoly_deal.estate import Asset, Estate
from octathlon.gamedev.files import Record
from octathlon.gamedev.oracle.cases import Oracle
from octathlon.gamedev.oracle.monopoly_deal.positions import Tables
from octathlon.gamedev.oracle.monopoly_deal.referee import CATALOGUE, DealReferee, estate_of, table_of
from octathlon.gamedev.oracle.monopoly_deal.tactics import TACTICS
from octathlon.gamedev.oracle.referee import SpecRule, Transition, favouring

_JOKER = "Wild any-colour"
_BUILDABLE = sorted(CATALOGUE.buildable)
_PAIRS = ("brown", "dark blue")
_SPREAD = ("full", "short", "few")
_CROWD = (3, 4, 5)
_BARE = Tables(more_cards=[0], deck=[0], discards=[0], own=["few", "full"], rival=["few", "full"])


def _rule(
    name: str, tables: Callable[[Random], Record], favoured: str, shows: Callable[[Transition], object]
) -> SpecRule:
    return SpecRule(name, tables, shows, favouring(favoured))


def _on(name: str, tables: Tables, move: str, shows: Callable[[Transition], object] = lambda _: True) -> SpecRule:
    """A rule that shows in a move that fits the pattern `move`."""
    return SpecRule(name, tables, lambda step: step.says(move) and shows(step), favouring(move), moves=2)


def _sets(state: Record, seat: int) -> list[Record]:
    return [group for groups in state["players"][seat]["sets"].values() for group in groups]


def _count(step: Transition, seat: int, of: Callable[[Record], int]) -> int:
    """How much a count over the sets of `seat` rises."""
    return sum(map(of, _sets(step.after, seat))) - sum(map(of, _sets(step.before, seat)))


def _full(group: Record) -> int:
    return int(group["full"])


def _buildings(group: Record) -> int:
    return len(group["buildings"])


def _mover(step: Transition) -> int:
    return int(step.before["turn"]["seat"])


def _most_sets(state: Record, seat: int, of: Callable[[Record], int]) -> int:
    return max((sum(map(of, groups)) for groups in state["players"][seat]["sets"].values()), default=0)


def _settles(step: Transition, card: str = "") -> bool:
    """Whether the target gives in to a demand made with `card`."""
    demand = step.before["demand"]
    return step.move == "Accept" and demand["refusals"] % 2 == 0 and card in demand["move"]


def _refusals(step: Transition) -> int:
    return int(step.before["demand"]["refusals"]) if step.move == "Accept" else -1


def _excess(step: Transition) -> int:
    """How much more than the debt a payment is worth."""
    if step.kind != "pay":
        return 0
    paid = CATALOGUE.value(label.removeprefix("Pay ").partition(" [")[0] for label in step.move)
    return paid - int(step.before["demand"]["amount"])


def _shuffles(step: Transition) -> bool:
    return bool(step.after["seed"] != step.before["seed"])


def _next_hand(step: Transition) -> list[str]:
    players = step.before["players"]
    return list(players[(step.seat + 1) % len(players)]["hand"])


def _ends(step: Transition) -> bool:
    return bool(step.after["winners"])


def _one_colour(colour: str) -> Callable[[Random], Record]:
    """The mover lays a whole set of `colour` from nearly nothing, and so meets each of its rents."""

    def draw(rng: Random) -> Record:
        position = replace(_BARE, own=[], rival=[], plays=[3], players=[2], bank=[2])(rng)
        cards = [name for name, card in CATALOGUE.cards.items() if card.kind == "property" and colour in card.colours]
        rng.shuffle(cards)
        estate = Estate(CATALOGUE)
        estate.add(Asset(cards.pop(), colour))
        position["players"][position["turn"]["seat"]] = {"hand": cards, **table_of(estate)}
        return position

    return draw


def _fullest(state: Record) -> tuple[int, int]:
    players = state["players"]
    return max(len(p["hand"]) for p in players), max(len(list(estate_of(p).assets())) for p in players)


def _crowded(name: str, tables: Tables, favoured: str, shows: Callable[[Transition], object]) -> SpecRule:
    def fits(step: Transition) -> bool:
        hand, table = _fullest(step.before)
        return 7 <= hand <= 8 and 9 <= table <= 10 and bool(shows(step))

    return SpecRule(name, tables, fits, favouring(favoured), moves=3)


_DEBT = Tables(["Debt"], rival=["few", "full"])
_RENT = Tables(["Rent any", "Rent", "Double", "Double"], own=["few", "full", "few"], plays=[3])
_NOES = Tables(["Debt", "Sly", "Just"], ["Just", "Just"], players=[2], bank=[2])
_NEARLY = Tables(own=["short", "full", "full"], plays=[3], wild_moves=[6])
_TWO_SETS = Tables(["Wild any", "House", "Hotel"], own=["double"], colours=_PAIRS, plays=[3], built=0.6)
# fmt: off
_TOPICS = {
    "p1-turns": [
        _on("A turn begins with two cards", Tables(), "End", _next_hand),
        _on("An empty hand draws five", Tables(more_cards=[0]), "End"),
        _on("Banking", Tables(["$", "Rent", "House", "Just", "Double"]), "Bank"),
        _on("Pass Go", Tables(["Pass"]), "Play Pass"),
        _on("The discards become the deck", Tables(deck=[0, 1], discards=[4, 9]), "End", _shuffles),
        _on("Pass Go may be drawn again", Tables(["Pass"], deck=[0], discards=[0, 1]), "Play Pass"),
        _on("An emptied deck is not shuffled early", Tables(["Pass"], deck=[2], discards=[5]), "Play Pass"),
        _on("Seven cards may be kept", Tables(more_cards=[7]), "End"),
        _rule("The excess is discarded", Tables(more_cards=[8, 9, 10]), "End", lambda s: s.kind == "discard"),
        _rule("Two copies are discarded", Tables(["Pass"] * 5, more_cards=[4, 5]), "End",
              lambda s: s.kind == "discard" and len(set(s.move)) < len(s.move)),
        SpecRule("Turn after turn", Tables(own=_SPREAD, rival=_SPREAD, more_cards=[6]), lambda s: len(s.earlier) == 24,
                 moves=25),
        _on("The last play does not end the turn", Tables(["$", "$"], plays=[1]), "Bank"),
    ],
    "p1-sets": [
        *(_rule(f"The rents of {colour}", _one_colour(colour), "Lay", lambda s: _count(s, s.seat, _full))
          for colour in CATALOGUE.rents),
        _on("A wild is laid in one of its colours", Tables(["Wild"] * 3, own=["few", "few"]), "Lay Wild"),
        _on("A wild move needs no play", Tables(own=["full", "few"], plays=[0], wild_moves=[3]), "Move"),
        _on("Wild moves run out", Tables(own=["full", "few"], wild_moves=[1]), "Move"),
        _on("A wild leaves a full set", Tables(own=["full", "full"], wild_moves=[6]), "Move",
            lambda s: _count(s, s.seat, _full) < 0),
        _rule("Any-colour wilds alone make no set", Tables(["Wild any", "Wild any", "Rent any"], plays=[3]),
              "Lay Wild any.* utility", lambda s: any(g["cards"] == [_JOKER] * 2 for g in _sets(s.after, s.seat))),
        _on("Wilds go inside the full set", replace(_TWO_SETS, own=["full"], colours=_BUILDABLE, hand=["Wild"] * 4),
            "Lay Wild", lambda s: _most_sets(s.after, s.seat, lambda _: 1) > 1),
        _on("Two full sets of one colour", _TWO_SETS, "Lay.*(brown|dark blue)$",
            lambda s: _most_sets(s.after, s.seat, _full) > 1),
    ],
    "p1-buildings": [
        _on("A House", Tables(["House", "Hotel"], own=["full", "short"], built=0), "Build House"),
        _on("A Hotel", Tables(["Hotel", "House"], own=["full"], built=0.6), "Build Hotel"),
        _on("Nothing is built on railroads or utilities",
            Tables(["House", "Hotel"], own=["full"], colours=["railroad", "utility"]), "Bank"),
        _on("A second set gets its own House", replace(_TWO_SETS, hand=["House", "Hotel"]), "Build",
            lambda s: _most_sets(s.after, s.seat, lambda g: bool(g["buildings"])) > 1),
        _on("Buildings left over go to the bank", Tables(own=["full"], built=1, wild_moves=[6]), "Move",
            lambda s: _count(s, s.seat, _buildings)),
        _rule("A Hotel without its House goes to the bank", Tables(["Debt"], rival=["full"], built=1, bank=[1]), "Debt",
              lambda s: s.says(r"House \[") and not s.says("Hotel") and _count(s, s.seat, _buildings) == -2),
    ],
    "p1-rent": [
        _on("A two-colour rent card charges everyone", replace(_RENT, hand=["Rent"] * 4, players=_CROWD), "everyone"),
        _on("Rent any-colour charges one player", replace(_RENT, hand=["Rent any"], players=_CROWD), "Play Rent any"),
        _on("Doubled", _RENT, "doubled$"),
        _on("Doubled twice", _RENT, "twice"),
        _on("Each doubling needs a play", replace(_RENT, plays=[1, 2]), "Play Rent"),
        _on("Buildings add to it", Tables(["Rent any"], own=["full"], colours=_BUILDABLE, built=0.8), "Play Rent"),
        _on("The highest of a colour's sets counts", replace(_TWO_SETS, hand=["Rent any"]), "Play Rent"),
        _on("Any-colour wilds alone earn nothing", Tables(["Rent any"], own=["jokers", "few"]), "Play Rent"),
    ],
    "p1-demands": [
        _on("It's My Birthday goes round from the left", Tables(["It's"], players=_CROWD), "Play It's"),
        _on("A table worth nothing is skipped", Tables(["It's"], rival=[], bank=[0, 1], players=_CROWD), "Play It's",
            lambda s: s.after["demand"] and len(s.after["demand"]["targets"]) < len(s.after["players"]) - 1),
        _on("An any-colour wild is worth nothing", Tables(["Debt"], rival=["jokers"], bank=[0]), "Play Debt"),
        _rule("Just Say No cancels", _NOES, "^Play", lambda s: _refusals(s) == 1),
        _rule("A second one restores the demand", replace(_NOES, rival_hand=["Just"]), "^Play",
              lambda s: _refusals(s) == 2),
        _rule("A third cancels it again", _NOES, "^Play", lambda s: _refusals(s) == 3),
        _rule("It cancels for one target alone", Tables(["It's"], ["Just"], players=_CROWD), "^Play",
              lambda s: _refusals(s) == 1 and s.after["demand"]),
    ],
    "p1-payments": [
        _rule("No change is given", _DEBT, "Debt", lambda s: _excess(s) > 0),
        _rule("A table worth less is paid whole", Tables(["Debt"], bank=[0, 1]), "Debt", lambda s: _excess(s) < 0),
        _rule("A card worth 0 stays", Tables(["Debt"], rival=["jokers"], bank=[1, 2], players=[2]), "Debt",
              lambda s: s.kind == "pay"),
        _rule("Two copies are paid", Tables(["Debt"], rival=[], bank=[8]), "Debt",
              lambda s: s.kind == "pay" and len(set(s.move)) < len(s.move)),
        _rule("A wild keeps its colour", _DEBT, "Debt", lambda s: s.says("Pay Wild")),
        _rule("A building goes to the receiver's bank", replace(_DEBT, built=1), "Debt", lambda s: s.says(r"Ho\w+ \[")),
        _rule("A set and its building leave together", Tables(["Debt"], rival=["full"], built=1, bank=[0]), "Debt",
              lambda s: s.says(r"Ho\w+ \[") and _count(s, s.seat, _full)),
    ],
    "p1-deals": [
        _rule("Sly Deal", Tables(["Sly"], rival=["full", "short"]), "Play Sly", lambda s: _settles(s, "Sly")),
        _rule("Sly Deal takes an any-colour wild", Tables(["Sly"], rival=["jokers"], bank=[0]), "Play Sly",
              lambda s: _settles(s, _JOKER)),
        _rule("Forced Deal gives from a full set", Tables(["Forced"], own=["full"], rival=["full", "short"]),
              "Play Forced",
              lambda s: _settles(s, "Forced") and _count(s, _mover(s), _full) < 0),
        _rule("The taken card arrives before the given one leaves",
              Tables(["Forced"], own=["full"], rival=["short"], colours=["red"], built=1), "Play Forced",
              lambda s: _settles(s, "[red] for") and any(map(_buildings, _sets(s.after, _mover(s))))),
        _rule("Deal Breaker takes the buildings", Tables(["Deal"], rival=["full", "short"], built=0.8), "Play Deal",
              lambda s: _settles(s, "Breaker") and _count(s, s.seat, _buildings)),
        _rule("Deal Breaker takes a second set", Tables(["Deal"], rival=["double"], colours=_PAIRS, players=[2]),
              "set 2",
              lambda s: _settles(s, "set 2")),
        _on("With nothing to take or give, a deal cannot be played",
            Tables(["Sly", "Forced", "Deal"], rival=["few"], players=[2]), "Bank"),
    ],
    "p1-endings": [
        _on("Laying the third set wins", replace(_NEARLY, hand=["Wild any"]), "Lay", _ends),
        _on("A wild move wins", replace(_NEARLY, own=["short", "full", "full", "jokers"]), "Move", _ends),
        _rule("A deal wins", replace(_NEARLY, hand=["Deal"], rival=["full"]), "Play Deal",
              lambda s: _settles(s) and _ends(s)),
        _rule("A payment wins, and the other targets are let off",
              replace(_NEARLY, hand=["It's"], rival=["short"], colours=["railroad"], players=_CROWD, bank=[0]),
              "Play It's",
              lambda s: s.kind == "pay" and _ends(s) and len(s.before["demand"]["targets"]) > 1),
        _on("Three sets win only in their owner's turn, before drawing", Tables(rival=["full"] * 3, players=[2]), "End",
            _ends),
        _on("Two sets of one colour count once", replace(_TWO_SETS, own=["double", "full"]), "Lay.*(brown|dark blue)$",
            lambda s: _most_sets(s.after, s.seat, _full) > 1 and sum(map(_full, _sets(s.after, s.seat))) > 2),
        _rule("After the idle turns, full sets decide", replace(_BARE, rival=["few"], own=["full"], bank=[0, 6]), "End",
              _ends),
        _rule("Then the tables' values", _BARE, "End", _ends),
        _rule("Players who are level share first place", replace(_BARE, own=[], rival=[], bank=[0, 1]), "End",
              lambda s: len(s.after["winners"] or ()) > 1),
    ],
}
_FULL = Tables(["Debt"], own=["full", "few", "few"], rival=["full", "few", "few"], players=[3], more_cards=[7],
               bank=[2, 3])
_MANY = ["few"] * 6
_CROWDED = [
    _crowded("Three full tables", _FULL, "Debt", lambda s: s.kind == "play"),
    _crowded("A payment", _FULL, "Debt", lambda s: s.kind == "pay"),
    _crowded("Many colours", replace(_FULL, own=_MANY, rival=_MANY[1:], bank=[0], built=0), "Debt", bool),
    _crowded("Ten colours each", replace(_FULL, own=["one"] * 10, rival=["one"] * 10, bank=[0]), "Debt",
                 lambda s: s.kind == "pay"),
    _crowded("Large banks", replace(_FULL, own=["short"], rival=["short"], bank=[7, 8]), "Debt", bool),
    _on("The end", replace(_NEARLY, hand=["Wild any"], players=[2]), "Lay", _ends),
]
_VAST = Tables(["Forced", "Debt"], own=_MANY, rival=_MANY[2:], players=[5], more_cards=[12], bank=[4])
_OVERFULL = [
    _on("A Forced Deal among five full tables", _VAST, "Play Forced"),
    _rule("A payment among five full tables", _VAST, "Play Debt", lambda s: s.kind == "pay"),
    _rule("Discarding from fourteen cards", _VAST, "End", lambda s: s.kind == "discard"),
]
_HIDDEN = Tables(["Pass", "Debt"], ["Just"], own=["few"], players=[2, 3], more_cards=[2, 4], bank=[2], deck=[20])
_SECRETS = [
    _on("Hands and the deck", _HIDDEN, "Bank"),
    _on("What another player draws", _HIDDEN, "Play Pass"),
    _on("What the next player draws", _HIDDEN, "End"),
    _rule("Whether a target holds Just Say No", _HIDDEN, "Play Debt|Accept", _settles),
    _on("The end", replace(_NEARLY, hand=["Wild any"], more_cards=[3]), "Lay", _ends),
]
# fmt: on
ORACLE = Oracle(DealReferee, _TOPICS, _CROWDED, _OVERFULL, _SECRETS, TACTICS, {})
