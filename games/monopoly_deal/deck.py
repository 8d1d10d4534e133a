"""The format of a deck file, and the catalogue that follows from one."""

import functools
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from games._common.errors import InputError, brief, unknown
from games._common.settings import Settings, fold
from games._common.yaml_files import read_yaml
from games.monopoly_deal.cards import ACTIONS, SETS_TO_WIN, Card, Catalogue

STANDARD_FILE = Path(__file__).with_name("deck.yaml")
ANY = "any"
MAX_CARDS = 500


def _name(text: str) -> str:
    """Names become parts of option labels, so they hold none of the labels' own punctuation."""
    name = " ".join(text.replace("\u2019", "'").split())
    if not re.fullmatch(r"\w[\w .&'-]{0,29}", name):
        raise InputError(f"{brief(text)} cannot be a name. Use 1 to 30 letters, digits, spaces and . & ' -")
    return name


def _colour(text: str) -> str:
    return _name(fold(text).replace("_", " "))


def _items(value: object) -> object:
    """A list may be typed as `pink/orange` or `1, 2, 4`."""
    return [item.strip() for item in re.split("[,/;]", value)] if isinstance(value, str) else value


_Name = Annotated[str, AfterValidator(_name)]
_ColourName = Annotated[str, AfterValidator(_colour)]
_Amount = Annotated[int, Field(ge=1, le=100)]


class Colour(Settings):
    name: _ColourName
    value: _Amount
    rent: Annotated[tuple[_Amount, ...], BeforeValidator(_items)] = Field(min_length=1, max_length=6)
    properties: Annotated[tuple[_Name, ...], BeforeValidator(_items)] = Field(min_length=1, max_length=20)
    buildings: bool = True


class Copies(Settings):
    value: _Amount
    count: int = Field(1, ge=0, le=100)


class Coloured(Copies):
    value: int = Field(ge=0, le=100)
    colours: Annotated[tuple[_ColourName, ...], BeforeValidator(_items)] = Field(min_length=1, max_length=4)


class Action(Copies):
    name: _Name

    @field_validator("name")
    @classmethod
    def _known(cls, name: str) -> str:
        for action in ACTIONS:
            if fold(action).replace("'", "") == fold(name).replace("'", ""):
                return action
        raise unknown("action", name, ACTIONS)


class Deck(Settings):
    colours: tuple[Colour, ...] = Field(max_length=16)
    wilds: tuple[Coloured, ...] = ()
    rents: tuple[Coloured, ...] = ()
    actions: tuple[Action, ...] = ()
    money: tuple[Copies, ...] = ()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        colours = [colour.name for colour in self.colours]
        if len(colours) < SETS_TO_WIN:
            raise InputError(f"colours: a win takes {SETS_TO_WIN} colours, so list at least that many.")
        if ANY in colours:
            raise InputError(f"colours: {ANY!r} stands for every colour. Choose another name.")
        _each_once("colours: the colour", colours)
        for section, entries in (("wilds", self.wilds), ("rents", self.rents)):
            for number, entry in enumerate(entries, 1):
                where = f"{section}.{number}.colours:"
                _each_once(f"{where} the colour", list(entry.colours))
                for colour in entry.colours:
                    if colour not in colours and entry.colours != (ANY,):
                        raise InputError(f"{where} {unknown('colour', colour, colours)}")
        cards = list(self.cards())
        _each_once("the card", [card.name for card in cards])
        for card in cards:
            if card.is_property and card.name in ACTIONS:
                raise InputError(f"colours: {card.name!r} is an action's name. Give the property another.")
        if (size := sum(card.count for card in cards)) > MAX_CARDS:
            raise InputError(f"has {size:,} cards; the limit is {MAX_CARDS}. Lower the counts.")
        return self

    def cards(self) -> Iterator[Card]:
        for colour in self.colours:
            yield from (Card(name, "property", colour.value, 1, (colour.name,)) for name in colour.properties)
        every_colour = tuple(colour.name for colour in self.colours)
        for kind, entries in (("wild", self.wilds), ("rent", self.rents)):
            for entry in entries:
                is_any = entry.colours == (ANY,)
                name = f"{kind.title()} {'any-colour' if is_any else '/'.join(entry.colours)}"
                colours = every_colour if is_any else entry.colours
                yield Card(name, "wild" if kind == "wild" else "rent", entry.value, entry.count, colours, is_any)
        yield from (Card(action.name, "action", action.value, action.count) for action in self.actions)
        yield from (Card(f"${note.value}M", "money", note.value, note.count) for note in self.money)


def _each_once(what: str, names: list[str]) -> None:
    counts = Counter(map(fold, names))
    for name in names:
        if counts[fold(name)] > 1:
            raise InputError(f"{what} {name!r} is listed twice. Keep one, or rename the other.")


def read_deck(path: Path) -> Deck:
    return Deck.read(read_yaml(path), str(path))


@functools.cache
def standard_deck() -> Deck:
    return read_deck(STANDARD_FILE)


@functools.lru_cache(maxsize=16)
def catalogue_of(text: str) -> Catalogue:
    """The catalogue of a deck written as JSON."""
    deck = Deck.model_validate_json(text)
    return Catalogue(
        cards={card.name: card for card in deck.cards() if card.count},
        rents={colour.name: colour.rent for colour in deck.colours},
        buildable=frozenset(colour.name for colour in deck.colours if colour.buildings),
        text=text,
    )
