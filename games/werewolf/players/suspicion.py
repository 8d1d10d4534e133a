"""How a scripted player reads the record. The rules tell every player what this heeds, and must be kept in step."""

import math
from collections.abc import Mapping

from games.werewolf.players.characters import Character
from games.werewolf.players.record import Record
from games.werewolf.settings import DOCTOR, SEER, WEREWOLF

CERTAIN = 9.0
"""The log-odds that stand for knowledge."""
_CLEARING = 0.6
"""What "innocent" is worth beside "Werewolf"."""
_DOCTORS_WORD = 0.4
"""What a Doctor's claim is worth beside a Seer's, as the real Doctor is more often gone or silent."""


def suspicion(record: Record, me: int, role: str | None, findings: Mapping[int, bool], heeds: Character) -> list[float]:
    """For each seat, the log-odds of its being a Werewolf beyond those at the deal, as `me` sees it in `role`."""
    certain = dict.fromkeys((me, *record.victims), -CERTAIN)
    certain |= {seat: CERTAIN if is_wolf else -CERTAIN for seat, is_wolf in findings.items()}
    odds = [certain.get(seat, 0.0) for seat in range(record.seats)]
    base = record.mix[WEREWOLF] / record.seats

    def chances() -> list[float]:
        return [base / (base + (1 - base) * math.exp(-certain.get(seat, own))) for seat, own in enumerate(odds)]

    liars = record.liars | {by for by, told in record.findings.items() if told.get(me)}
    for seat in liars:
        odds[seat] += heeds.lies
    for claim in (SEER, DOCTOR):
        others = [seat for seat in record.claimants(claim) if seat != me and seat not in liars]
        rivals = [seat for seat in others if seat not in record.victims]
        room = record.mix[claim] - (role == claim) - (len(others) - len(rivals))
        for seat in rivals:
            if room <= 0:
                odds[seat] += CERTAIN if role == claim else heeds.lies
            elif len(rivals) > room:
                odds[seat] += heeds.disputes
            else:
                odds[seat] -= heeds.claims * (1 if claim == SEER else _DOCTORS_WORD)
    if record.findings:
        wolfish = chances()
        for by, told in record.findings.items():
            if by != me and by not in liars:
                for seat, is_wolf in told.items():
                    odds[seat] += heeds.findings * (1 - wolfish[by]) ** 2 * (1 if is_wolf else -_CLEARING)
    wolfish = chances()
    for by, target in record.opposed:
        odds[by] += heeds.record * (base - wolfish[target])
        odds[target] += heeds.record * min(0, base - wolfish[by])
    for seat in record.silences:
        odds[seat] += heeds.silence
    for by, accused in record.accusing.items():
        if accused is None:
            odds[by] += heeds.silence
        elif accused == me:
            odds[by] += heeds.grudge
        elif by != me:
            odds[accused] += heeds.accusations * (1 - wolfish[by])
    return [certain.get(seat, max(-CERTAIN, min(own, CERTAIN))) for seat, own in enumerate(odds)]


def updated(prior: Mapping[int, float], odds: list[float]) -> dict[int, float]:
    """The `prior` moved by these log-odds, then scaled so that it expects as many wolves as before."""
    weights = {seat: chance / (1.001 - chance) * math.exp(odds[seat]) for seat, chance in prior.items()}
    scale, wolves = 1.0, sum(prior.values())
    for _ in range(20):
        chances = {seat: 1 - 1 / (1 + scale * weight) for seat, weight in weights.items()}
        scale *= wolves / (sum(chances.values()) or 1)
    return chances
