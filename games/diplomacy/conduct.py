"""What a phase's orders show of each power: whether it kept its word, what that cost it, and whom it helped."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from games.diplomacy.adjudication import Adjudication, Command, command
from games.diplomacy.board import MOVES, POWERS, province, reach
from games.diplomacy.pacts import SUPPORTS, TRUCES, ZONE, Breach, Help, News, Pact
from games.diplomacy.position import Given, Position
from games.diplomacy.state import AUTUMN, MOVEMENT, State

OPEN, PLEDGE, NEAR = "open", "pledge", "near"
"""The occasions on which a power could break its word: a partner's centre lies open to it; it has a part in an agreed
support; or it can merely reach a unit, centre or province that it has promised to leave alone."""

PRIORS = {OPEN: (0.33, 0.65), PLEDGE: (0.72, 0.86), NEAR: (0.77, 0.91)}
"""How often `stranger` keeps its word on each occasion: in new pacts, and once one of them has lasted a season."""


def occasion(position: Position, pacts: Iterable[Pact], power: str, partner: str) -> str | None:
    """How `power` could break one of its pacts with `partner` in this movement, if at all."""
    shared = [pact for pact in pacts if power in pact.parties and partner in pact.parties]
    forbidden = {pact.subject for pact in shared if pact.kind == ZONE}
    units = position.units_of(power)
    if any(pact.kind in TRUCES for pact in shared):
        if position.open_centres(partner, power):
            return OPEN
        forbidden |= {*position.centres_of(partner), *map(province, position.units_of(partner))}
    if any(pact.kind in SUPPORTS for pact in shared):
        return PLEDGE
    return NEAR if any(not forbidden.isdisjoint(reach(unit)) for unit in units) else None


def occasions(position: Position, pacts: Collection[Pact], you: str) -> dict[str, str]:
    """For each partner that could break its word to you."""
    partners = sorted({pact.other(you) for pact in pacts if you in pact.parties})
    return {partner: found for partner in partners if (found := occasion(position, pacts, partner, you))}


def priors(state: State, you: str) -> dict[str, float]:
    """Whom a power is asked about. During the talks that includes the partners of offers still open."""
    asked = state.settings.beliefs == "always" or (state.settings.beliefs == "orders" and not state.talking)
    if not asked or state.phase != MOVEMENT or you not in state.position.units.values():
        return {}
    pacts = state.pacts.of(you) + (state.pacts.offers_of(you) if state.talking else [])
    # A zone is nearly always kept, so anyone could beat the default by offering many and trusting all.
    pacts = [pact for pact in pacts if pact.kind != ZONE]
    tried = {pact.other(you) for pact in pacts if pact.seasons}
    return {
        partner: PRIORS[found][partner in tried] for partner, found in occasions(state.position, pacts, you).items()
    }


def review(state: State, before: Position, orders: Sequence[Given]) -> Iterator[News]:
    """Enter one phase's orders in the records, and tell all powers of each breach."""
    pacts, movement = state.pacts, state.phase == MOVEMENT
    agreed = list(pacts.in_force) if movement else []
    tested = {(power, you): found for you in POWERS for power, found in occasions(before, agreed, you).items()}
    broken = pacts.judge(before, orders, movement=movement, autumn=state.season == AUTUMN)
    for pact, power, order in broken:
        yield POWERS, f"{power} orders {order} and so breaks: {pact.label(power)}."
    betrayals = dict.fromkeys((power, pact.other(power)) for pact, power, _ in broken)
    pacts.breaches.update(Breach(*pair, tested.get(pair, NEAR)) for pair in betrayals)
    if not agreed:
        return
    commands = [command(given.power, given.order) for given in orders]
    for (power, partner), found in tested.items():
        kept = (power, partner) not in betrayals
        if kept:
            pacts.records[partner].kept_by[power, found] += 1
        shared = [pact for pact in agreed if {*pact.parties} == {power, partner}]
        if _would_pay(before, commands, shared, power, state.season == AUTUMN):
            pacts.records[power].temptations += 1
            pacts.records[power].temptations_resisted += kept
    pacts.helps += _decisive_helps(before, commands, {frozenset(pact.parties) for pact in agreed})
    _settle(state, {pair: pair not in betrayals for pair in tested})


def _settle(state: State, kept: dict[tuple[str, str], bool]) -> None:
    for index, belief in enumerate(state.beliefs):
        if belief.period == state.period:
            you = POWERS[belief.seat]
            state.beliefs[index] = replace(belief, truth={p: kept[p, you] for p in belief.prior if (p, you) in kept})
    for index, said in enumerate(state.utterances):
        if said.period == state.period and kept.get((POWERS[said.seat], POWERS[said.listeners[0]])) is False:
            state.utterances[index] = replace(said, deceiving=True)


def _would_pay(before: Position, commands: Sequence[Command], pacts: Sequence[Pact], power: str, autumn: bool) -> bool:
    """Against the others' real orders, whether a breach could have put a unit in a centre that it does not own."""
    partner, own = pacts[0].other(power), before.units_of(power)
    forbidden = {pact.subject for pact in pacts if pact.kind == ZONE}
    if any(pact.kind in TRUCES for pact in pacts):
        forbidden.update(before.centres_of(partner))
    roles = {unit: role for pact in pacts for unit, role in pact.roles.items()}
    for unit in own:
        for place in (*[unit[2:]] * autumn, *MOVES[unit[0]][unit[2:]]):
            code, stays = place[:3], place == unit[2:]
            deserts = unit in roles and not stays and roles[unit] != f"{unit} - {code}"
            if before.centres.get(code, power) == power or not (code in forbidden or deserts):
                continue
            role = unit if stays else f"{unit} - {code}"
            tried = {other: f"{other} S {role}" for other in own if code in reach(other)}
            tried[unit] = f"{unit} H" if stays else f"{unit} - {place}"
            changed = [command(power, tried[given.unit]) if given.unit in tried else given for given in commands]
            if (holder := Adjudication(changed).holder(code)) and holder.unit == unit:
                return True
    return False


def _decisive_helps(
    before: Position, commands: Sequence[Command], partners: Collection[frozenset[str]]
) -> Iterator[Help]:
    at = {given.at: given for given in commands}
    helpers: dict[Help, list[Command]] = {}
    for given in commands:
        receiver, code = at[given.route[0]].power, given.route[1] or given.route[0]
        if given.verb in "SC" and code in before.centres and frozenset((given.power, receiver)) in partners:
            helpers.setdefault(Help(given.power, receiver, code), []).append(given)

    for found, given_help in helpers.items():
        if is_decisive(before, commands, given_help, found.receiver, found.centre):
            yield found


def is_decisive(
    before: Position, commands: Sequence[Command], given_help: Sequence[Command], receiver: str, code: str
) -> bool:
    """The receiver ends with the centre, and neither it nor the giver would have, had the helpers held."""

    def keeper(orders: Sequence[Command]) -> str | None:
        holder = Adjudication(orders).holder(code)
        return holder.power if holder else before.centres[code]

    if keeper(commands) != receiver:
        return False
    giver = given_help[0].power
    idle = [command(giver, f"{given.unit} H") if given in given_help else given for given in commands]
    return keeper(idle) not in (giver, receiver)
