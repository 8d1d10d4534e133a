"""The forms: press, movement, retreats and adjustments."""

from collections.abc import Mapping, Sequence
from functools import partial
from random import Random

from games._common.errors import IllegalMove
from games.diplomacy import conduct, engine, notation, refusals
from games.diplomacy.board import POWERS, province, reach
from games.diplomacy.pacts import ALLIANCE, Pact
from games.diplomacy.position import parsed
from games.diplomacy.state import AUTUMN, EVERYONE, MOVEMENT, PRESS, RETREATS, WINTER, State
from games.forms import MOVE, Answer, Chances, Decision, Field, OneOf, SeveralOf, Text, labels_in

PROPOSE, ACCEPT, LEAVE, SUMMARY, KEEPS = "propose", "accept", "leave", "summary", "keeps_pacts"
MAX_PROPOSALS = 3
SUMMARY_LENGTH = 1500


def decisions(state: State) -> list[Decision]:
    """Who is asked follows from the board alone."""
    if state.talking:
        powers = state.talkers()
        return [_press(state, power) for power in powers] if len(powers) > 1 else []
    form = {MOVEMENT: _movement, RETREATS: _retreats}.get(state.phase, _adjustments)
    return [decision for power in POWERS if (decision := form(state, power))]


def message_field(recipient: str) -> str:
    return f"to_{recipient.lower()}"


def unit_field(unit: str) -> str:
    """Hosted schemas take no spaces or slashes in a name. The reply reader takes `F STP/SC` for `F_STP_SC`."""
    return unit.replace(" ", "_").replace("/", "_")


def orders_in(answer: Answer) -> list[str]:
    return sorted(order for name, value in answer.items() if name not in (SUMMARY, KEEPS) for order in labels_in(value))


def proposable(state: State, power: str) -> dict[str, Pact]:
    """An offer needs a later round for its answer and orders to follow; a support needs both within the season."""
    more_rounds = state.round < state.rounds
    too_late = state.season == WINTER or (state.season == AUTUMN and not more_rounds)
    if too_late and state.year == state.settings.last_year:
        return {}
    others = [other for other in state.talkers() if other != power]
    return state.pacts.proposable(power, state.position, others, supports=more_rounds and state.phase == MOVEMENT)


def _belief_fields(state: State, power: str) -> list[Field]:
    priors = conduct.priors(state, power)
    about = "how likely each is to keep all its pacts with you in this season's movement"
    return [Chances(list(priors), default=priors, name=KEEPS, about=about)] if priors else []


def _press(state: State, power: str) -> Decision:
    fields: list[Field] = [
        Text(name=message_field(recipient), max_length=state.settings.message_length, default="")
        for recipient in (*state.talkers(), EVERYONE)
        if recipient != power
    ]
    offers = [pact.label(power) for pact in state.pacts.offers if pact.partner == power]
    alliances = [pact.label(power) for pact in state.pacts.of(power) if pact.kind == ALLIANCE and not pact.ending]
    for name, about, labels, most in (
        (ACCEPT, "offers made to you; the rest are declined", offers, len(offers)),
        (PROPOSE, "pacts to offer", list(proposable(state, power)), MAX_PROPOSALS),
        (LEAVE, "alliances to end after the coming movement and its retreats", alliances, len(alliances)),
    ):
        if labels:
            most = min(most, len(labels))
            fields.append(SeveralOf(labels, name=name, about=about, at_most=most, default=(), notation=True))
    fields += _belief_fields(state, power)
    question = f"{state.date}, {state.step}. Send messages and deal with pacts. Every field may be left empty."
    return Decision(POWERS.index(power), question, fields, PRESS, fallback_to_defaults=True)


def _movement(state: State, power: str) -> Decision | None:
    legal = engine.legal_orders(state.position)
    orders = {unit: legal[unit] for unit in state.position.units_of(power)}
    extra: list[Field] = []
    if state.settings.summaries and state.settings.press_rounds:
        about = "private; what to remember of the talks so far; it replaces your last summary unless empty"
        extra.append(Text(name=SUMMARY, about=about, max_length=SUMMARY_LENGTH, default=""))
    extra += _belief_fields(state, power)
    return _unit_form(state, power, "Give each of your units one order.", orders, extra)


def _retreats(state: State, power: str) -> Decision | None:
    orders = {
        unit: [*(f"{unit} R {place}" for place in dislodged.retreats), f"{unit} D"]
        for unit, dislodged in state.position.dislodged.items()
        if dislodged.power == power
    }
    return _unit_form(state, power, "Retreat or disband each dislodged unit.", orders, [])


def _unit_form(
    state: State, power: str, question: str, orders: Mapping[str, Sequence[str]], extra: list[Field]
) -> Decision | None:
    if not orders:
        return None
    lone = len(orders) + len(extra) == 1
    fields: list[Field] = [
        OneOf(
            options,
            name=MOVE if lone else unit_field(unit),
            notes={order: "VIA" for order in options if _needs_convoy(order)},
            notation=True,
            why_not=partial(refusals.for_unit, state.position, options),
            respell=partial(notation.listed_as, options),
        )
        for unit, options in orders.items()
    ]
    return Decision(POWERS.index(power), f"{state.title}. {question}", fields + extra, state.phase)


def _needs_convoy(text: str) -> bool:
    order = parsed(text)
    return order.verb == "-" and order.target not in reach(order.unit)


def _adjustments(state: State, power: str) -> Decision | None:
    position = state.position
    surplus = position.surplus(power)
    builds = [f"{unit} B" for unit in position.buildable(power)] if surplus > 0 else []
    disbands = [f"{unit} D" for unit in position.units_of(power)] if surplus < 0 or state.welfare_rules else []
    if not builds and not disbands:
        return None
    sites = list(dict.fromkeys(map(province, builds)))
    most_built = min(surplus, len(sites)) if builds else 0
    fewest = max(-surplus, 0)
    most_disbanded = len(disbands) if state.welfare_rules else fewest

    def check(answer: Answer) -> None:
        built = [province(order) for order in answer[MOVE] if order in builds]
        if built and len(built) < len(answer[MOVE]):
            raise IllegalMove("You may build or disband in one winter, not both.")
        if len(built) > most_built:
            raise IllegalMove(f"You may build at most {most_built}, not {len(built)}.")
        if twice := [site for site in sites if built.count(site) > 1]:
            raise IllegalMove(f"Only one unit can be built in {twice[0]}.")

    def sampler(rng: Random) -> Answer:
        change = rng.randint(-most_disbanded, most_built - fewest)
        if change <= 0:
            return {MOVE: tuple(rng.sample(disbands, -change))}
        chosen = rng.sample(sites, change)
        return {MOVE: tuple(rng.choice([order for order in builds if province(order) == site]) for site in chosen)}

    choices = [f"build up to {most_built}, one to a province"] if builds else []
    if disbands:
        at_least = "at least " if state.welfare_rules else ""
        choices.append(f"disband {at_least}{fewest}" if fewest else "disband any number")
    question = (
        f"{state.title}. Centres: {len(position.centres_of(power))}. Units: {len(position.units_of(power))}. "
        f"You {'must' if fewest else 'may'} {', or '.join(choices)}."
    )
    if state.welfare_rules:
        question += " You then gain a welfare point for each centre beyond your units."
    field = SeveralOf(
        builds + disbands,
        about="" if fewest else "[] changes nothing",
        at_least=fewest,
        at_most=max(most_built, most_disbanded),
        notation=True,
        why_not=partial(refusals.for_winter, position, power),
        respell=partial(notation.listed_as, builds + disbands),
    )
    return Decision(POWERS.index(power), question, [field], state.phase, check=check, sampler=sampler)
