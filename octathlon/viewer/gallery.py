"""The games that models have built: the tables that compare them, and each game with its verdicts.

A game's page leaves here only as a string in JSON. It has no address at which a browser could run it.
"""

import base64
import hashlib
from collections.abc import Iterator
from pathlib import Path

from agent_eval.intervals import Interval, in_percent
from agent_eval.records.trajectory import digest
from games import InputError
from games._common.wording import listed
from octathlon.gamedev.files import MAX_PAGE_BYTES, within
from octathlon.gamedev.reporting.builds import numbered, read_builds
from octathlon.gamedev.reporting.cautions import applying_to
from octathlon.gamedev.reporting.comparison import MEASURES, BuildComparison, comparisons
from octathlon.gamedev.reporting.scores import BuildResult
from octathlon.viewer.assets import Json
from octathlon.viewer.folder import WatchedFolder

PARTS = ("checks", "picture", "page")
"""The methods of `Gallery` whose data a page loads by that name, for one game."""
_PICTURE = "screenshot.png"


class Gallery:
    def __init__(self, folder: WatchedFolder) -> None:
        games, damaged = read_builds(list(folder.contents.builds))
        self._comparisons, self._relative = comparisons(games), folder.relative
        self.damaged = list(map(folder.relative, damaged))
        self.games = {key: game for one in self._comparisons for key, _, _, game in _keyed(one)}

    def site(self) -> Json:
        return {"builds": len(self.games) + len(self.damaged)}

    def listing(self) -> Json:
        return {"packs": [_pack(one) for one in self._comparisons], "damaged": self.damaged}

    def checks(self, key: str) -> Json:
        game = self._game(key)
        checks = [
            {name: str(check.get(name) or "") for name in ("layer", "level", "id", "name", "status")}
            | {"why": self._relative(check["why"]), "score": check["score"]}
            for check in (game.verdicts() if game.judged else ())
        ]
        notes = [f"{caution}." for caution in applying_to(game)]
        if (hosts := within(game.behaviour, "runner").get("allowed_hosts")) and isinstance(hosts, list):
            notes.append(f"The judge let it load from {listed(map(str, hosts))}. Here it cannot, so it may not start.")
        failure = [game.summary.get(name) for name in ("failure_reason", "failure_detail") if not game.delivered]
        return {"checks": checks, "notes": notes, "failure": self._relative(": ".join(map(str, filter(None, failure))))}

    def picture(self, key: str) -> Json:
        game = self._game(key)
        return {"png": base64.b64encode(_content(game.folder / _PICTURE) if game.judged else b"").decode()}

    def page(self, key: str) -> Json:
        game = self._game(key)
        content = _content(game.folder / "index.html")
        if hashlib.sha256(content).hexdigest() != game.provenance.page_sha256:
            return {"error": f"The page is gone, has just changed, or is over {MAX_PAGE_BYTES >> 20} MiB."}
        return {"html": content.decode("utf-8-sig", errors="replace")}

    def _game(self, key: str) -> BuildResult:
        if key not in self.games:
            raise InputError("No game in this folder has that address.")
        return self.games[key]


def _content(path: Path) -> bytes:
    """A link in someone else's folder could put any file of this machine into a published report."""
    readable = path.is_file() and not path.is_symlink() and path.stat().st_size <= MAX_PAGE_BYTES
    return path.read_bytes() if readable else b""


def _keyed(comparison: BuildComparison) -> Iterator[tuple[str, str, int, BuildResult]]:
    for model, repeat, game in numbered(comparison):
        yield digest([comparison.title, model, game.name, repeat]), model, repeat, game


def _pack(comparison: BuildComparison) -> Json:
    standings = [
        {"model": one.model, "games": len(one.games), "cost": one.cost_per_game}
        | {measure: _points(one.interval(measure)) for measure in MEASURES}
        for one in comparison.standings
    ]
    leads = [
        {"first": one.first, "second": one.second, "p_value": one.p_value, "clear": bool(one.better)} | _points(one.gap)
        for one in comparison.differences
        if one.score == "score"
    ]
    games = [
        {"key": key, "model": model, "repeat": repeat, "task": game.name, "status": game.status}
        | {"delivered": game.delivered, "judged": game.judged, "strict": game.strict_success, "cost": game.cost}
        | {"score": 100 * game.score if game.finished else None}
        | {"failed": sum(check.get("status") == "FAIL" for check in game.verdicts())}
        for key, model, repeat, game in _keyed(comparison)
    ]
    words = {"title": comparison.title, "measure": comparison.score_name, "method": comparison.method()}
    return words | {"notes": comparison.cautions(), "standings": standings, "leads": leads, "games": games}


def _points(found: Interval) -> Json:
    return in_percent(found)._asdict()
