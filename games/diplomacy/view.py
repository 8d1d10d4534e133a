"""A power's knowledge in words. The board is public; talks and pacts belong to their parties."""

from games._common.wording import counted
from games.diplomacy.board import POWERS, listed
from games.diplomacy.conduct import OPEN
from games.diplomacy.pacts import SEASONS, Pact
from games.diplomacy.state import State
from games.text import quoted


def describe(state: State, power: str) -> str:
    years = f"The last year is {state.settings.last_year}."
    blocks = [[f"You are {power}. It is {state.date}: {state.step}. {years}"]]
    blocks += [[f"Orders of {played.title}:", *played.lines()] for played in state.history]
    blocks.append(_board(state, power))
    if state.settings.press_rounds:
        blocks += _talks(state, power)
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _board(state: State, you: str) -> list[str]:
    position, lines = state.position, ["The board now:"]
    for power in POWERS:
        units, centres = position.units_of(power), position.centres_of(power)
        holdings = f"units ({len(units)}): {listed(units)}; centres ({len(centres)}): {listed(centres)}"
        welfare = f"; welfare points: {state.welfare[power]}" if state.welfare_rules else ""
        name = f"{power} (you)" if power == you else power
        lines.append(f"{name}: {holdings if position.in_play(power) else 'eliminated'}{welfare}")
    lines.append(f"Unowned centres: {listed(centre for centre, owner in position.centres.items() if not owner)}")
    for unit, (power, retreats) in position.dislodged.items():
        lines.append(f"Dislodged: {power}'s {unit}, which can retreat to {listed(retreats)}")
    return lines


def _talks(state: State, power: str) -> list[list[str]]:
    memory, offers = state.memories[power], state.pacts.offers_of(power)
    pacts = [f"Your pacts: {listed(f'{pact.label(power)} ({_term(pact)})' for pact in state.pacts.of(power))}"]
    for heading, items in (
        ("Offered to you", [pact.label(power) for pact in offers if pact.partner == power]),
        ("Your offers, not yet answered", [pact.label(power) for pact in offers if pact.proposer == power]),
    ):
        if items:
            pacts.append(f"{heading}: {listed(items)}")
    pacts.append(f"Your cooperation so far: {state.pacts.records[power].cooperation}")
    return [
        [f"Your own summary: {quoted(memory.summary)}"] if memory.summary else [],
        ["Latest messages, oldest first:", *map(str, memory.messages)] if memory.messages else ["No messages yet."],
        ["Latest on your pacts, and on breaches by anyone:", *memory.news] if memory.news else [],
        _records(state, power),
        pacts,
    ]


def _records(state: State, you: str) -> list[str]:
    record, lines = state.pacts.records[you], []
    for power in state.in_play():
        facts = []
        if broken := [breach for breach in state.pacts.breaches.elements() if breach.power == power]:
            victims = listed(sorted({breach.victim for breach in broken}))
            tempted = sum(breach.occasion == OPEN for breach in broken)
            facts.append(f"broke its word {_times(len(broken), tempted)}, to {victims}")
        if kept := sum(count for (partner, _), count in record.kept_by.items() if partner == power):
            facts.append(f"kept its word to you {_times(kept, record.kept_by[power, OPEN])}")
        given, received = record.supports_given[power], record.supports_received[power]
        if given or received:
            facts.append(f"gave you {counted(received, 'agreed support')} and had {given} from you")
        if needless := state.pacts.needless_requests[power]:
            facts.append(f"made {counted(needless, 'needless request')} for support")
        if facts:
            lines.append(f"{power}{' (you)' * (power == you)}: {'; '.join(facts)}")
    return ["Each power's record:", *lines] if lines else []


def _times(count: int, tempted: int) -> str:
    return f"{counted(count, 'time')} ({tempted} while a centre lay open to it)"


def _term(pact: Pact) -> str:
    if pact.kind in SEASONS or pact.ending:
        return f"seasons left: {1 if pact.ending else SEASONS[pact.kind] - pact.seasons}"
    return f"seasons so far: {pact.seasons}"
