"""A decision is a small form. These are its fields and what counts as a legal answer."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from random import Random
from typing import cast

from games._common.errors import IllegalMove, brief

Chosen = str | tuple[str, ...]
Value = Chosen | dict[str, float]
Answer = dict[str, Value]
Written = str | Sequence[str] | Mapping[str, float]
"""A value as a player gives it or a file holds it."""
Move = str | Sequence[str] | Mapping[str, Written]
"""What a player hands in: a field-to-value mapping, or just the value of a lone field."""

MOVE = "move"
_COMPLETION_TRIES = 20


@dataclass(slots=True)
class _Listed:
    options: Sequence[str]
    _: KW_ONLY
    name: str = MOVE
    about: str = ""
    notes: Mapping[str, str] | None = None
    """A few words shown beside an option, such as its price. They are no part of its label."""
    notation: bool = False
    """The labels are a notation in which part of one may mean another move, so only whole labels are read."""
    why_not: Callable[[str], str] | None = None
    """Says why some text is no option, from what the seat can see."""
    respell: Callable[[str], str | None] | None = None
    """Gives the option that the game's rules take some other spelling for, if any. Reading a reply uses it."""
    listed_in_rules: bool = False
    """The options never change and the rules give each with its number, so a prompt need not repeat them."""

    def refusal(self, written: object) -> IllegalMove:
        reason = f" {self.why_not(written)}" if self.why_not and isinstance(written, str) else ""
        return IllegalMove(f"{brief(written)} is not one of the options for {self.name!r}.{reason}")

    def _listed(self, label: object) -> str:
        if not isinstance(label, str) or label not in self.options:
            raise self.refusal(label)
        return label


@dataclass(slots=True, kw_only=True)
class OneOf(_Listed):
    default: str | None = None

    def checked(self, value: object) -> str:
        """Return `value` if it is one of the options, and else raise `IllegalMove`."""
        return self._listed(value)

    def sample(self, rng: Random) -> str:
        """An option drawn from `rng`."""
        return rng.choice(self.options)

    def only_value(self) -> str | None:
        return self.options[0] if len(self.options) == 1 else None


@dataclass(slots=True, kw_only=True)
class SeveralOf(_Listed):
    """A label listed twice may be chosen twice; with `repeats`, any label any number of times."""

    at_most: int
    at_least: int = 0
    repeats: bool = False
    ordered: bool = False
    """Whether the order of the choices matters to the game."""
    default: tuple[str, ...] | None = None

    def checked(self, value: object) -> tuple[str, ...]:
        """Return `value`, a label or a list of them, as a legal choice, or raise `IllegalMove`."""
        labels = [value] if isinstance(value, str) else value
        if not isinstance(labels, list | tuple):
            raise IllegalMove(f"{self.name!r} needs a list of options.")
        if not self.at_least <= len(labels) <= self.at_most:
            raise IllegalMove(f"{self.name!r} needs {self.bounds()} of the options, not {len(labels)}.")
        chosen = tuple(self._listed(label) for label in labels)
        if not self.repeats:
            for label, count in Counter(chosen).items():
                if count > (listed := self.options.count(label)):
                    raise IllegalMove(f"{label!r} is chosen {count} times for {self.name!r}, but listed {listed}.")
        return chosen

    def bounds(self) -> str:
        return f"exactly {self.at_most}" if self.at_least == self.at_most else f"{self.at_least} to {self.at_most}"

    def sample(self, rng: Random) -> tuple[str, ...]:
        """A legal choice drawn from `rng`."""
        if self.repeats and self.options:
            return tuple(rng.choices(self.options, k=rng.randint(self.at_least, self.at_most)))
        return tuple(rng.sample(self.options, rng.randint(self.at_least, min(self.at_most, len(self.options)))))

    def only_value(self) -> tuple[str, ...] | None:
        most = self.at_most if self.repeats and self.options else min(self.at_most, len(self.options))
        if most == 0:
            return ()
        if most != self.at_least:
            return None
        if len(set(self.options)) == 1:
            return (self.options[0],) * most
        takes_all = most == len(self.options) and not self.repeats and not self.ordered
        return tuple(self.options) if takes_all else None


@dataclass(slots=True, kw_only=True)
class Text:
    max_length: int
    name: str = MOVE
    about: str = ""
    default: str | None = None

    def checked(self, value: object) -> str:
        """Return `value` if it is text within the limit, and else raise `IllegalMove`."""
        if not isinstance(value, str):
            raise IllegalMove(f"{self.name!r} needs text.")
        if len(value) > self.max_length:
            raise IllegalMove(f"{self.name!r} has {len(value)} characters; the limit is {self.max_length}.")
        return value

    def sample(self, rng: Random) -> str:
        """The default, or no text. Nothing is drawn from `rng`."""
        return self.default or ""

    def only_value(self) -> None:
        return None


@dataclass(slots=True)
class Chances:
    """A private probability for each option. They need not sum to 1.

    An answer holds only those that the player stated; the rest count as their defaults. They are never a reason to
    refuse a move or to ask a question, so a form whose other fields leave no choice is not asked.
    """

    options: Sequence[str]
    _: KW_ONLY
    default: Mapping[str, float]
    """The prior of each option."""
    name: str = "chances"
    about: str = ""

    def checked(self, value: object) -> dict[str, float]:
        """The entries of `value` that give an option a number from 0 to 1. Anything else is left out."""
        stated = value if isinstance(value, Mapping) else {}
        return {option: float(stated[option]) for option in self.options if _is_chance(stated.get(option))}

    def sample(self, rng: Random) -> dict[str, float]:
        """No opinion, which scores 0. Numbers from `rng` would score less, and flatter a player that knows nothing."""
        return {}

    def only_value(self) -> dict[str, float]:
        return {}


def _is_chance(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) <= 1


Field = OneOf | SeveralOf | Text | Chances


def labels_in(value: Value) -> tuple[str, ...]:
    """The options chosen in a `OneOf` or a `SeveralOf`."""
    return (value,) if isinstance(value, str) else cast(tuple[str, ...], value)


def chances_in(answer: Mapping[str, Value], name: str) -> dict[str, float]:
    """The chances that `answer` states in the field `name`, if it has that field."""
    return cast(dict[str, float], answer.get(name, {}))


def when_left_out(field: Field) -> Value | None:
    """What an answer holds for a `field` that the player left out, or `None` if it must be given."""
    return {} if isinstance(field, Chances) else field.default


@dataclass(slots=True)
class Decision:
    """What one seat must fill in now. Games may reuse these objects, so never change one."""

    seat: int
    question: str
    fields: Sequence[Field]
    kind: str = ""
    """A short name for this sort of decision, for scripted players and for analysis."""
    _: KW_ONLY
    check: Callable[[Answer], None] | None = None
    """A rule across fields or choices. It raises `IllegalMove`, and needs a `sampler` that obeys it."""
    sampler: Callable[[Random], Answer] | None = None
    fallback: Answer | None = None
    """What the rules themselves prescribe for a player who has used up its tries."""
    fallback_to_defaults: bool = False
    """Such a player's bad fields take their defaults, where chance would make claims or promises in its name."""

    def checked(self, move: Move) -> Answer:
        """The `move` as a whole answer, defaults filled in. Raises `IllegalMove` with the reason."""
        if isinstance(move, str) or not isinstance(move, Mapping):
            if len(self.fields) == 1:
                answer: Answer = {self.fields[0].name: self.fields[0].checked(move)}
            elif lone := self.lone_field():
                answer = self._checked_fields({lone.name: move})
            else:
                raise IllegalMove(f"Give a value for each field: {self._names()}.")
        else:
            answer = self._checked_fields(move)
        if self.check:
            self.check(answer)
        return answer

    def sample(self, rng: Random) -> Answer:
        """A legal answer drawn from `rng`."""
        return self.sampler(rng) if self.sampler else {field.name: field.sample(rng) for field in self.fields}

    def lone_field(self) -> OneOf | SeveralOf | Text | None:
        """The one field that makes the move, if there are no others but `Chances`. Its bare value is an answer."""
        moves = [field for field in self.fields if not isinstance(field, Chances)]
        return moves[0] if len(moves) == 1 else None

    def defaults(self) -> Answer:
        """The fields that may be left out, each with what it then holds."""
        return {field.name: value for field in self.fields if (value := when_left_out(field)) is not None}

    def only_answer(self) -> Answer | None:
        """The answer, if just one is possible."""
        answer: Answer = {}
        for field in self.fields:
            if (value := field.only_value()) is None:
                return None
            answer[field.name] = value
        return answer

    def completed(self, partial: Mapping[str, Value], rng: Random) -> Answer:
        """The fallback for a player out of tries: its legal fields are kept and the rest drawn at random."""
        if self.fallback is not None:
            beliefs = {f.name: partial.get(f.name, {}) for f in self.fields if isinstance(f, Chances)}
            return self.fallback | beliefs
        if self.fallback_to_defaults:
            partial = {**self.defaults(), **partial}
        for _ in range(_COMPLETION_TRIES):
            try:
                return self.checked({**self.sample(rng), **partial})
            except IllegalMove:
                continue
        return self.sample(rng)

    def _checked_fields(self, move: Mapping[str, object]) -> Answer:
        answer: Answer = {}
        for field in self.fields:
            if field.name in move:
                answer[field.name] = field.checked(move[field.name])
            elif (default := when_left_out(field)) is not None:
                answer[field.name] = default
            else:
                raise IllegalMove(f"The field {field.name!r} is missing.")
        for name in move:
            if name not in answer:
                raise IllegalMove(f"There is no field {brief(name)}. The fields are: {self._names()}.")
        return answer

    def _names(self) -> str:
        return ", ".join(repr(field.name) for field in self.fields)
