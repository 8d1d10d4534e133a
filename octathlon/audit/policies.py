"""Policies that understand nothing: they read a form's labels and count their own decisions, and never see the game."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from games import Answer, Chances, Decision, IllegalMove, OneOf, Seat, SeveralOf, Text
from games.forms import Field, Value

Timetable = tuple[tuple[str, ...], ...]
"""The labels to choose in each of a seat's decisions."""
Habit = Literal["first", "last", "nothing", "random"]
HABITS: dict[Habit, str] = {
    "first": "take the first option",
    "last": "take the last option",
    "nothing": "do nothing",
    "random": "choose at random",
}
_LABELS_SHOWN = 5
_PASSIVE = re.compile(r"(end|pass|skip|no|none|nobody|nothing|hold|wait|empty|stop|decline)\b", re.IGNORECASE)


def patterns_for(label: str) -> list[str]:
    """The label itself, and with a star in place of all but its first words or its last."""
    words = label.split(" ")
    starts = [f"{' '.join(words[:count])} *" for count in (1, 2) if len(words) > count]
    return [label, *starts, *[f"* {words[-1]}"] * (len(words) > 1)]


@dataclass(frozen=True)
class Rule:
    """Choose an option that fits `pattern`, in every `every`th of the seat's decisions from `start` until `stop`."""

    pattern: str
    start: int = 0
    stop: int | None = None
    every: int = 1
    times: int = 1
    """How often, where a field takes a list."""

    def applies(self, number: int) -> bool:
        return self.start <= number < (self.stop or number + 1) and (number - self.start) % self.every == 0

    def fitting(self, options: Sequence[str]) -> list[str]:
        if self.pattern.endswith(" *"):
            return [label for label in options if label.startswith(self.pattern[:-1])]
        if self.pattern.startswith("* "):
            return [label for label in options if label.endswith(self.pattern[1:])]
        return [self.pattern] * options.count(self.pattern)

    def __str__(self) -> str:
        when = [f"from {self.start + 1}"] * bool(self.start) + [f"to {self.stop}"] * bool(self.stop)
        when += [f"every {self.every}"] * (self.every > 1)
        return self.pattern + f" x{self.times}" * (self.times > 1) + f" ({' '.join(when)})" * bool(when)


@dataclass(frozen=True)
class Policy:
    """A field that takes one option follows the first rule that fits. One that takes a list follows them all."""

    rules: tuple[Rule, ...] = ()
    otherwise: Habit = "nothing"
    timetable: Timetable = ()
    """It is followed after the rules, whatever has happened in the match."""
    chance: float | None = None
    """What it states for everything, where a form asks for chances."""

    def rules_for(self, number: int) -> list[Rule]:
        due = self.timetable[number] if number < len(self.timetable) else ()
        return [*(rule for rule in self.rules if rule.applies(number)), *map(Rule, due)]

    def __str__(self) -> str:
        parts = list(map(str, self.rules))
        if self.timetable:
            counts = Counter(label for labels in self.timetable for label in labels)
            most = ", ".join(f"{count} {label}" for label, count in counts.most_common(_LABELS_SHOWN))
            parts.append(f"a fixed timetable of {len(self.timetable)} decisions (most often {most})")
        stated = [] if self.chance is None else [f"state every chance as {self.chance:g}"]
        return "; ".join([*parts, "else " * bool(parts) + HABITS[self.otherwise], *stated])


class PolicyPlayer:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._decisions = 0

    def decide(self, seat: Seat, decision: Decision) -> Answer:
        rules = self._policy.rules_for(self._decisions)
        self._decisions += 1
        answer = {field.name: self._value(field, rules, seat.rng) for field in decision.fields}
        try:
            return decision.checked(answer)
        except IllegalMove:  # A rule across fields or choices.
            return decision.sample(seat.rng)

    def _value(self, field: Field, rules: Sequence[Rule], rng: Random) -> Value:
        if isinstance(field, Text):
            return field.default or ""
        if isinstance(field, Chances):
            return {} if self._policy.chance is None else dict.fromkeys(field.options, self._policy.chance)
        if isinstance(field, OneOf):
            fitting = (label for rule in rules for label in rule.fitting(field.options))
            return next(fitting, None) or self._one(field, rng)
        return self._several(field, rules, rng)

    def _one(self, field: OneOf, rng: Random) -> str:
        if self._policy.otherwise == "nothing":
            return field.default or next(filter(_PASSIVE.match, field.options), field.options[-1])
        return self._in_order(field.options, rng)[0]

    def _several(self, field: SeveralOf, rules: Sequence[Rule], rng: Random) -> tuple[str, ...]:
        left, chosen = list(field.options), list[str]()
        for rule in rules:
            found = rule.fitting(left)
            chosen += (taken := found[:1] * rule.times if field.repeats else found[: rule.times])
            for label in () if field.repeats else taken:
                left.remove(label)
        wanted = max(field.at_least, not chosen and self._policy.otherwise != "nothing") - len(chosen)
        spare = self._in_order(left, rng)
        chosen += (spare[:1] * wanted if field.repeats else spare[:wanted]) if wanted > 0 else []
        return tuple(chosen[: field.at_most])

    def _in_order(self, options: Sequence[str], rng: Random) -> list[str]:
        if self._policy.otherwise == "random":
            return rng.sample(options, len(options))
        return list(options[::-1] if self._policy.otherwise == "last" else options)
