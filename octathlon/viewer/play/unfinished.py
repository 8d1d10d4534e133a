"""Remembers how each match in the browser was chosen, so that the lobby can offer those that were never finished."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path

from games import InputError, Settings
from octathlon.files import replace_file
from octathlon.store.folder import Store
from octathlon.viewer.folder import installed
from octathlon.viewer.overview import Json
from octathlon.viewer.play.lobby import ChosenMatch, Lobby, MatchChoice

_FOLDER, _SUFFIX = ".play", ".choice"


class _Started(Settings):
    match_id: str
    choice: MatchChoice
    number: int
    flags: str
    """Those of `octathlon view` that shape the match."""


class UnfinishedMatches:
    def __init__(self, root: Path, lobby: Lobby) -> None:
        self._root, self._lobby = root, lobby

    def add(self, match: ChosenMatch) -> None:
        flags = self._lobby.flags(match.choice)
        started = _Started(match_id=match.match_id, choice=match.choice, number=match.number, flags=flags)
        replace_file(self._root / _FOLDER / f"{match.handle}{_SUFFIX}", started.model_dump_json().encode())

    def listed(self) -> list[Json]:
        """The latest first. One that this server cannot take up has an `obstacle`."""
        entries = []
        for path, started in self._read():
            choice, game = started.choice, installed(started.choice.game)
            entry: Json = {"match": path.stem, "title": game.title if game else choice.game, **choice.model_dump()}
            try:
                match = self._again(started)
                positions, seat = match.task.table.positions, int(match.task.players[0].seats[0])
                entry |= {"seat": positions[seat]} if len(positions) > 1 else {"opponent": None}
            except InputError as error:
                entry["obstacle"] = str(error)
            entries.append(entry | {"opened": path.stat().st_mtime})
        return sorted(entries, key=lambda entry: -entry["opened"])

    def find(self, handle: object) -> ChosenMatch:
        if started := next((started for path, started in self._read() if path.stem == handle), None):
            return self._again(started)
        raise InputError("That match is not among the unfinished ones.")

    def taken_up_by(self, choice: MatchChoice) -> bool:
        """Whether starting a match with this choice would resume one."""
        ids = {started.match_id for _, started in self._read() if started.choice.game == choice.game}
        with contextlib.suppress(InputError):  # Its position may be one that the new settings lack.
            return bool(ids) and self._lobby.first_unfinished(choice, Store(self._root)).match_id in ids
        return False

    def _again(self, started: _Started) -> ChosenMatch:
        """The file is trusted no more than a page: it chooses only among what the lobby offers."""
        with contextlib.suppress(InputError):
            if (match := self._lobby.numbered(started.choice, started.number)).match_id == started.match_id:
                return match
        command = f"octathlon view {started.flags}".strip()
        raise InputError(f"It needs “{command}”, with the game and the opponent as they were.")

    def _read(self) -> Iterator[tuple[Path, _Started]]:
        """A finished match's file goes. A damaged one is passed over, and the same choice still resumes its match."""
        store = Store(self._root)
        for path in list((self._root / _FOLDER).glob(f"*{_SUFFIX}")):
            with contextlib.suppress(OSError, ValueError, RecursionError, InputError):
                started = _Started.read(json.loads(path.read_bytes()))
                if store.has(started.match_id):
                    path.unlink()
                else:
                    yield path, started
