"""Draws the roles and the secret history again, from what one seat knows and by the rules."""

from collections import Counter
from random import Random

from games.werewolf.knowledge import known_roles
from games.werewolf.settings import DOCTOR, SEER, WEREWOLF
from games.werewolf.state import Round, State


def redraw(state: State, seat: int, rng: Random) -> None:
    """Speeches may be lies, so they count for nothing. The others' notes and chances are left empty."""
    unknown = [other for other, role in enumerate(known_roles(state, seat)) if role is None]
    roles = sorted(state.roles[other] for other in unknown)
    while True:
        rng.shuffle(roles)
        for other, role in zip(unknown, roles, strict=True):
            state.roles[other] = role
        if _roles_fit(state, seat):
            break
    living = list(range(len(state.roles)))
    for past in state.rounds:
        _redraw_night(state, past, living, seat, rng)
        living = [other for other in living if other != past.killed]
        if past.votes and not state.settings.open_votes:
            past.votes = _votes(past, living, seat, rng)
        past.notes = {writer: text for writer, text in past.notes.items() if writer == seat}
        past.guesses = [guess for guess in past.guesses if guess.seat == seat]
        living = [other for other in living if other != past.exiled]


def _roles_fit(state: State, seat: int) -> bool:
    """Whether these roles could have led to the deaths so far without ending the match sooner."""
    living, pack = list(range(len(state.roles))), state.holders(WEREWOLF)
    for past in state.rounds:
        saved = past.attacked is not None and past.killed is None
        if past.killed in pack or (saved and not _savable(state, past, living, seat)):
            return False
        for gone in (past.killed, past.exiled):
            if gone is not None:
                if not 0 < 2 * sum(wolf in living for wolf in pack) < len(living):
                    return False
                living.remove(gone)
    return state.decided_winner() == state.winner


def _savable(state: State, night: Round, living: list[int], seat: int) -> list[int]:
    """Who may have been attacked on a night when nobody died."""
    prey = [other for other in living if state.roles[other] != WEREWOLF]
    if state.roles[seat] == WEREWOLF:
        prey = [other for other in prey if other == night.attacked]
    if any(doctor in living and doctor != seat for doctor in state.holders(DOCTOR)):
        return prey
    return [other for other in prey if other == night.protected.get(seat)]


def _redraw_night(state: State, night: Round, living: list[int], seat: int, rng: Random) -> None:
    def others(role: str) -> list[int]:
        return [holder for holder in state.holders(role) if holder in living and holder != seat]

    if state.roles[seat] != WEREWOLF or not (night.dawned or night.hunter == seat):
        night.hunter = rng.choice(others(WEREWOLF))
    if not night.dawned:
        return
    protected = _own(night.protected, seat)
    if night.attacked is not None:
        night.attacked = rng.choice(_savable(state, night, living, seat)) if night.killed is None else night.killed
        survivors = [other for other in living if other != night.killed]
        protected |= {doctor: rng.choice(survivors) for doctor in others(DOCTOR)}
        if night.killed is None and night.attacked not in protected.values():
            protected[rng.choice(others(DOCTOR))] = night.attacked
    investigated = _own(night.investigated, seat)
    for seer in others(SEER):
        seen = {seer, *(past.investigated.get(seer) for past in state.rounds[: night.number - 1])}
        if unseen := [other for other in living if other not in seen]:
            investigated[seer] = rng.choice(unseen)
    night.protected, night.investigated = dict(sorted(protected.items())), dict(sorted(investigated.items()))


def _votes(day: Round, living: list[int], seat: int, rng: Random) -> dict[int, int]:
    """Secret ballots with the outcome that was announced."""
    own, majority = _own(day.votes, seat), len(living) // 2 + 1
    while True:
        votes = {voter: rng.choice([other for other in living if other != voter]) for voter in living} | own
        if day.exiled is not None:
            free = [voter for voter in living if voter not in (seat, day.exiled)]
            return votes | dict.fromkeys(rng.sample(free, majority - (own.get(seat) == day.exiled)), day.exiled)
        if max(Counter(votes.values()).values()) < majority:
            return votes


def _own(choices: dict[int, int], seat: int) -> dict[int, int]:
    return {seat: choices[seat]} if seat in choices else {}
