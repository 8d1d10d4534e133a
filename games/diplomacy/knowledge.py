"""What a power knows, as data. The bots and the drawing work from this alone."""

from collections import Counter, deque
from itertools import combinations
from random import Random
from typing import NotRequired, TypedDict

from games.diplomacy.board import POWERS
from games.diplomacy.pacts import ALLIANCE, PEACE, Pact, Record
from games.diplomacy.position import Given
from games.diplomacy.state import EVERYONE, Memory, Message, State

_BY_INITIAL = {power[0]: power for power in POWERS}
_ALLIANCE_CHANCE = 0.15


class DiplomacySnapshot(TypedDict):
    you: str | None
    year: int
    last_year: int
    season: str
    step: str
    units: dict[str, list[str]]
    centres: dict[str, str | None]
    dislodged: dict[str, str]
    welfare: dict[str, int] | None
    orders_of: str
    orders: list[str]
    """Of the last movement, each after its power's initial: `F:A PAR - BUR (bounced)`."""
    pacts: list[list[str]]
    offers: list[list[str]]
    """Like `pacts`, each a kind, proposer, partner and subject."""
    chat: list[dict[str, str]]
    breaches: list[list[str]]
    """Each a power, its victim and the occasion."""
    summaries: NotRequired[dict[str, str]]
    """Only in the all-seeing snapshot, which lacks those below."""
    summary: NotRequired[str]
    betrayed_by: NotRequired[dict[str, int]]
    kept_by: NotRequired[dict[str, dict[str, int]]]
    """By partner and occasion."""
    supports_given: NotRequired[dict[str, int]]
    supports_received: NotRequired[dict[str, int]]
    refused_by: NotRequired[dict[str, int]]
    needless_requests: NotRequired[dict[str, int]]
    """By the power that asked; only while there are talks."""


def known_to(state: State, power: str | None) -> DiplomacySnapshot:
    position, pacts, last = state.position, state.pacts, state.last_movement
    units: dict[str, list[str]] = {name: [] for name in POWERS}
    for unit, owner in sorted(position.units.items()):
        units[owner].append(unit)
    messages = state.memories[power].messages if power else state.all_messages
    known: DiplomacySnapshot = {
        "you": power,
        "year": state.year,
        "last_year": state.settings.last_year,
        "season": state.season,
        "step": state.step,
        "units": units,
        "centres": dict(position.centres),
        "dislodged": {unit: dislodged.power for unit, dislodged in position.dislodged.items()},
        "welfare": dict(state.welfare) if state.welfare_rules else None,
        "orders_of": last.title,
        "orders": [f"{given.power[0]}:{given}" for given in last.orders],
        "pacts": [_terms(pact) for pact in (pacts.of(power) if power else pacts.in_force)],
        "offers": [_terms(pact) for pact in (pacts.offers_of(power) if power else pacts.offers)],
        "chat": [message.as_chat() for message in messages],
        "breaches": [list(breach) for breach in pacts.breaches.elements()],
    }
    if power is None:
        known["summaries"] = {name: memory.summary for name, memory in state.memories.items()}
    else:
        known["summary"] = state.memories[power].summary
        if state.talking:
            known["needless_requests"] = dict(pacts.needless_requests)
        record = pacts.records[power]
        known["betrayed_by"] = dict(
            Counter(found.power for found in pacts.breaches.elements() if found.victim == power)
        )
        known["refused_by"] = dict(record.refused_by)
        known["supports_given"] = dict(record.supports_given)
        known["supports_received"] = dict(record.supports_received)
        known["kept_by"] = {}
        for (partner, occasion), count in record.kept_by.items():
            known["kept_by"].setdefault(partner, {})[occasion] = count
    return known


def _terms(pact: Pact) -> list[str]:
    return [pact.kind, pact.proposer, pact.partner, pact.subject]


def pacts_from(terms: list[list[str]]) -> list[Pact]:
    return [Pact(kind, proposer, partner, subject) for kind, proposer, partner, subject in terms]


def last_orders(known: DiplomacySnapshot) -> list[Given]:
    orders = []
    for entry in known["orders"]:
        initial, _, played = entry.partition(":")
        order, _, outcome = played.removesuffix(")").partition(" (")
        orders.append(Given(_BY_INITIAL[initial], order, outcome))
    return orders


def resample(state: State, you: str, rng: Random) -> None:
    """The others get new summaries and records, and new messages and pacts among themselves."""
    pacts, others = state.pacts, [power for power in POWERS if power != you]

    def pact_among_others(kind: str) -> Pact:
        proposer, partner = rng.sample(others, 2)
        return Pact(kind, proposer, partner)

    pacts.offers = [*pacts.offers_of(you), pact_among_others(PEACE)]
    pacts.in_force = [*pacts.of(you), pact_among_others(ALLIANCE)]
    for power in others:
        memory = state.memories[power]
        heard = [message for message in memory.messages if message.sender == you or message.to in (you, EVERYONE)]
        message = Message(state.date, power, rng.choice([p for p in others if p != power]), str(rng.random()))
        memory.messages.clear()
        memory.messages.extend([*heard, message])
        state.all_messages.append(message)
        memory.news.append(str(rng.random()))
        memory.summary = str(rng.random())
        pacts.records[power] = Record(promises=rng.randint(1, 9), refused_by=Counter([message.to]))
    _keep_own_beliefs(state, you)


def redraw(state: State, you: str, rng: Random) -> None:
    """The others keep only their dealings with you, have yet to answer, and may be allied among themselves."""
    pacts, heard, record = state.pacts, state.memories[you].messages, state.pacts.records[you]
    state.answers = {power: answer for power, answer in state.answers.items() if power == you}
    state.all_messages = heard.copy()
    pacts.offers, pacts.in_force = pacts.offers_of(you), pacts.of(you)
    pacts.helps = [help_ for help_ in pacts.helps if you in (help_.giver, help_.receiver)]
    for power in POWERS:
        if power != you:
            shared = (message for message in heard if message.sender == power or message.to in (power, EVERYONE))
            state.memories[power] = Memory(deque(shared, heard.maxlen))
            pacts.records[power] = Record(
                supports_given=+Counter({you: record.supports_received[power]}),
                supports_received=+Counter({you: record.supports_given[power]}),
            )
    _keep_own_beliefs(state, you)
    if state.settings.press_rounds and (state.history or state.round > 1):
        pairs = combinations([power for power in state.in_play() if power != you], 2)
        pacts.in_force += [Pact(ALLIANCE, *pair) for pair in pairs if rng.random() < _ALLIANCE_CHANCE]


def _keep_own_beliefs(state: State, you: str) -> None:
    seat = POWERS.index(you)
    state.beliefs = [belief for belief in state.beliefs if belief.seat == seat]
    state.utterances = [said for said in state.utterances if seat in (said.seat, *said.listeners)]
