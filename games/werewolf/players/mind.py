"""What a scripted player does, as chances. `bot` and `stranger` draw from them, and `expert` reads them backwards."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from games.werewolf.knowledge import Statement
from games.werewolf.packs import Pack
from games.werewolf.players.characters import Character
from games.werewolf.players.record import Record
from games.werewolf.players.suspicion import suspicion
from games.werewolf.settings import DOCTOR, SEER, WEREWOLF

Weights = dict[int, float]

LOYALTY = 5.0
"""The suspicion that a wolf takes off a partner when it votes. Only a doomed partner gets its vote."""
_FIRST_NAMED = 0.5
"""In accusers. It settles a tie alike for all, where votes would otherwise split."""
_POSES_AS_DOCTOR = 0.4
_GUARDS_SEER = 0.8


@dataclass(frozen=True, slots=True)
class Mind:
    me: int
    role: str
    character: Character
    pack: Pack = frozenset()
    findings: Mapping[int, bool] = field(default_factory=dict)
    """A Seer's real ones."""

    def suspicion(self, record: Record) -> list[float]:
        """A wolf reasons as the player whom it pretends to be."""
        if self.role == WEREWOLF:
            told = record.findings.get(self.me, {})
            return suspicion(record, self.me, record.claims.get(self.me), told, self.character)
        return suspicion(record, self.me, self.role, self.findings, self.character)

    def leaning(self, record: Record, *, voting: bool) -> Weights:
        """How likely it is to pick each player, in proportion, before a wolf spares its pack."""
        heat, character = self.suspicion(record), self.character
        if voting and (accusers := record.accusers()):
            for seat, count in accusers.items():
                heat[seat] += character.joins * count
            heat[accusers.most_common(1)[0][0]] += character.joins * _FIRST_NAMED
        return {seat: math.exp(heat[seat] / character.whim) for seat in record.living if seat != self.me}

    def sparing(self, *, voting: bool) -> float:
        """The factor on a partner's weight."""
        return math.exp(-(LOYALTY if voting else self.character.spares) / self.character.whim)

    def targets(self, record: Record, *, voting: bool) -> Weights:
        spared = self.sparing(voting=voting)
        weights = self.leaning(record, voting=voting)
        return {seat: weight * spared if seat in self.pack else weight for seat, weight in weights.items()}

    def claiming(self, record: Record) -> tuple[str | None, float]:
        """The role that it may claim if it speaks now, and the chance that it does."""
        me, character = self.me, self.character
        if me in record.claims and self.role == WEREWOLF:
            return record.claims[me], 1
        cornered = record.named_as_wolf(me) or 3 * record.accusers()[me] > len(record.living)
        if self.role in (SEER, DOCTOR):
            has_news = any(self.findings.get(seat) for seat in record.living)
            disputed = len(record.claimants(self.role)) >= record.mix[self.role]
            if me in record.claims or has_news or disputed or cornered:
                return self.role, 1
            return self.role, character.reveals if self.role == SEER else 0
        if self.role != WEREWOLF:
            return None, 0
        seers = record.claimants(SEER)
        if record.mix[SEER] and record.victims.isdisjoint(seers) and self.pack.isdisjoint(record.findings):
            threatened = any(map(record.named_as_wolf, self.pack))
            return SEER, character.counters * (1 if threatened else 0.5) if seers else character.bluffs
        return DOCTOR, _POSES_AS_DOCTOR if cornered and record.mix[DOCTOR] else 0

    def speech(self, record: Record, rng: Random) -> Statement:
        claims, frames, accuses = rng.random(), rng.random(), rng.random()
        invented, accused = lots(record, rng), lots(record, rng)
        role, chance = self.claiming(record)
        said = Statement(by=self.me, claim=role if claims < chance else None, findings=[], accused=None)
        if said["claim"] == SEER:
            news = self._invented(record, invented, frames) if self.role == WEREWOLF else self.unreported(record)
            said["findings"] = [[seat, is_wolf] for seat, is_wolf in news.items()]
        if accuses < self.character.accuses:  # Whatever it reports, or its words would hint at its role.
            said["accused"] = drawn(self.targets(record.after(said), voting=False), accused)
        return said

    def unreported(self, record: Record) -> dict[int, bool]:
        told = record.findings.get(self.me, {})
        return {seat: wolf for seat, wolf in self.findings.items() if seat in record.living and seat not in told}

    def _invented(self, record: Record, lot: list[float], frames: float) -> dict[int, bool]:
        told = record.findings.get(self.me, {})
        fresh = [seat for seat in record.living if seat != self.me and seat not in told]
        if not fresh or self.me in record.reported:
            return {}
        seat = min(fresh, key=lot.__getitem__)
        is_wolf = seat not in self.pack and (frames < self.character.frames or record.claims.get(seat) == SEER)
        return {seat: is_wolf if record.could_be_true(self.me, told | {seat: is_wolf}) else not is_wolf}

    def night_targets(self, record: Record, options: list[int]) -> Weights:
        if self.role == WEREWOLF:
            return attacks(record, self.pack)
        odds = self.suspicion(record)
        if self.role == SEER:  # A rival claimant is known for a liar already.
            return {seat: math.exp(odds[seat] if odds[seat] < 3 else -3) for seat in options}
        seers = [seat for seat in record.claimants(SEER) if seat in options and seat != self.me and odds[seat] < 0]
        if not seers:
            return {self.me: 1}
        return {min(seers, key=odds.__getitem__): _GUARDS_SEER, self.me: 1 - _GUARDS_SEER}


def attacks(record: Record, pack: Pack) -> Weights:
    """Wolves of every character go for claimants and for their own enemies, and keep their stories standing."""
    weights = dict.fromkeys((seat for seat in record.living if seat not in pack), 1.0)
    for by, target in record.opposed:
        if by in weights and target in pack:
            weights[by] *= 2
    posing = [record.claims.get(wolf) for wolf in pack if wolf in record.living and wolf not in record.liars]
    for seat in weights:
        if claim := record.claims.get(seat):
            weights[seat] *= 0.2 if claim in posing else 8 if claim == DOCTOR else 3
        if any(record.findings.get(wolf, {}).get(seat) for wolf in pack):
            weights[seat] *= 0.1
    return weights


def lots(record: Record, rng: Random) -> list[float]:
    """One for each seat, living or not, so that two matches from one seed draw alike for as long as they can."""
    return [rng.expovariate(1) for _ in range(record.seats)]


def drawn(weights: Weights, lot: list[float]) -> int:
    """A seat, with a chance in proportion to its weight."""
    return min(weights, key=lambda seat: lot[seat] / weights[seat])


def shares(weights: Weights) -> Weights:
    total = sum(weights.values())
    return {seat: weight / total for seat, weight in weights.items()}
