"""Fixed ratings of the scripted players, which put the results of different labs on one scale."""

from collections.abc import Collection
from pathlib import Path
from typing import Self

from agent_eval.ratings.matches import Pool
from games import Settings
from games._common.yaml_files import read_yaml


class GameScale(Settings):
    version: int
    engine: str
    matches: int
    """How many the ratings were measured on."""
    ratings: dict[str, float]


class Scale(Settings):
    name: str
    games: dict[str, GameScale]
    overall: dict[str, float]
    earlier: "Scale | None" = None
    """The same scale for the matches of earlier versions of the games."""

    @classmethod
    def load(cls, path: Path) -> Self:
        """The scale in the YAML file at `path`."""
        return cls.read(read_yaml(path), str(path))

    def ratings_in(self, pool: Pool, players: Collection[str]) -> dict[str, float]:
        """The fixed rating of each of these players that has one in this pool."""
        if self.earlier and (found := self.earlier.ratings_in(pool, players)):
            return found
        if not pool.builds or self._uncovered(pool):
            return {}
        known = self.overall if pool.game is None else self.games[pool.game].ratings
        return {player: known[pool.scripts[player]] for player in players if pool.scripts.get(player) in known}

    def why_not(self, pool: Pool) -> str:
        """Why `ratings_in` found none."""
        if not pool.builds:
            return "a CSV file does not say which players are ours"
        if (uncovered := self._uncovered(pool)) and (not self.earlier or self.earlier._uncovered(pool)):
            return f"it has no ratings for {', '.join(uncovered)}"
        return f"no result links these players to any of {', '.join(self.overall)}"

    def _uncovered(self, pool: Pool) -> list[str]:
        covered = {(name, game.version, game.engine) for name, game in self.games.items()}
        return [f"{game} version {number} on {engine}" for game, number, engine in sorted(pool.builds - covered)]
