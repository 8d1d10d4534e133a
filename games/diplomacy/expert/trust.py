"""The odds on each other power's character, from what it has been seen to do."""

import math

from games.diplomacy.board import FIRST_YEAR, POWERS
from games.diplomacy.bots.characters import LOYAL, OPPORTUNIST, STRANGERS, TREACHEROUS, Character
from games.diplomacy.bots.situation import Situation
from games.diplomacy.conduct import NEAR, OPEN, PLEDGE

KEEPS = {
    LOYAL: {OPEN: 0.99, PLEDGE: 0.99, NEAR: 0.99},
    OPPORTUNIST: {OPEN: 0.31, PLEDGE: 0.99, NEAR: 0.99},
    TREACHEROUS: {OPEN: 0.25, PLEDGE: 0.39, NEAR: 0.63},
}
"""How often each character keeps its word on each occasion, as counted in matches among strangers."""
BREACHES = {
    LOYAL: {OPEN: 0.002, PLEDGE: 0.003, NEAR: 0.003},
    OPPORTUNIST: {OPEN: 0.13, PLEDGE: 0.003, NEAR: 0.003},
    TREACHEROUS: {OPEN: 0.34, PLEDGE: 0.11, NEAR: 0.29},
}
"""How many breaches it commits in a season, against anyone."""

WARY = 0.4
"""A friend that is less likely than this to be loyal is guarded against."""

Odds = dict[Character, float]


def characters(now: Situation) -> dict[str, Odds]:
    return {power: _odds(now, power) for power in POWERS if power != now.power}


def _odds(now: Situation, power: str) -> Odds:
    seasons = 2 * (now.known["year"] - FIRST_YEAR) + now.autumn
    kept = now.known["kept_by"].get(power, {})
    logs = {}
    for character in STRANGERS:
        rates = BREACHES[character]
        logs[character] = (
            sum(math.log(rates[breach.occasion]) for breach in now.breaches if breach.power == power)
            - seasons * sum(rates.values())
            + sum(count * math.log(KEEPS[character][occasion]) for occasion, count in kept.items())
        )
    weights = {character: math.exp(log - max(logs.values())) for character, log in logs.items()}
    return {character: weight / sum(weights.values()) for character, weight in weights.items()}


def keeps(odds: Odds, occasion: str) -> float:
    return sum(chance * KEEPS[character][occasion] for character, chance in odds.items())
