"""`octathlon score`: ability scores from saved matches."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from agent_eval.intervals import Interval
from agent_eval.records.files import finished_matches
from agent_eval.scores.rubric import OVERALL, Rubric
from agent_eval.scores.scoreboard import PlayerScore, Scoreboard, score
from games import InputError
from games._common.text import printable
from octathlon.cli.commands.rate import fallback_flag
from octathlon.cli.console import err, warn
from octathlon.paths import shipped_configs
from octathlon.reports.score_files import FOLDER, write_scores
from octathlon.reports.tables import Cell, DataTable
from octathlon.tasks.suites import Suite

_HEADINGS = {
    "strategic_planning": "Plan",
    "real_time_decision_making": "Real time",
    "social_reasoning": "Social",
    "team_collaboration": "Team",
    "adaptive_learning": "Adapt",
}


def run(args: argparse.Namespace) -> int:
    rubric = load_rubric(args.abilities)
    summaries, notes = finished_matches(args.sources)
    if args.suite:
        summaries, unplayed = Suite.named(args.suite).select(summaries)
        if not summaries:
            raise InputError(f"no match of {args.suite} is there. Play it with: octathlon run --suite {args.suite} ...")
        notes += unplayed
    board = score(summaries, rubric)
    if not board.players:
        raise InputError(" ".join(["no match has an evaluated player with a metric to score.", *board.notes]))
    first = args.sources[0]
    folder = args.output or (first if first.is_dir() else first.parent) / FOLDER
    write_scores(board, folder)
    for note in notes:
        warn(note)
    show_scores(board, args.format)
    err.print(printable(f"Scores and every step behind them are in {folder}"), soft_wrap=True)
    return 0


def load_rubric(path: Path | None = None) -> Rubric:
    return Rubric.load(path or shipped_configs() / "abilities.yaml")


def show_scores(board: Scoreboard, style: str = "text") -> None:
    for note in board.notes:
        warn(note)
    for table in _tables(board):
        table.show(style)


def _tables(board: Scoreboard) -> Iterator[DataTable]:
    groups = sorted({player.group for player in board.players})
    for group in groups:
        players = [player for player in board.players if player.group == group]
        which = f", group {group} of {len(groups)} (groups are not comparable)" if len(groups) > 1 else ""
        if len(players[0].games) > 1:
            yield _by_game(f"Game scores{which}", players)
        yield _by_ability(f"Ability scores{which}", players, list(board.rubric.abilities))


def _by_game(title: str, players: Sequence[PlayerScore]) -> DataTable:
    rows: list[list[Cell]] = [
        [game.game + " (simulator)" * game.simulated, p.player, *_with_interval(game.scores[OVERALL]), game.matches]
        for p in players
        for game in p.games
    ]
    rows.sort(key=lambda row: str(row[0]))
    return DataTable(title, ["Game", "Player", "Score", "95%", "Matches"], rows, text_columns=2)


def _by_ability(title: str, players: Sequence[PlayerScore], abilities: Sequence[str]) -> DataTable:
    rows, notes = [], []
    for player in players:
        figures = (f"{player.scores[name].mean:.0f}" if name in player.scores else "-" for name in abilities)
        name = player.player + " *" * player.totals.flagged
        rows.append([name, *_with_interval(player.scores[OVERALL]), *figures, f"{player.coverage:.0%}"])
        notes += [fallback_flag(player.player, player.totals)] if player.totals.flagged else []
    if simulators := sorted({game.game for player in players for game in player.games if game.simulated}):
        notes.append(f"Played on a simulator: {', '.join(simulators)}.")
    if any(player.coverage < 0.9995 for player in players):
        notes.append("Below 100% coverage, scores are means over what was played; the rest is missing, not zero.")
    headings = [_HEADINGS.get(ability, ability) for ability in abilities]
    return DataTable(title, ["Player", "Overall", "95%", *headings, "Coverage"], rows, notes)


def _with_interval(found: Interval) -> list[Cell]:
    return [f"{found.mean:.1f}", f"{found.low:.0f} to {found.high:.0f}"]
