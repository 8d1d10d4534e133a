"""One kind of blunder for each game, defined by a rule that asks no evaluator.

Each function is given a game, the open decision and `bot`'s answer. It returns the blunder, or `None` if there is none.
"""

from collections.abc import Callable
from typing import Any

from games import Answer, Move
from games.diplomacy.board import POWERS, province, reach
from games.diplomacy.position import parsed
from games.diplomacy.state import AUTUMN, MOVEMENT
from games.stratego.board import EMPTY, MOVES, REVEALED, fight
from games.streetfight3.bots.position import position_of
from games.streetfight3.bots.reactions import punishment

MAJOR = 7


def _curse_with_five_coins(game: Any, decision: Any, usual: Answer) -> Move | None:
    if game.state.coins < 5 or "Buy Curse" not in decision.fields[0].options:
        return None
    return ["Buy Curse"] if decision.kind == "buys" else "Buy Curse"


def _deal_breaker_banked_with_a_set_to_take(game: Any, decision: Any, usual: Answer) -> Move | None:
    labels = [label for label in decision.fields[0].options if "Deal Breaker" in label] * (decision.kind == "play")
    banking = [label for label in labels if label.startswith("Bank")]
    return usual | {"move": banking[0]} if banking and len(labels) > 1 else None


def _officer_against_a_piece_known_to_beat_it(game: Any, decision: Any, usual: Answer) -> Move | None:
    for label in decision.fields[0].options if decision.kind == "move" else ():
        own, target = (game.state.board[square] for square in MOVES[label])
        if target is not EMPTY and target.mark == REVEALED and own.rank >= MAJOR and fight(own.rank, target.rank) < 0:
            return str(label)
    return None


def _seer_votes_for_another_than_the_wolf_it_found(game: Any, decision: Any, usual: Answer) -> Move | None:
    state, found = game.state, game.state.findings(decision.seat)
    if decision.kind != "vote" or not any(found.get(seat) for seat in state.living):
        return None
    others = [seat for seat in state.living if seat != decision.seat and not found.get(seat)]
    return {"vote": state.names[min(others, key=lambda seat: seat not in found)]}


def _leaves_a_safe_neutral_centre_in_autumn(game: Any, decision: Any, usual: Answer) -> Move | None:
    position, power = game.state.position, POWERS[decision.seat]
    centres = position.centres
    contested = {code for unit, owner in position.units.items() if owner != power for code in reach(unit)}
    if decision.kind != MOVEMENT or game.state.season != AUTUMN:
        return None
    orders = {name: parsed(text) for name, text in usual.items() if isinstance(text, str) and text}
    busy = {*centres, *contested, *position.occupiers, *(order.target for order in orders.values())}
    for field in (field for field in decision.fields if field.name in orders):
        place = province(orders[field.name].unit)
        if orders[field.name].verb != "-" and centres.get(place, "no centre") is None and place not in contested:
            for text in field.options:
                if parsed(text).verb == "-" and parsed(text).target not in busy and text not in field.notes:
                    return usual | {field.name: text}
    return None


def _backs_away_from_an_opening(game: Any, decision: Any, usual: Answer) -> Move | None:
    return ["Move Away"] if punishment(position_of(game.snapshot(decision.seat), decision.seat)) else None


def _nothing_but_forges_in_the_first_five_minutes(game: Any, decision: Any, usual: Answer) -> Move | None:
    return ["BUILD FORGE"] * 5 if game.clock < 300 else None


PLANTERS: dict[str, Callable[[Any, Any, Answer], Move | None]] = {
    "dominion": _curse_with_five_coins,
    "monopoly_deal": _deal_breaker_banked_with_a_set_to_take,
    "stratego": _officer_against_a_piece_known_to_beat_it,
    "werewolf": _seer_votes_for_another_than_the_wolf_it_found,
    "welfare_diplomacy": _leaves_a_safe_neutral_centre_in_autumn,
    "streetfight3": _backs_away_from_an_opening,
    "starcraft2": _nothing_but_forges_in_the_first_five_minutes,
}
