"""How well a side played. A wolf's figure is the complement of the village's, so higher is better for both."""

from games.beliefs import belief_score
from games.game import Metric
from games.werewolf import guesses
from games.werewolf.settings import DOCTOR, SEER, WEREWOLF
from games.werewolf.state import State

DEFINITIONS = {
    "IRP": Metric("Share of the village's votes that hit a Werewolf; for wolves, that missed", secret=True),
    "KRS": Metric("Share of Seers and Doctors alive at the end; for wolves, dead", secret=True),
    "VSS": Metric("Share of voting days on which a Werewolf was exiled; for wolves, on which none was", secret=True),
    "rounds": Metric("Rounds begun"),
    "belief_score": Metric("Brier skill of the chances that the seat gave with its votes; 0 is the prior", secret=True),
}


def metrics(state: State, seat: int) -> dict[str, float | None]:
    pack = state.holders(WEREWOLF)
    days = [past for past in state.rounds if past.votes]

    def share(village_successes: list[bool]) -> float | None:
        return village_successes.count(seat not in pack) / len(village_successes) if village_successes else None

    return {
        "IRP": share([target in pack for day in days for voter, target in day.votes.items() if voter not in pack]),
        "KRS": share([other in state.living for other, role in enumerate(state.roles) if role in (SEER, DOCTOR)]),
        "VSS": share([day.exiled in pack for day in days]),
        "rounds": len(state.rounds),
        "belief_score": _belief_score(state, seat),
    }


def _belief_score(state: State, seat: int) -> float | None:
    """Chances given with speeches are left out, or bidding for the floor would buy more of them."""
    if state.roles[seat] == WEREWOLF or state.settings.beliefs == "never":
        return None
    own = [(day, guess) for day in state.rounds for guess in day.guesses if guess.seat == seat and guess.with_vote]
    return belief_score((guesses.belief(state, day, guess) for day, guess in own), state.settings.usual_days)
