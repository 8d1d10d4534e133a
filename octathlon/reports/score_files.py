"""The files of `ability_score/`, with DSGBench's names and its columns first."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from agent_eval.records.conditions import USUAL_ON_INVALID
from agent_eval.records.trajectory import digest
from agent_eval.scores.measurements import Sample
from agent_eval.scores.rubric import OVERALL, Rubric
from agent_eval.scores.scoreboard import GameScore, PlayerScore, Scoreboard, Scores
from agent_eval.scores.weighted_sums import Term
from games._common.wording import listed
from octathlon.files import replace_file, safe_name
from octathlon.reports.tables import Cell, DataTable

FOLDER = "ability_score"
_DETAILS = "ability_detail_score"


def write_scores(board: Scoreboard, folder: Path) -> None:
    details = {f"{safe_name(table.title)}.csv": table for table in _details(board)}
    for table in (_by_model(board), _by_game(board)):
        table.write_csv(folder / f"{table.title}.csv")
    for name, table in details.items():
        table.write_csv(folder / _DETAILS / name)
    for stale in (folder / _DETAILS).glob("*.csv"):
        if stale.name not in details and stale.read_bytes().startswith(b"Model,Game,Scenario,match_id"):
            stale.unlink()
    replace_file(folder / "calculation_steps.json", json.dumps(_steps(board), indent=1).encode())


def _by_model(board: Scoreboard) -> DataTable:
    more = ["coverage", "games", "matches", "simulators", "fallback_rate", "group", "not_comparable_with", "rubric"]
    rubric, rows = f"{board.rubric.name}-{digest(board.rubric.model_dump(), 6)}", []
    for player in board.players:
        row: list[Cell] = [player.player, *_figures(player.scores, board.rubric)]
        row += [round(player.coverage, 3), len(player.games), player.matches]
        row += [" ".join(game.game for game in player.games if game.simulated), _rounded(player.totals.fallback_rate)]
        row += [player.group, listed(other.player for other in board.players if other.group != player.group), rubric]
        rows.append(row)
    return DataTable("model_ability_scores", ["model", *_score_columns(board.rubric), *more], rows)


def _by_game(board: Scoreboard) -> DataTable:
    rows = []
    for player in board.players:
        for game in player.games:
            conditions = game.samples[0].conditions
            row: list[Cell] = [player.player, game.game, *_figures(game.scores, board.rubric)]
            rows.append([*row, game.matches, conditions.version, conditions.program, _yes(conditions.simulated)])
    columns = ["model", "game", *_score_columns(board.rubric), "matches", "game_version", "engine", "simulator"]
    return DataTable("game_ability_scores", columns, rows)


def _score_columns(rubric: Rubric) -> list[str]:
    names = [*rubric.abilities, OVERALL]
    return names + [f"{name}_{end}" for name in names for end in ("low", "high")]


def _figures(scores: Scores, rubric: Rubric) -> list[Cell]:
    found = [scores.get(name) or (None, None, None) for name in (*rubric.abilities, OVERALL)]
    figures = [mean for mean, _, _ in found] + [end for _, *ends in found for end in ends]
    return [_rounded(figure, 2) for figure in figures]


def _details(board: Scoreboard) -> Iterator[DataTable]:
    """A table for each game, with a row of raw means for each player, scene and set of opponents."""
    for game in sorted({game.game for player in board.players for game in player.games}):
        entry = board.rubric.of(game)
        samples = [(p.player, s) for p in board.players for g in p.games if g.game == game for s in g.samples]
        metrics = list(dict.fromkeys([*entry.columns, *(k for _, s in samples for k in s.observations[0].values)]))
        rows = []
        for player, sample in samples:
            conditions = sample.conditions
            task = "_vs_".join([f"eval_{player}_{game}_{safe_name(conditions.title)}", *conditions.opponents])
            means = (sample.mean(entry.of_opponents.get(m, m), of_opponents=m in entry.of_opponents) for m in metrics)
            row: list[Cell] = [player, game, conditions.title, task, *map(_rounded, means), len(sample.observations)]
            rows.append(
                [*row, " ".join(conditions.opponents), conditions.clock, conditions.program, _yes(conditions.simulated)]
            )
        more = ["matches", "opponents", "clock", "engine", "simulator"]
        yield DataTable(game, ["Model", "Game", "Scenario", "match_id", *metrics, *more], rows)


def _steps(board: Scoreboard) -> dict[str, Any]:
    return {
        "how": "Each score is 100 times the sum, over scenes and metrics, of `scaled` times its `share` of that score.",
        "rubric": board.rubric.model_dump(mode="json"),
        "notes": board.notes,
        "players": {
            player.player: {
                "scores": _intervals(player.scores),
                "coverage": round(player.coverage, 6),
                "group": player.group,
                "games": {game.game: _game_steps(game, player) for game in player.games},
            }
            for player in board.players
        },
    }


def _game_steps(game: GameScore, player: PlayerScore) -> dict[str, Any]:
    def metric_steps(sample: Sample, term: Term) -> dict[str, Any]:
        shares = {name: terms[term] for name, terms in player.sums.items() if term in terms}
        return {
            "matches": len(term.values),
            "mean": _rounded(sample.mean(term.metric), 6),
            "scaled": round(term.mean, 9),
            "share": {name: round(share, 9) for name, share in shares.items()},
        }

    scenes = [
        {
            "name" if key == "scene" else key: value
            for key, value in sample.conditions._asdict().items()
            if (key, value) != ("on_invalid", USUAL_ON_INVALID)
        }
        | {"settings": json.loads(sample.conditions.settings), "positions": sorted(sample.positions)}
        | {"matches": [seen.match_id for seen in sample.observations]}
        | {"metrics": {name: metric_steps(sample, term) for name, term in terms.items()}}
        for sample, terms in game.scenes
    ]
    return {"scores": _intervals(game.scores), "scenes": scenes}


def _intervals(scores: Scores) -> dict[str, dict[str, float]]:
    return {name: {end: round(value, 6) for end, value in found._asdict().items()} for name, found in scores.items()}


def _rounded(value: float | None, digits: int = 4) -> float | None:
    return None if value is None else round(value, digits)


def _yes(flag: bool) -> str:
    return "yes" if flag else "no"
