"""Reads two-player results from CSV files: `player_a, player_b, winner`, or llm-colosseum's `results.csv`."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from operator import itemgetter
from pathlib import Path

from agent_eval.ratings.matches import Match, Place, Pool
from games._common.errors import InputError, brief
from games._common.settings import fold

MAX_BYTES = 200_000_000
MAX_TITLE_LINES = 50
UNNAMED_GAME = "results"
PLAIN = ("player_a", "player_b", "winner")
COLOSSEUM = ("player_1_model", "player_2_model", "player_1_won")
SET_UPS = ("player_1_robot_type", "player_1_temperature", "player_2_robot_type", "player_2_temperature")
WINNER_WORDS = {"player_a": 1.0, "a": 1.0, "player_b": 0.0, "b": 0.0, "draw": 0.5, "tie": 0.5}
TRUTH_WORDS = {"true": 1.0, "1": 1.0, "false": 0.0, "0": 0.0}

Row = tuple[str, ...]
Name = tuple[str, str]
"""A name, and the set-up that the file gives for it, if any."""
Result = tuple[str, str | None, Name, Name, float]
"""The game, the seed, both players and the first one's points."""


def read_results(paths: Iterable[Path]) -> tuple[list[Pool], list[str]]:
    """A pool for each game that the files name, and notes on rows that were left out or renamed."""
    results: list[Result] = []
    notes: list[str] = []
    seen: dict[str, Path] = {}
    for path in paths:
        text = _text(path)
        if text in seen:
            notes.append(f"{path} is a copy of {seen[text]}, and counts once.")
        else:
            seen[text] = path
            results += _results(path, text, notes)
    names = _names({one for result in results for one in result[2:4]}, notes)

    @cache
    def places(first: Name, second: Name, points: float) -> tuple[Place, Place]:
        return Place(names[first], "a", 1 - points, points), Place(names[second], "b", points, 1 - points)

    games = _games(Counter(result[0] for result in results), notes)
    matches = defaultdict(list)
    for game, seed, first, second, points in results:
        matches[games[game]].append(Match(games[game], seed, places(first, second, points)))
    return [Pool(game, game, matches=matches[game]) for game in sorted(matches)], notes


def _text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of {MAX_BYTES // 10**6} MB.")
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None


def _results(path: Path, text: str, notes: list[str]) -> list[Result]:
    results, undecided = [], []
    try:
        skipped, separator, header = _header(path, text)
        plain = set(PLAIN) <= set(header)
        wanted = (*PLAIN, "game", "seed") if plain else (*COLOSSEUM, *SET_UPS)
        if repeated := [name for name in wanted if header.count(name) > 1]:
            raise InputError(f"{path} has more than one {repeated[0]} column. Remove or rename all but one.")
        # A column that the file lacks reads the empty cell that is added to each row.
        pick: Callable[[list[str]], Row] = itemgetter(*(header.index(n) if n in header else -1 for n in wanted))
        parse = cache(_plain if plain else _colosseum)
        rows = csv.reader(_lines(text, skipped), delimiter=separator, skipinitialspace=True, strict=True)
        for row in rows:
            if not "".join(row).strip():
                continue
            try:
                if len(row) > len(header) and "".join(row[len(header) :]).strip():
                    raise ValueError(f"there are more cells than columns. Quote any name that holds {separator!r}.")
                if result := parse(pick(row + [""] * max(1, len(header) - len(row)))):
                    results.append(result)
                else:
                    undecided.append(skipped + rows.line_num)
            except ValueError as error:
                if [_column(cell) for cell in row] != header:  # Files that were joined repeat their header.
                    raise InputError(f"{path}, line {skipped + rows.line_num}: {error}") from None
    except csv.Error as error:
        raise InputError(f"{path} is not a readable CSV file: {error}. Look for an unclosed quote.") from None
    advice = f"Fill in the {wanted[2]} column" + ("; write 'draw' for a draw." if plain else ".")
    if not results:
        raise InputError(f"{path} has no row with a result. {advice}")
    if undecided:
        notes.append(f"{path}: left out {len(undecided)} row(s) with no result, from line {undecided[0]}. {advice}")
    return results


def _lines(text: str, start: int, stop: int | None = None) -> Iterator[str]:
    return islice(io.StringIO(text), start, stop)


def _column(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.strip().casefold())


def _header(path: Path, text: str) -> tuple[int, str, list[str]]:
    """The header's line number, its separator and its columns."""
    for number, line in enumerate(_lines(text, 0, MAX_TITLE_LINES), 1):
        for separator in ",;\t|":
            header = [_column(cell) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
            if set(PLAIN) <= set(header) or set(COLOSSEUM) <= set(header):
                return number, separator, header
            if {"match_id", "seat", "player"} <= set(header):
                raise InputError(f"{path} lists seats, not matches. Give the folder that holds it instead.")
    raise InputError(f"{path} needs a header with the columns {', '.join(PLAIN)} (or {', '.join(COLOSSEUM)}).")


def _plain(row: Row) -> Result | None:
    first, second, winner, game, seed = (cell.strip() for cell in row)
    if not first or not second:
        raise ValueError("player_a and player_b both need a name.")
    if not winner:
        return None
    by_name = {first.casefold(): 1.0, second.casefold(): 0.0} | {first: 1.0, second: 0.0}
    points = by_name.get(winner, by_name.get(winner.casefold(), WINNER_WORDS.get(_column(winner))))
    if points is None:
        raise ValueError(f"the winner is {brief(winner)}. Write {brief(first)}, {brief(second)} or 'draw'.")
    return game or UNNAMED_GAME, seed or None, (first, ""), (second, ""), points


def _colosseum(row: Row) -> Result | None:
    first, second, won, *set_ups = (cell.strip() for cell in row)
    if not first or not second:
        raise ValueError("player_1_model and player_2_model both need a name.")
    if not won:
        return None
    if won.casefold() not in TRUTH_WORDS:
        raise ValueError(f"player_1_won is {brief(won)}. Write True or False.")
    spelt = (first, _set_up(*set_ups[:2])), (second, _set_up(*set_ups[2:]))
    return "llm-colosseum", None, *spelt, TRUTH_WORDS[won.casefold()]


def _set_up(robot: str, temperature: str) -> str:
    with suppress(ValueError):
        temperature = f"{float(temperature.replace(',', '.')):g}"
    return ", ".join(filter(None, [robot.casefold(), temperature and f"temperature {temperature}"]))


def _games(rows: Counter[str], notes: list[str]) -> dict[str, str]:
    """For each spelling of a game, the one that most rows have."""
    spellings = defaultdict(list)
    for name in sorted(rows, key=lambda name: (-rows[name], name)):
        spellings[fold(name)].append(name)
    notes += [f"{' and '.join(alike)} count as one game." for alike in spellings.values() if len(alike) > 1]
    return {name: spellings[fold(name)][0] for name in rows}


def _names(spelt: set[Name], notes: list[str]) -> dict[Name, str]:
    set_ups, spellings = defaultdict(set), defaultdict(set)
    for name, set_up in spelt:
        set_ups[name].add(set_up)
        spellings[name.casefold()].add(name)
    if varied := sorted(name for name, seen in set_ups.items() if len(seen) > 1):
        notes.append(f"{', '.join(varied)}: each robot type and temperature counts as a different player.")
    for _, alike in sorted(spellings.items()):
        if len(alike) > 1:
            notes.append(
                f"{' and '.join(sorted(alike))} count as different players. If they are one, spell them alike."
            )
    return {
        (name, set_up): f"{name} ({set_up})" if set_up and len(set_ups[name]) > 1 else name for name, set_up in spelt
    }
