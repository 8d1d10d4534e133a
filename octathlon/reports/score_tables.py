"""Ability scores as tables, by game and by ability."""

from collections.abc import Iterator, Sequence

from agent_eval.intervals import Interval
from agent_eval.scores.rubric import OVERALL
from agent_eval.scores.scoreboard import PlayerScore, Scoreboard
from octathlon.reports.rating_tables import fallback_flag
from octathlon.reports.tables import Cell, DataTable

_HEADINGS = {
    "strategic_planning": "Plan",
    "real_time_decision_making": "Real time",
    "social_reasoning": "Social",
    "team_collaboration": "Team",
    "adaptive_learning": "Adapt",
}


def scoreboard_tables(board: Scoreboard) -> Iterator[DataTable]:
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
