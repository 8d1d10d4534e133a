"""Reads the chances that a reply states, and takes them out of it, so that they can never spoil its move."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from agent_manager.parsing.fields import folded_key
from agent_manager.parsing.loose_json import Loose
from agent_manager.parsing.reasoning import JsonObject
from games import Chances, Decision

_AMOUNT = r"(?<![\w./-])(\d{1,3}(?:[.,]\d{1,20})?(?:e-\d{1,2})?|\.\d{1,20}) ?(%|percent|/ ?[1-9]\d{0,2})?(?![\w/]|\.\d)"
_JOIN = r"""["'*]{0,3}[ :=(~-]{1,5}["'*]{0,3}"""
_LEAST_PERCENTAGE = 2
"""A bare number as large as this shows that the others are percentages too."""
_MOST_TEXT = 20_000
_OTHER_NAMES = re.compile("chance|belief|probab|likel|odds")


def read_chances(field: Chances, value: Loose) -> dict[str, float]:
    """Whatever can be read of an object, a list in the form's order, or text such as `Ann 30%, Bob: 0.2`."""
    written = [(option, _amount(amount)) for option, amount in _pairs(field, value)]
    disputed = {option for option, amount in written if amount != dict(written)[option]}
    amounts = {option: amount for option, amount in written if amount and option not in disputed}
    in_percent = any(not whole and _LEAST_PERCENTAGE <= number <= 100 for number, whole in amounts.values())
    chances = {o: n / (whole or (100 if in_percent and n >= 1 else 1)) for o, (n, whole) in amounts.items()}
    return field.checked({option: round(chance, 10) for option, chance in chances.items()})


def _amount(value: Loose) -> tuple[float, int] | None:
    """The number, and what it is out of: 0 where that is not said."""
    found = re.findall(_AMOUNT, value[:200], re.IGNORECASE) if isinstance(value, str) else []
    if len(found) != 1 or re.search(r"\d ?- ?\d", str(value)[:200]):
        return None
    number, unit = found[0]
    return float(number.replace(",", ".")), (int(unit[1:]) if unit.startswith("/") else 100 * bool(unit))


def _option(field: Chances, key: str) -> str | None:
    if key in field.options:
        return key
    named = [option for option in field.options if folded_key(option) == folded_key(key)]
    named = named or [o for o in field.options if re.search(rf"(?<!\w){re.escape(o)}(?!\w)", key[:200], re.IGNORECASE)]
    # `3` for `Player 3`.
    named = named or [o for o in field.options if o.casefold().endswith(f" {key.strip().casefold()}")]
    return named[0] if len(named) == 1 else None


def _in_text(field: Chances) -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(field.options, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?P<name>{names})(?!\w){_JOIN}(?P<amount>{_AMOUNT})", re.IGNORECASE)


def _pairs(field: Chances, value: Loose) -> list[tuple[str, Loose]]:
    pairs: list[tuple[str, Loose]] = []
    if isinstance(value, dict):
        pairs = list(value.items())
        texts = [one for one in value.values() if isinstance(one, str)]
        if len(texts) == 2 and not _option(field, pairs[0][0]):
            pairs += [(texts[0], texts[1])]  # As in `{"name": "Ann", "chance": 0.3}`.
    elif isinstance(value, str):
        pairs = [(found["name"], found["amount"]) for found in _in_text(field).finditer(value[:_MOST_TEXT])]
        if not pairs and re.fullmatch(r"[\d\s.,%]+", value := value[:_MOST_TEXT]):
            return _pairs(field, list(re.findall(r"[\d.]+ ?%?", value)))
    elif isinstance(value, list):
        pairs = [pair for item in value[: len(field.options)] for pair in _named(field, item)]
        if not pairs and len(value) == len(field.options):
            pairs = list(zip(field.options, value, strict=True))
    return [(option, amount) for key, amount in pairs[: 4 * len(field.options)] if (option := _option(field, key))]


def _named(field: Chances, item: Loose) -> list[tuple[str, Loose]]:
    is_named = isinstance(item, dict) or (isinstance(item, str) and _in_text(field).search(item[:200]))
    return _pairs(field, item) if is_named else []


class StatedChances:
    """The chances of one reply, gathered while its parts are rid of them. Later ones replace earlier."""

    def __init__(self, decision: Decision) -> None:
        self._fields = [field for field in decision.fields if isinstance(field, Chances)]
        self._other_keys = {folded_key(field.name) for field in decision.fields if not isinstance(field, Chances)}
        self.stated: dict[str, dict[str, float]] = {field.name: {} for field in self._fields}
        self.in_prose = False

    def taken_from(self, said: Sequence[str | JsonObject]) -> list[str | JsonObject]:
        rest: list[str | JsonObject] = []
        for part in said:
            if isinstance(part, str):
                rest.append(self._from_prose(part))
            elif not part.members:
                rest.append(part)
            elif members := self._from_members(part.members):
                rest.append(replace(part, members=members))
        return rest

    def _from_prose(self, text: str) -> str:
        """Only a line that is headed by a field's name, or opens with an option and its chance."""
        kept = []
        for line in text.splitlines(keepends=True):
            bare = line[:_MOST_TEXT].lstrip("#*->\"' ")
            for field in self._fields:
                starts = [
                    found.start() for found in _in_text(field).finditer(bare) if re.search("[.%]", found["amount"])
                ]
                self.in_prose |= bool(starts)
                if 0 in starts or re.match(rf"(?:my )?{re.escape(field.name)}\W{{0,3}}[:=]", bare, re.IGNORECASE):
                    self.stated[field.name] |= read_chances(field, bare)
                    self.in_prose = True
                    break
            else:
                kept.append(line)
        return "".join(kept)

    def _from_members(self, members: Mapping[str, Loose]) -> dict[str, Loose]:
        rest: dict[str, Loose] = {}
        loose: dict[str, Loose] = {}
        named = {folded_key(field.name): field for field in self._fields}
        lone = self._fields[0] if len(self._fields) == 1 else None
        options = set(map(folded_key, lone.options if lone else ()))
        for key, value in members.items():
            if field := named.get(folded_key(key)):
                self.stated[field.name] = read_chances(field, value)
            elif folded_key(key) in self._other_keys:
                rest[key] = value
            elif lone and _OTHER_NAMES.search(folded_key(key)):
                self.stated[lone.name] = self.stated[lone.name] or read_chances(lone, value)
            elif folded_key(key) in options and isinstance(value, str) and re.fullmatch(_AMOUNT, value):
                loose[key] = value
            elif isinstance(value, dict) and value:  # A wrapper, or the chances under another name.
                rest |= {key: inner} if (inner := self._from_members(value)) else {}
            else:
                rest[key] = value
        if lone and loose:
            self.stated[lone.name] = self.stated[lone.name] or read_chances(lone, loose)
        return rest

    def mended(self, text: str) -> str:
        """A reply with each field's value, which may have broken its JSON, turned into plain text."""
        for field in self._fields:
            value = r"\{[^{}]{0,2000}+\}|\[[^\[\]]{0,2000}+\]|(?=[,}])"
            key = rf"""["']{re.escape(field.name)}["']\s{{0,9}}:\s{{0,9}}"""
            text = re.sub(f"({key})(?:{value})", _as_text, text, flags=re.IGNORECASE)
        return text


def _as_text(found: re.Match[str]) -> str:
    return found[1] + json.dumps(found[0].removeprefix(found[1]))
