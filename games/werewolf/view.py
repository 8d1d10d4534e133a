"""The match in words: events for the log, and one seat's view."""

from collections.abc import Iterator, Sequence

from games.text import quoted
from games.werewolf.knowledge import latest_debate
from games.werewolf.questions import finding
from games.werewolf.settings import VILLAGE, WEREWOLF
from games.werewolf.state import Round, Speech, State

Event = tuple[Sequence[int], str]
"""The witnesses, and what they learn."""


def night_events(state: State, past: Round) -> Iterator[Event]:
    if not past.dawned:
        return
    names, when = state.names, f"Night {past.number}"
    if past.attacked is not None:
        yield state.holders(WEREWOLF), f"{when}, in secret: {names[past.hunter]} attacked {names[past.attacked]}."
    for doctor, target in past.protected.items():
        yield [doctor], f"{when}, in secret: {names[doctor]} protected {names[target]}."
    for seer, target in past.investigated.items():
        yield [seer], f"{when}, in secret: {names[seer]} learned that {names[target]} is a {state.roles[target]}."
    fate = "attacked" if past.attacked is None else "killed"
    yield range(len(names)), f"{when}: {'nobody' if past.killed is None else names[past.killed]} was {fate}."


def vote_events(state: State, past: Round) -> Iterator[Event]:
    if not past.votes:
        return
    names, when, everyone = state.names, f"Day {past.number}", range(len(state.names))
    ballots = {voter: f"{names[voter]} voted against {names[target]}" for voter, target in past.votes.items()}
    if state.settings.open_votes:
        yield everyone, f"{when}: {'; '.join(ballots.values())}."
    else:
        yield from (([voter], f"{when}, in secret: {ballot}.") for voter, ballot in ballots.items())
    outcome = "no majority, so nobody" if past.exiled is None else names[past.exiled]
    yield everyone, f"{when}: {outcome} was exiled."
    for writer, text in past.notes.items():
        yield [writer], f"{when}, in secret: {names[writer]} noted {quoted(text)}"


def _assertions(names: list[str], speech: Speech) -> list[str]:
    """The structured part of a speech, in words."""
    parts = [f"claims {speech.claim}"] if speech.claim else []
    parts += [f"reports that {finding(names[seat], is_wolf)}" for seat, is_wolf in speech.findings]
    return parts if speech.accused is None else [*parts, f"accuses {names[speech.accused]}"]


def speech_line(state: State, speech: Speech) -> str:
    """The free text comes last and in quotes, so nothing in it can pass for the structured part."""
    stated = "; ".join(_assertions(state.names, speech))
    speaker = state.names[speech.speaker]
    if stated:
        return f"{speaker} [{stated}] says {quoted(speech.text) if speech.text else 'nothing more'}"
    return f"{speaker} says {quoted(speech.text) if speech.text else 'nothing'}"


def _identity(state: State, seat: int) -> str:
    role = state.roles[seat]
    if role != WEREWOLF:
        return f"You are {state.names[seat]}, a {role}. You win with the village, when no Werewolf is left."
    pack = ", ".join(state.names[wolf] for wolf in state.holders(WEREWOLF) if wolf != seat)
    partners = f"Your pack: {pack}." if pack else "You are the only one."
    return f"You are {state.names[seat]}, a Werewolf. {partners} You win when Werewolves are half of the living."


def ending(state: State) -> str:
    if state.winner is None:
        return f"Neither side had won after round {state.today.number}."
    if state.winner == VILLAGE:
        return "The village wins: no Werewolf is left."
    return "The wolves win: they are half of the living."


def unmasking(state: State) -> str:
    return f"The roles were: {', '.join(map(' '.join, zip(state.names, state.roles, strict=True)))}."


def describe(state: State, seat: int) -> str:
    lines = [_identity(state, seat)]
    if found := [finding(state.names[other], is_wolf) for other, is_wolf in state.findings(seat).items()]:
        lines.append(f"Your findings so far: {'; '.join(found)}.")
    if seat not in state.living:
        lines.append("You are out of the game, but share your side's result.")
    if state.phase == "over":
        lines.append(unmasking(state))
    else:
        time = "Night" if state.phase == "night" else "Day"
        lines.append(f"It is {time} {state.today.number} of at most {state.settings.max_rounds}.")
    lines.append(f"Alive ({len(state.living)}): {', '.join(state.names[other] for other in state.living)}")
    debate = latest_debate(state)
    story = []
    for past in state.rounds:
        story += [event for witnesses, event in night_events(state, past) if seat in witnesses]
        if past is debate and past.speeches:
            story += [f"Day {past.number}, the debate:", *(f"  {speech_line(state, s)}" for s in past.speeches)]
        else:
            story += _on_record(state, past)
        story += [event for witnesses, event in vote_events(state, past) if seat in witnesses]
    if story:
        lines += ["", "What you know, oldest first:", *story]
    if state.phase in ("bid", "speak"):
        lines += ["", f"Next is speech {len(debate.speeches) + 1} of {state.speeches_today()}; then comes the vote."]
    return "\n".join(lines)


def _on_record(state: State, past: Round) -> list[str]:
    """What remains of an earlier debate: each speaker's claims, findings and accusations, without repeats."""
    stated: dict[int, dict[str, None]] = {}
    for speech in past.speeches:
        stated.setdefault(speech.speaker, {}).update(dict.fromkeys(_assertions(state.names, speech)))
    return [f"Day {past.number}: {state.names[by]} [{'; '.join(parts)}]" for by, parts in stated.items() if parts]
