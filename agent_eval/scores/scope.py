"""Which players, games and matches a scoreboard covers."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from agent_eval.scores.measurements import Observation, Sample
from games._common.errors import InputError, unknown
from games._common.settings import composed, fold
from games._common.wording import counted

Samples = Mapping[str, list[Sample]]
"""By player."""


@dataclass(frozen=True)
class Scope:
    """An empty list means all."""

    games: Sequence[str] = ()
    players: Sequence[str] = ()
    shared: bool = False
    """Keep only the matches that every selected player has played."""

    def narrowed(self, samples: Samples) -> Samples:
        """To the chosen players and games."""
        players = _named("player", self.players, samples)
        games = _named("game", self.games, {sample.conditions.game for player in players for sample in samples[player]})
        chosen = {player: [one for one in samples[player] if one.conditions.game in games] for player in players}
        return {player: own for player, own in chosen.items() if own}


def _named(kind: str, given: Iterable[str], known: Collection[str]) -> list[str]:
    found = []
    for name in map(composed, given):
        alike = [name] if name in known else [other for other in known if fold(other) == fold(name)]
        if len(alike) != 1:
            raise InputError(f"--{kind}s: {unknown(kind, name, known)}")
        found += alike
    return sorted(set(found or known))


def in_common(samples: Samples) -> tuple[Samples, list[str]]:
    """Each player's matches whose scene, seed, seats and opponents all have met; and a note for each that had more."""

    def slot(sample: Sample, seen: Observation) -> Hashable:
        # In a round robin each player meets the others, which is the same test for all.
        outsiders = tuple(opponent for opponent in sample.conditions.opponents if opponent not in samples)
        return sample.conditions._replace(opponents=outsiders), seen.seed, seen.seats

    slots = [{slot(sample, seen) for sample in own for seen in sample.observations} for own in samples.values()]
    common = set.intersection(*slots) if slots else set()
    kept, notes = {}, []
    for player, own in samples.items():
        parts = [sample.only([seen for seen in sample.observations if slot(sample, seen) in common]) for sample in own]
        kept[player] = [part for part in parts if part.observations]
        if more := sum(len(one.observations) for one in own) - sum(len(part.observations) for part in parts):
            notes.append(f"{player}: left out {counted(more, 'match')} that not all the others have played.")
    if slots and not common:
        notes = ["The players have no match in common. Name fewer with --players, or play the same suite with each."]
    return kept, notes
