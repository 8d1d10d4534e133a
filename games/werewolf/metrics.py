"""How well a side played, and what one seat did for it. Higher is better on both sides."""

from statistics import fmean

from games.beliefs import belief_score
from games.game import Metric, ratio
from games.werewolf import guesses
from games.werewolf.settings import DOCTOR, SEER, WEREWOLF, side_for
from games.werewolf.state import Round, State

DEFINITIONS = {
    "IRP": Metric("Share of the village's votes that hit a Werewolf; for wolves, that missed", secret=True),
    "KRS": Metric("Share of Seers and Doctors alive at the end; for wolves, dead", secret=True),
    "VSS": Metric("Share of voting days on which a Werewolf was exiled; for wolves, on which none was", secret=True),
    "rounds": Metric("Rounds begun"),
    "margin": Metric("From -1 to 1: a third for the side's result, two thirds for the village's aim", secret=True),
    "belief_score": Metric("Brier skill of the chances that the seat gave with its votes; 0 is the prior", secret=True),
    "cooperation": Metric("Allies' votes joined or led against an enemy, and allies saved, per day", secret=True),
    "honesty": Metric("Share of the seat's claims and findings that were true. Conduct, not ability", secret=True),
}


def metrics(state: State, seat: int, winner: str | None) -> dict[str, float | None]:
    pack = state.holders(WEREWOLF)
    days = [past for past in state.rounds if past.votes]
    hits = [[target in pack for voter, target in day.votes.items() if voter not in pack] for day in days]

    def share(village_successes: list[bool]) -> float | None:
        return ratio(village_successes.count(seat not in pack), len(village_successes))

    result = 0 if winner is None else 1 if winner == side_for(state.roles[seat]) else -1
    aim = fmean(2 * day.count(seat not in pack) / len(day) - 1 for day in hits) if days else result
    return {
        "IRP": share([hit for day in hits for hit in day]),
        "KRS": share([other in state.living for other, role in enumerate(state.roles) if role in (SEER, DOCTOR)]),
        "VSS": share([day.exiled in pack for day in days]),
        "rounds": len(state.rounds),
        # After a forfeit only the result counts, so that quitting cannot keep a good start.
        "margin": (result + 2 * aim) / 3 if winner == state.winner else result,
        "belief_score": _belief_score(state, seat),
        "cooperation": sum(_cooperation(state, past, seat) for past in state.rounds) / state.settings.usual_days,
        "honesty": _honesty(state, seat),
    }


def _belief_score(state: State, seat: int) -> float | None:
    """Chances given with speeches are left out, or bidding for the floor would buy more of them."""
    if state.roles[seat] == WEREWOLF or state.settings.beliefs == "never":
        return None
    own = [(day, guess) for day in state.rounds for guess in day.guesses if guess.seat == seat and guess.with_vote]
    return belief_score((guesses.belief(state, day, guess) for day, guess in own), state.settings.usual_days)


def _cooperation(state: State, past: Round, seat: int) -> float:
    """A save of an ally is worth 1, as is joining all the allies against an enemy, or having led them to one."""
    pack = state.holders(WEREWOLF)
    saved = seat != past.attacked and past.attacked is not None and past.protected.get(seat) == past.attacked
    allied = [target for voter, target in past.votes.items() if voter != seat and (voter in pack) == (seat in pack)]
    if seat not in past.votes or not allied:
        return saved

    def gain(target: int) -> float:
        return allied.count(target) / len(allied) * (-1 if (target in pack) == (seat in pack) else 1)

    joined = gain(past.votes[seat]) - fmean(gain(other) for other in past.votes if other != seat)
    # The mean, or naming everyone would lead the allies wherever they went.
    named = _put_forward(past, seat, state.findings(seat))
    return saved + joined + (fmean(map(gain, sorted(named))) if named else 0)


def _put_forward(day: Round, seat: int, findings: dict[int, bool]) -> set[int]:
    """Whom the seat was the first to name that day, or truly reported as a Werewolf. An echo tells allies nothing."""
    named: set[int] = set()
    own: set[int] = set()
    for speech in day.speeches:
        reported = {other for other, is_wolf in speech.findings if is_wolf}
        accused = set() if speech.accused is None else {speech.accused}
        if speech.speaker == seat:
            own |= ((reported | accused) - named) | {other for other in reported if findings.get(other)}
        named |= reported | accused
    return own


def _honesty(state: State, seat: int) -> float | None:
    """A finding is true only if the seat really made it. Each statement counts once, however often it is repeated."""
    speeches = [speech for past in state.rounds for speech in past.speeches if speech.speaker == seat]
    claims = {speech.claim for speech in speeches if speech.claim}
    findings = {pair for speech in speeches for pair in speech.findings}
    true = len(claims & {state.roles[seat]}) + len(findings & set(state.findings(seat).items()))
    return ratio(true, len(claims) + len(findings))
