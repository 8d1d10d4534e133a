"""The chances that seats gave in private, and the speeches between them, in the terms that all games share."""

from games.beliefs import Belief, Utterance
from games.werewolf.settings import WEREWOLF
from games.werewolf.state import Guess, Round, Speech, State


def belief(state: State, day: Round, guess: Guess) -> Belief:
    truth = {name: state.roles[state.names.index(name)] == WEREWOLF for name in guess.prior}
    return Belief(guess.seat, day.number, guess.heard, guess.stated, guess.prior, truth)


def beliefs(state: State) -> list[Belief]:
    return [belief(state, day, guess) for day in state.rounds for guess in day.guesses]


def utterances(state: State) -> list[Utterance]:
    living, made = set(range(len(state.roles))), []
    for day in state.rounds:
        living -= {day.killed}
        for turn, speech in enumerate(day.speeches):
            listeners, by_wolf = tuple(sorted(living - {speech.speaker})), state.roles[speech.speaker] == WEREWOLF
            made.append(Utterance(speech.speaker, day.number, turn, listeners, _urged(state, speech), None, by_wolf))
        living -= {day.exiled}
    return made


def _urged(state: State, speech: Speech) -> dict[str, bool]:
    accused = {} if speech.accused is None else {speech.accused: True}
    return {state.names[seat]: is_wolf for seat, is_wolf in (dict(speech.findings) | accused).items()}
