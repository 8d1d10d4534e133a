"""The form for each phase, and how an answer reads in terms of seats."""

from collections.abc import Iterable
from functools import partial
from random import Random

from games.forms import Answer, Chances, Decision, Field, OneOf, SeveralOf, Text, chances_in, when_left_out
from games.werewolf.packs import possible_packs, prior
from games.werewolf.settings import DOCTOR, NOBODY, SEER, WEREWOLF
from games.werewolf.state import Guess, Speech, State

SLEEP = "Sleep"
NO_CLAIM = "No claim"
CHANCES = "wolves"
BIDS = {
    "0": "I would rather listen",
    "1": "I have a passing thought",
    "2": "I have something useful to add",
    "3": "it is urgent",
    "4": "I must answer or reveal something now",
}
_AT_NIGHT = {
    WEREWOLF: ("attack", "You hunt for the pack tonight. Whom do you attack?"),
    DOCTOR: ("protect", "Whom do you protect tonight?"),
    SEER: ("investigate", "Whose role do you want to learn tonight?"),
}


def finding(name: str, is_wolf: bool) -> str:
    return f"{name} is a Werewolf" if is_wolf else f"{name} is innocent"


def decision_for(state: State, seat: int) -> Decision:
    if state.phase == "night":
        if not (targets := state.night_targets(seat)):
            return Decision(seat, "You have nothing to do tonight.", [OneOf([SLEEP])], "sleep")
        kind, question = _AT_NIGHT[state.roles[seat]]
        return Decision(seat, question, [OneOf(_names(state, targets))], kind)
    if state.phase == "bid":
        return Decision(seat, "How much do you want to speak next?", [OneOf(list(BIDS), notes=BIDS)], "bid")
    others = _names(state, (other for other in state.living if other != seat))
    if state.phase == "speak":
        fields, private = _speech_fields(state, others), _chances_field(state, seat, voting=False)
        heard = "every field but your chances" if private else "every field"
        question = f"You have the floor. Everyone hears {heard}, and any of them may be a lie."
        idle = partial(_idle_speech, fields)
        return Decision(seat, question, [*private, *fields], "speak", sampler=idle, fallback_to_defaults=True)
    notes = "private: what to remember of today's debate, whose words you will not see tomorrow"
    fields = [
        *_chances_field(state, seat, voting=True),
        OneOf(others, name="vote"),
        Text(name="notes", about=notes, max_length=state.settings.notes_length, default=""),
    ]
    return Decision(seat, f"Vote to exile a player. It takes {len(state.living) // 2 + 1} votes.", fields, "vote")


def speech_from(state: State, seat: int, answer: Answer) -> Speech:
    said = [(other, is_wolf) for other in state.living for is_wolf in (True, False)]
    return Speech(
        seat,
        str(answer["say"]),
        None if answer["claim"] == NO_CLAIM else str(answer["claim"]),
        tuple(pair for pair in said if finding(state.names[pair[0]], pair[1]) in answer.get("findings", ())),
        None if answer["accuse"] == NOBODY else state.names.index(str(answer["accuse"])),
    )


def guess_from(state: State, seat: int, answer: Answer) -> Guess | None:
    voting = state.phase == "vote"
    if not (shown := _prior(state, seat, voting=voting)):
        return None
    return Guess(seat, len(state.today.speeches), voting, dict(chances_in(answer, CHANCES)), shown)


def _prior(state: State, seat: int, *, voting: bool) -> dict[str, float]:
    """Empty for a seat that is not asked, as it has nothing to guess or the settings say so."""
    settings, seats = state.settings, len(state.roles)
    if state.roles[seat] == WEREWOLF or settings.beliefs not in (("always", "votes") if voting else ("always",)):
        return {}
    packs = possible_packs(seats, settings.werewolves, state.departures())
    chances = prior(packs, seats, state.findings(seat) | {seat: False})
    return {state.names[other]: chance for other, chance in chances.items()}


def _chances_field(state: State, seat: int, *, voting: bool) -> list[Field]:
    shown = _prior(state, seat, voting=voting)
    about = "how likely each is to be a Werewolf, exiled players included"
    return [Chances(list(shown), default=shown, name=CHANCES, about=about)] if shown else []


def _speech_fields(state: State, others: list[str]) -> list[Field]:
    """The same for every role, so that anyone can say whatever a Seer could."""
    roles = [role for role, count in state.settings.mix.items() if count and role != WEREWOLF]
    fields: list[Field] = [
        Text(name="say", about="your speech", max_length=state.settings.speech_length, default=""),
        OneOf([NO_CLAIM, *roles], name="claim", about="the role you say you hold", default=NO_CLAIM),
    ]
    if state.settings.seers:
        findings = [finding(name, is_wolf) for name in others for is_wolf in (True, False)]
        about = "what you say you learned at night; giving any is a claim to be a Seer"
        most = min(state.today.number, len(others))
        fields.append(SeveralOf(findings, name="findings", about=about, at_most=most, default=()))
    return [*fields, OneOf([NOBODY, *others], name="accuse", about="whom you ask the table to exile", default=NOBODY)]


def _idle_speech(fields: list[Field], rng: Random) -> Answer:
    """A random player accuses but claims nothing."""
    defaults: Answer = {field.name: value for field in fields if (value := when_left_out(field)) is not None}
    return defaults | {"accuse": fields[-1].sample(rng)}


def _names(state: State, seats: Iterable[int]) -> list[str]:
    return [state.names[seat] for seat in seats]
