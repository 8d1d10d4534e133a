"""The course of a year: what happens once everyone asked has answered."""

from collections.abc import Callable, Iterable, Sequence

from games.beliefs import Belief, Utterance
from games.diplomacy import asking, conduct, engine
from games.diplomacy.board import FIRST_YEAR, POWERS, SOLO, listed
from games.diplomacy.pacts import REQUEST, News
from games.diplomacy.position import Given
from games.diplomacy.state import (
    ADJUSTMENTS,
    AUTUMN,
    EVERYONE,
    MOVEMENT,
    RETREATS,
    SPRING,
    WINTER,
    Message,
    Played,
    State,
)
from games.forms import chances_in, labels_in

Tell = Callable[[Sequence[str], str], None]
"""Logs an event for the powers that witness it."""


def resolve(state: State, tell: Tell) -> None:
    _note_beliefs(state)
    if state.talking:
        _deliver(state, tell)
        state.round += 1
    else:
        _carry_out(state, tell)
        state.round = 1
        _move_on(state, tell)
    state.answers = {}


def _note_beliefs(state: State) -> None:
    """Their truth is filled in once the season's orders are known."""
    for power, answer in sorted(state.answers.items()):
        if priors := conduct.priors(state, power):
            stated = chances_in(answer, asking.KEEPS)
            state.beliefs.append(Belief(POWERS.index(power), state.period, state.round - 1, stated, priors, {}))


def _note_utterance(state: State, sender: str, hearers: Sequence[str]) -> None:
    """Whatever else it says, a message is taken to ask for trust in its sender."""
    if state.settings.beliefs != "never":
        when = POWERS.index(sender), state.period, state.round - 1
        listeners = [POWERS.index(power) for power in hearers if power != sender]
        state.utterances += [Utterance(*when, (seat,), {sender: True}, (sender,)) for seat in listeners]


def _deliver(state: State, tell: Tell) -> None:
    answers = dict(sorted(state.answers.items()))
    for sender, answer in answers.items():
        for recipient in (*POWERS, EVERYONE):
            if text := str(answer.get(asking.message_field(recipient), "")).strip():
                message = Message(f"{state.date}, round {state.round}", sender, recipient, text)
                hearers = POWERS if recipient == EVERYONE else (sender, recipient)
                state.all_messages.append(message)
                for power in hearers:
                    state.memories[power].messages.append(message)
                tell(hearers, str(message))
                _note_utterance(state, sender, hearers)
    proposed = []
    for power, answer in answers.items():
        if labels := answer.get(asking.PROPOSE):
            proposed += [pact for label, pact in asking.proposable(state, power).items() if label in labels]
    state.pacts.needless_requests.update(
        pact.proposer for pact in proposed if pact.kind == REQUEST and state.position.is_needless(pact.subject)
    )
    accepted = {power: labels_in(answer.get(asking.ACCEPT, ())) for power, answer in answers.items()}
    left = {power: labels_in(answer.get(asking.LEAVE, ())) for power, answer in answers.items()}
    _report(state, tell, state.pacts.negotiate(accepted, left, proposed))


def _carry_out(state: State, tell: Tell) -> None:
    before, orders = state.position, []
    for power, answer in sorted(state.answers.items()):
        orders += [Given(power, order) for order in asking.orders_in(answer)]
        if summary := str(answer.get(asking.SUMMARY, "")).strip():
            state.memories[power].summary = summary
    if state.phase == MOVEMENT:
        state.position, orders = engine.moved(before, orders)
        state.last_movement = Played(state.date, orders)
    elif state.phase == RETREATS:
        state.position, orders = before.retreated(orders)
    else:
        state.position = before.adjusted(orders)
    if orders:
        state.history.append(Played(state.title, orders))
        for line in state.history[-1].lines():
            tell(POWERS, f"{state.title}, {line}")
    _report(state, tell, conduct.review(state, before, orders))
    _note_eliminations(state, tell, [power for power in POWERS if before.in_play(power)])


def _move_on(state: State, tell: Tell) -> None:
    if state.position.dislodged:
        state.phase = RETREATS
    elif state.season == WINTER:
        _end_winter(state, tell)
    else:
        _report(state, tell, state.pacts.end_season())
        if state.season == SPRING:
            state.season, state.phase = AUTUMN, MOVEMENT
        else:
            _end_autumn(state, tell)


def _end_autumn(state: State, tell: Tell) -> None:
    before, playing = state.position, state.in_play()
    state.position = before.captured()
    state.pacts.end_year(state.position)
    for power in POWERS:
        if taken := [centre for centre in state.position.centres_of(power) if before.centres[centre] != power]:
            tell(POWERS, f"{state.date}: {power} takes {listed(taken)}.")
    _note_eliminations(state, tell, playing)
    if not state.welfare_rules:
        for power in POWERS:
            if (count := len(state.position.centres_of(power))) >= SOLO:
                state.ending = f"{power} holds {count} centres."
        # The last winter cannot change who owns what, so nobody is asked about it.
        if not state.ending and _is_last_year(state):
            state.ending = f"The year limit: centres after {state.year} decide."
    if not state.ending:
        state.season, state.phase = WINTER, ADJUSTMENTS
        if state.year == state.settings.last_year:
            _end_winter(state, tell)


def _end_winter(state: State, tell: Tell) -> None:
    if state.welfare_rules:
        for power in POWERS:
            # Anyone would disband all in the last winter, so nobody is asked to.
            free = len(state.position.units_of(power)) if state.year == state.settings.last_year else 0
            state.welfare[power] += state.position.surplus(power) + free
        tell(POWERS, f"{state.date}, welfare points: {listed(f'{p} {n}' for p, n in state.welfare.items())}.")
    if _is_last_year(state):
        state.ending = f"Welfare points after {state.year} decide."
    else:
        state.year, state.season, state.phase = state.year + 1, SPRING, MOVEMENT


def _is_last_year(state: State) -> bool:
    return state.year - FIRST_YEAR + 1 == state.settings.years_played


def _note_eliminations(state: State, tell: Tell, playing: Sequence[str]) -> None:
    for power in playing:
        if not state.position.in_play(power):
            tell(POWERS, f"{state.date}: {power} is eliminated.")
            state.pacts.forget_the_eliminated(state.position)


def _report(state: State, tell: Tell, news: Iterable[News]) -> None:
    for parties, event in news:
        line = f"[{state.date}] {event}"
        tell(parties, line)
        for power in parties:
            state.memories[power].news.append(line)
