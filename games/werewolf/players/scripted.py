"""`bot` and `stranger`: one way of playing, in a fixed character or in one drawn from the seed."""

from collections.abc import Mapping
from random import Random
from typing import cast

from games.forms import Chances, Decision, Move, OneOf
from games.players import Seat
from games.werewolf.knowledge import Statement, WerewolfSnapshot
from games.werewolf.players.characters import STEADY, STRANGERS, Character
from games.werewolf.players.mind import Mind, drawn, lots
from games.werewolf.players.record import Record
from games.werewolf.players.suspicion import updated
from games.werewolf.players.voices import words
from games.werewolf.questions import CHANCES, NO_CLAIM, finding
from games.werewolf.settings import NOBODY, WEREWOLF


class Bot:
    """It turns a form into a question for one of its methods. All it keeps is its luck, so it may miss decisions."""

    def __init__(self) -> None:
        self._luck: int | None = None
        self._later_luck: int | None = None
        self._lucks_used: dict[str, int] = {}

    def redraw_luck(self, rng: Random) -> None:
        """For a roll-out of a real match. Its character stays, as does each stream that it has drawn from."""
        self._later_luck = rng.getrandbits(63)

    def decide(self, seat: Seat, decision: Decision) -> Move:
        if self._luck is None:
            self._luck = seat.rng.getrandbits(63)
        known = cast(WerewolfSnapshot, seat.snapshot())
        names, field = known["names"], decision.fields[0]
        record, mind = self._read(known), mind_of(known, seat.index, self._character(self._luck))
        # A stream for each day and purpose: a bid foresees its speech, and no earlier choice shifts this one's luck.
        purpose = f"{len(known['rounds'])}/{'speak' if decision.kind == 'bid' else decision.kind}"
        rng = Random(f"{self._lucks_used.setdefault(purpose, self._later_luck or self._luck)}/{purpose}")
        if decision.kind == "bid":
            return str(_bid(record, mind, rng))
        if decision.kind not in ("speak", "vote"):
            options = cast(OneOf, field).options
            if len(options) == 1:
                return options[0]
            return names[self._night(record, mind, [names.index(name) for name in options], rng)]
        stated = {}
        if isinstance(field, Chances):
            prior = {names.index(name): chance for name, chance in field.default.items()}
            stated[CHANCES] = {names[other]: round(p, 3) for other, p in self._chances(record, mind, prior).items()}
        if decision.kind == "vote":
            return {**stated, "vote": names[self._vote(record, mind, rng)]}
        said = self._speech(record, mind, rng)
        accused = None if said["accused"] is None else names[said["accused"]]
        phrasing = Random(f"{self._luck}/{record.day}/{len(known['chat'])}")
        reports = [finding(names[other], bool(is_wolf)) for other, is_wolf in said["findings"]]
        return {
            **stated,
            "say": words(self._luck, accused, phrasing, known["speech_length"]),
            "claim": said["claim"] or NO_CLAIM,
            **({"findings": reports} if reports else {}),
            "accuse": accused or NOBODY,
        }

    def _character(self, luck: int) -> Character:
        return STEADY

    def _read(self, known: WerewolfSnapshot) -> Record:
        return Record.of(known)

    def _chances(self, record: Record, mind: Mind, prior: Mapping[int, float]) -> Mapping[int, float]:
        return updated(prior, mind.suspicion(record))

    def _speech(self, record: Record, mind: Mind, rng: Random) -> Statement:
        return mind.speech(record, rng)

    def _vote(self, record: Record, mind: Mind, rng: Random) -> int:
        return drawn(mind.targets(record, voting=True), lots(record, rng))

    def _night(self, record: Record, mind: Mind, options: list[int], rng: Random) -> int:
        return drawn(mind.night_targets(record, options), lots(record, rng))


class Stranger(Bot):
    """Its character comes from the seed and the seat, and so has nothing to do with its role."""

    def _character(self, luck: int) -> Character:
        return list(STRANGERS.values())[luck % len(STRANGERS)]


def mind_of(known: WerewolfSnapshot, me: int, character: Character) -> Mind:
    roles = {seat: role for seat, role in enumerate(known["roles"]) if role is not None}
    wolves = frozenset(seat for seat, role in roles.items() if role == WEREWOLF)
    if roles[me] == WEREWOLF:
        return Mind(me, WEREWOLF, character, pack=wolves)
    return Mind(me, roles[me], character, findings={seat: seat in wolves for seat in roles if seat != me})


def _bid(record: Record, mind: Mind, rng: Random) -> int:
    said = mind.speech(record, rng)
    if said["findings"] or (said["claim"] and mind.me not in record.claims):
        return 4
    return 0 if mind.me in record.accusing else mind.character.bid
