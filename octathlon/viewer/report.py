"""Writes the site as files. A replay is drawn once, and again only if its match or its game's code has changed."""

import base64
import functools
import gzip
import inspect
import itertools
import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from agent_eval.grading.saved import read_grades
from agent_eval.records.conditions import Identity, identity
from agent_eval.records.files import read_trajectory
from agent_eval.records.trajectory import digest
from games import InputError
from octathlon import __version__
from octathlon.files import replace_file
from octathlon.viewer import puzzles
from octathlon.viewer.assets import as_json, assets, font
from octathlon.viewer.folder import SavedMatch, WatchedFolder, installed
from octathlon.viewer.gallery import PARTS, Gallery
from octathlon.viewer.overview import TABLES, Overview, Presentation
from octathlon.viewer.profiles import Profiles, reasoning_in
from octathlon.viewer.replay import Replay

FOLDER = "report"
_STAMP = "stamp.txt"
_OWN_FILES = ("js/stored.js", "js/route.js")
"""Either marks a folder as a report. The first release wrote the second."""


@dataclass(frozen=True)
class WrittenReport:
    page: Path
    matches: int
    replays: int
    drawn: int
    """How many of the replays were not there already."""
    builds: int
    damaged: list[str]


def write_report(
    source: WatchedFolder,
    presentation: Presentation,
    folder: Path,
    most_replays: int,
    track: Callable[[list[SavedMatch]], Iterable[SavedMatch]] = iter,
) -> WrittenReport:
    """`track` is handed the matches still to draw, to show progress."""
    if (folder / "index.html").exists() and not any((folder / name).exists() for name in _OWN_FILES):
        raise InputError(f"{folder}: holds another site, which would be overwritten. Choose another --output.")
    overview = Overview(source.contents, presentation)
    profiles = Profiles(overview)
    tables = {name: getattr(overview, name)() for name in TABLES}
    tables |= {f"player/{key}": profiles.of(player) for key, player in overview.players.items()}
    positions = puzzles.positions(overview, most_replays)
    tables |= {f"puzzle/{number}": position for number, position in positions.items()}
    tables |= {"puzzles": puzzles.listing(overview, {}), "font": font()}
    for name, content in sorted(assets(served=False).items(), key=lambda asset: asset[0] == "index.html"):
        replace_file(folder / name, content)
    data, replays = folder / "data", folder / "data" / "match"
    chosen = list(
        itertools.islice(_by_interest(source.contents.matches.values(), profiles.worst_matches()), most_replays)
    )
    stamps = {saved.summary.match_id: _stamp(saved, overview.names) for saved in chosen}
    for stamp in list(replays.glob(f"*/{_STAMP}")):
        if stamp.read_text(encoding="utf-8") != stamps.get(stamp.parent.name):
            shutil.rmtree(stamp.parent)
    missing = [saved for saved in chosen if not (replays / saved.summary.match_id / _STAMP).exists()]
    damaged, drawn = list(source.contents.damaged), 0
    for saved in track(missing):
        match_id = saved.summary.match_id
        try:
            _write_replay(data, match_id, Replay(saved), overview.names)
            _write_reasoning(data, saved, overview.names)
        except InputError as error:
            damaged.append(source.note_damage(saved, error))
            del stamps[match_id]
            continue
        replace_file(replays / match_id / _STAMP, stamps[match_id].encode())
        drawn += 1
    for earlier in [*data.glob("player/*.js"), *data.glob("puzzle/*.js")]:
        earlier.unlink()
    for name, table in tables.items():
        _write(data, name, table)
    _write_gallery(data, gallery := Gallery(source))
    held = {"damaged": damaged, "replays": list(stamps), "puzzles": list(positions)}
    _write(data, "site", overview.site() | gallery.site() | held)
    counts = len(source.contents.matches), len(stamps), drawn, len(gallery.games)
    return WrittenReport(folder / "index.html", *counts, [*damaged, *gallery.damaged])


def _by_interest(matches: Iterable[SavedMatch], linked: set[str]) -> Iterator[SavedMatch]:
    """Models and people before scripted play, and each game in turn, with its line-ups in turn.

    Of a line-up's matches, those that are `linked` from a player's page come first.
    """
    lineups: dict[tuple[bool, str], dict[frozenset[str], list[SavedMatch]]] = defaultdict(lambda: defaultdict(list))
    for saved in sorted(matches, key=lambda m: (m.summary.match_id not in linked, m.summary.seed, m.summary.match_id)):
        entrants = [seat.entrant for seat in saved.summary.seats]
        scripted = all(entrant.kind == "scripted" for entrant in entrants)
        lineups[scripted, saved.summary.game][frozenset(entrant.key for entrant in entrants)].append(saved)
    for scripted in (False, True):
        yield from _in_turn(_in_turn(lineups[key].values()) for key in sorted(lineups) if key[0] == scripted)


def _in_turn(queues: Iterable[Iterable[SavedMatch]]) -> Iterator[SavedMatch]:
    return (saved for row in itertools.zip_longest(*queues) for saved in row if saved)


def _stamp(saved: SavedMatch, names: Mapping[Identity, str]) -> str:
    players = [names[identity(seat.entrant)] for seat in saved.summary.seats]
    grades = read_grades(saved.path, saved.summary).model_dump_json()
    return digest([__version__, saved.stamp, players, grades, _code_stamp(saved.summary.game)])


@functools.cache
def _code_stamp(name: str) -> int:
    game = installed(name)
    folders = [Path(__file__).parent, *([Path(inspect.getfile(game.draw)).parent] if game else [])]
    return sum(path.stat().st_mtime_ns for folder in folders for path in folder.rglob("*.py"))


def _write_replay(data: Path, match_id: str, replay: Replay, names: Mapping[Identity, str]) -> None:
    for view in replay.views:
        _write(data, f"match/{match_id}/{view}", replay.timeline(view, names))
        for number in range(replay.chunk_count(view)):
            _write(data, f"match/{match_id}/{view}-{number}", replay.chunk(view, number))


def _write_reasoning(data: Path, saved: SavedMatch, names: Mapping[Identity, str]) -> None:
    if any(seat.usage.calls for seat in saved.summary.seats):
        _write(data, f"match/{saved.summary.match_id}/reasoning", reasoning_in(read_trajectory(saved.path), names))


def _write_gallery(data: Path, gallery: Gallery) -> None:
    for game in data.glob("build/*/"):
        shutil.rmtree(game)
    for key, part in itertools.product(gallery.games, PARTS):
        _write(data, f"build/{key}/{part}", getattr(gallery, part)(key))
    _write(data, "builds", gallery.listing())


def _write(data: Path, key: str, value: object) -> None:
    """A page opened from disk may load scripts, but not fetch."""
    packed = base64.b64encode(gzip.compress(as_json(value), 6, mtime=0)).decode()
    replace_file(data / f"{key}.js", f'Data.arrive({json.dumps(key)}, "{packed}");\n'.encode())
