"""What a seat knows. Drawings and bots start from its snapshot."""

from typing import TypedDict, TypeVar

from games.werewolf.settings import WEREWOLF
from games.werewolf.state import Phase, Round, Speech, State

_Choice = TypeVar("_Choice", int, str)


class Statement(TypedDict):
    """The structured part of a speech."""

    by: int
    claim: str | None
    findings: list[list[int]]
    """Each a seat, and whether it is said to be a Werewolf."""
    accused: int | None


class RoundSnapshot(TypedDict):
    """`protected`, `investigated`, `votes` and `notes` pair a seat with its choice, for the choices that are known."""

    dawned: bool
    attacked: int | None
    protected: list[list[int]]
    investigated: list[list[int]]
    killed: int | None
    statements: list[Statement]
    voted: bool
    votes: list[list[int]]
    notes: list[list[int | str]]
    exiled: int | None


class WerewolfSnapshot(TypedDict):
    seat: int | None
    names: list[str]
    roles: list[str | None]
    mix: dict[str, int]
    living: list[int]
    phase: Phase
    speaker: int | None
    max_rounds: int
    speech_length: int
    open_votes: bool
    first_night: str
    winner: str | None
    rounds: list[RoundSnapshot]
    chat: list[dict[str, str]]
    """The words of the latest debate."""


def known_roles(state: State, seat: int | None) -> list[str | None]:
    if seat is None or state.phase == "over":
        return list(state.roles)
    known = {seat, *(past.investigated.get(seat) for past in state.rounds)}
    if state.roles[seat] == WEREWOLF:
        known.update(state.holders(WEREWOLF))
    return [role if other in known else None for other, role in enumerate(state.roles)]


def latest_debate(state: State) -> Round:
    """Today's or, until dawn, yesterday's."""
    return next((past for past in reversed(state.rounds) if past.dawned), state.today)


def known_to(state: State, seat: int | None) -> WerewolfSnapshot:
    return {
        "seat": seat,
        "names": list(state.names),
        "roles": known_roles(state, seat),
        "mix": state.settings.mix,
        "living": list(state.living),
        "phase": state.phase,
        "speaker": state.speaker if state.phase == "speak" else None,
        "max_rounds": state.settings.max_rounds,
        "speech_length": state.settings.speech_length,
        "open_votes": state.settings.open_votes,
        "first_night": state.settings.first_night,
        "winner": state.winner,
        "rounds": [_round(state, past, seat) for past in state.rounds],
        "chat": [{"from": state.names[s.speaker], "to": "all", "text": s.text} for s in latest_debate(state).speeches],
    }


def _round(state: State, past: Round, seat: int | None) -> RoundSnapshot:
    def own(choices: dict[int, _Choice], public: bool = False) -> list[list[int | _Choice]]:
        return [[actor, choice] for actor, choice in choices.items() if public or seat in (None, actor)]

    in_pack = seat is None or state.roles[seat] == WEREWOLF
    return {
        "dawned": past.dawned,
        "attacked": past.attacked if in_pack else None,
        "protected": own(past.protected),
        "investigated": own(past.investigated),
        "killed": past.killed,
        "statements": [_statement(speech) for speech in past.speeches],
        "voted": bool(past.votes),
        "votes": own(past.votes, state.settings.open_votes),
        "notes": own(past.notes),
        "exiled": past.exiled,
    }


def _statement(speech: Speech) -> Statement:
    findings = [list(pair) for pair in speech.findings]
    return {"by": speech.speaker, "claim": speech.claim, "findings": findings, "accused": speech.accused}
