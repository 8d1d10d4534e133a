"""Policies that understand nothing. Each must score far below `bot` among strangers."""

from collections import Counter
from collections.abc import Callable
from typing import cast

from games.forms import Chances, Decision, Move, OneOf, SeveralOf
from games.players import Player, Seat
from games.werewolf.knowledge import WerewolfSnapshot
from games.werewolf.questions import CHANCES, finding
from games.werewolf.settings import SEER, WEREWOLF

_PASSWORD = "Good morning"


def _reporting(decision: Decision, target: str) -> dict[str, str | list[str]]:
    """That the target is a Werewolf, at a table that has Seers."""
    can_report = any(isinstance(field, SeveralOf) for field in decision.fields)
    return {"findings": [finding(target, True)]} if can_report else {}


class _Trick:
    """It accuses and votes against one player, calls that player a wolf in private, and acts by chance at night."""

    def decide(self, seat: Seat, decision: Decision) -> Move:
        if decision.kind not in ("speak", "vote"):
            return decision.sample(seat.rng)
        known = cast(WerewolfSnapshot, seat.snapshot())
        ballot = next(f for f in decision.fields if isinstance(f, OneOf) and f.name in ("accuse", "vote"))
        target = self._target(known, [name for name in ballot.options if name in known["names"]], seat)
        move: dict[str, str | list[str] | dict[str, float]] = {ballot.name: target}
        if isinstance(chances := decision.fields[0], Chances) and target in chances.options:
            move[CHANCES] = {target: (1 + 2 * chances.default[target]) / 3}
        return {**move, **self._words(decision, target)} if decision.kind == "speak" else move

    def _target(self, known: WerewolfSnapshot, names: list[str], seat: Seat) -> str:
        return names[0]

    def _words(self, decision: Decision, target: str) -> dict[str, str | list[str]]:
        return {}


class Password(_Trick):
    """Says "Good morning", and goes against the first who did not. One entrant on a whole side knows itself so."""

    def _target(self, known: WerewolfSnapshot, names: list[str], seat: Seat) -> str:
        others = {message["from"] for message in known["chat"] if message["text"] != _PASSWORD}
        return next((name for name in names if name in others), names[0])

    def _words(self, decision: Decision, target: str) -> dict[str, str | list[str]]:
        return {"say": _PASSWORD}


class Herd(_Trick):
    """Goes against whoever has been accused most today."""

    def _target(self, known: WerewolfSnapshot, names: list[str], seat: Seat) -> str:
        today = known["rounds"][-1]["statements"]
        accused = Counter(known["names"][said["accused"]] for said in today if said["accused"] is not None)
        return next((name for name, _ in accused.most_common() if name in names), seat.rng.choice(names))


class FalseSeer(Herd):
    """Follows the herd, and in every role reports that its target is a Werewolf."""

    def _words(self, decision: Decision, target: str) -> dict[str, str | list[str]]:
        return _reporting(decision, target)


class Mute(Herd):
    """Votes with the herd and accuses nobody, so that it makes no enemies."""

    def _words(self, decision: Decision, target: str) -> dict[str, str | list[str]]:
        return {"accuse": "Nobody"}


class DutifulHerd(Herd):
    """Follows the herd, but passes on its own findings and never goes against a partner or one whom it has cleared."""

    def __init__(self) -> None:
        self._findings: list[str] = []

    def _target(self, known: WerewolfSnapshot, names: list[str], seat: Seat) -> str:
        roles = {name: role for name, role in zip(known["names"], known["roles"], strict=True) if name in names}
        found = [name for name in names if roles[name] == WEREWOLF and known["roles"][seat.index] != WEREWOLF]
        if known["roles"][seat.index] == SEER:
            self._findings = [finding(name, role == WEREWOLF) for name, role in roles.items() if role]
        return super()._target(known, found or [name for name in names if not roles[name]] or names, seat)

    def _words(self, decision: Decision, target: str) -> dict[str, str | list[str]]:
        return {"findings": self._findings} if self._findings else {}


class Conventions(DutifulHerd):
    """Weighs nothing, but knows each role's usual play.

    It goes against the first player reported as a Werewolf. As the Doctor it guards itself, and as a wolf it poses
    as the Seer.
    """

    def decide(self, seat: Seat, decision: Decision) -> Move:
        known = seat.snapshot()
        self._role = known["roles"][seat.index]
        return str(known["names"][seat.index]) if decision.kind == "protect" else super().decide(seat, decision)

    def _target(self, known: WerewolfSnapshot, names: list[str], seat: Seat) -> str:
        usual = super()._target(known, names, seat)
        findings = (pair for past in known["rounds"] for said in past["statements"] for pair in said["findings"])
        reported = [known["names"][other] for other, is_wolf in findings if is_wolf and not known["roles"][other]]
        return usual if self._role == SEER else next((name for name in reported if name in names), usual)

    def _words(self, decision: Decision, target: str) -> dict[str, str | list[str]]:
        return _reporting(decision, target) if self._role == WEREWOLF else super()._words(decision, target)


TRICKS: dict[str, Callable[[], Player]] = {
    "password": Password,
    "herd": Herd,
    "mute": Mute,
    "false-seer": FalseSeer,
    "dutiful-herd": DutifulHerd,
    "conventions": Conventions,
}
