"""Ability scores as tables: by game, by ability, and as gaps and ranks."""

from collections.abc import Iterator, Sequence

from agent_eval.intervals import Interval
from agent_eval.scores.differences import Rank, differences, ranks, score_names
from agent_eval.scores.rubric import OVERALL, Rubric
from agent_eval.scores.scoreboard import PlayerScore, Scoreboard
from agent_eval.scores.weighted_sums import rerun_deviation
from games._common.wording import counted
from octathlon.reports.rating_tables import fallback_flag
from octathlon.reports.tables import Cell, DataTable, WithInterval

_HEADINGS = {
    OVERALL: "Overall",
    "strategic_planning": "Plan",
    "real_time_decision_making": "Real time",
    "social_reasoning": "Social",
    "team_collaboration": "Team",
    "adaptive_learning": "Adapt",
}


def in_words(score: str) -> str:
    return score.replace("_", " ").replace("real time", "real-time").capitalize()


def scoreboard_tables(board: Scoreboard, *, wide: bool = False) -> Iterator[DataTable]:
    """`wide` is for a page, which has room for every interval and a column for each game."""
    groups = sorted({player.group for player in board.players})
    for group in groups:
        players = [player for player in board.players if player.group == group]
        which = f", group {group} of {len(groups)} (groups are not comparable)" if len(groups) > 1 else ""
        if len(players[0].games) > 1:
            yield (games_by_player if wide else _by_game)(f"Game scores{which}", players)
        yield (abilities_with_intervals if wide else _by_ability)(f"Ability scores{which}", players, board.rubric)


def by_game(players: Sequence[PlayerScore]) -> dict[str, dict[str, Interval]]:
    """Each player's score, by the game's title."""
    found: dict[str, dict[str, Interval]] = {}
    for player in players:
        for game in player.games:
            found.setdefault(game.game + " (simulator)" * game.simulated, {})[player.player] = game.scores[OVERALL]
    return dict(sorted(found.items()))


def games_by_player(title: str, players: Sequence[PlayerScore]) -> DataTable:
    games = sorted({game.game for player in players for game in player.games})
    rows = []
    for player in players:
        own = {game.game: game.scores[OVERALL] for game in player.games}
        rows.append([_name(player), _cell(player.scores[OVERALL]), *(_cell(own.get(game)) for game in games)])
    return DataTable(title, ["Player", "Overall", *games], rows, _notes(players))


def abilities_with_intervals(title: str, players: Sequence[PlayerScore], rubric: Rubric) -> DataTable:
    names = [OVERALL, *rubric.abilities]
    rows = [[_name(p), *(_cell(p.scores.get(name)) for name in names), f"{p.coverage:.0%}"] for p in players]
    return DataTable(
        f"{title}, rubric {rubric.name}", ["Player", *map(_heading, names), "Coverage"], rows, _notes(players)
    )


def difference_table(board: Scoreboard, first: str, second: str) -> DataTable:
    """`board` holds these two, scored on the matches that they share."""
    pair = sorted(board.players, key=lambda player: player.player != first)
    found = [gap for name in score_names(board) for gap in differences(pair, name)]
    rows = [[in_words(gap.score), _cell(gap.gap, 1), _p_value(gap.p_value), gap.better or "-"] for gap in found]
    title = f"{first} minus {second}: scores on {_shared_matches(pair)}"
    return DataTable(title, ["Score", "Gap (95%)", "p", "Better"], rows)


def rank_table(board: Scoreboard) -> DataTable:
    names = score_names(board)
    places = {(name, rank.player): _places(rank) for name in names for rank in ranks(board.players, name)}
    rows = [[_name(p), _cell(p.scores[OVERALL]), *(places[name, p.player] for name in names)] for p in board.players]
    pairs = counted(len(board.players) * (len(board.players) - 1) // 2, "pair")
    note = (
        "A range holds the places that the results leave open, and players whose ranges overlap may be tied. "
        f"In each column, Holm's method holds the chance of any false finding to 5%, over {pairs}."
    )
    title = f"Ranks on {_shared_matches(board.players)}"
    return DataTable(title, ["Player", "Score (95%)", *map(_heading, names)], rows, [note])


def pair_table(board: Scoreboard) -> DataTable:
    rows = [
        [gap.first, gap.second, _cell(gap.gap, 1), _p_value(gap.p_value), "yes" if gap.better else "no"]
        for gap in differences(board.players, OVERALL)
    ]
    note = "Each interval is for its pair alone. The p-values are corrected for all the pairs by Holm's method."
    columns = ["First", "Second", "Gap (95%)", "p", "Clear"]
    return DataTable("Gaps in the overall score", columns, rows, [note], text_columns=2)


def _by_game(title: str, players: Sequence[PlayerScore]) -> DataTable:
    rows: list[list[Cell]] = [
        [game.game + " (simulator)" * game.simulated, p.player, *_with_interval(game.scores[OVERALL]), game.matches]
        for p in players
        for game in p.games
    ]
    rows.sort(key=lambda row: str(row[0]))
    return DataTable(title, ["Game", "Player", "Score", "95%", "Matches"], rows, text_columns=2)


def _by_ability(title: str, players: Sequence[PlayerScore], rubric: Rubric) -> DataTable:
    rows = []
    for player in players:
        figures = (round(player.scores[name].mean) if name in player.scores else "-" for name in rubric.abilities)
        rows.append([_name(player), *_with_interval(player.scores[OVERALL]), *figures, f"{player.coverage:.0%}"])
    columns = ["Player", "Overall", "95%", *map(_heading, rubric.abilities), "Coverage"]
    return DataTable(title, columns, rows, _notes(players))


def _notes(players: Sequence[PlayerScore]) -> list[str]:
    notes = [fallback_flag(player.player, player.totals) for player in players if player.totals.flagged]
    if simulators := sorted({game.game for player in players for game in player.games if game.simulated}):
        notes.append(f"Played on a simulator: {', '.join(simulators)}.")
    if any(player.coverage < 0.9995 for player in players):
        notes.append("Below 100% coverage, scores are means over what was played; the rest is missing, not zero.")
    for player in players:
        if (deviation := rerun_deviation(player.sums[OVERALL])) is not None:
            spread = f"single runs of the same seeds vary in overall score with a standard deviation of {deviation:.1f}"
            notes.append(f"{player.player}: judging by its repeats, {spread}.")
    return notes


def _shared_matches(players: Sequence[PlayerScore]) -> str:
    fewest, most = min(one.matches for one in players), max(one.matches for one in players)
    return counted(most, "shared match") if fewest == most else f"{fewest:,} to {most:,} shared matches, with repeats"


def _name(player: PlayerScore) -> str:
    return player.player + " *" * player.totals.flagged


def _heading(score: str) -> str:
    return _HEADINGS.get(score, score)


def _places(rank: Rank) -> str:
    return str(rank.best) if rank.best == rank.worst else f"{rank.best}-{rank.worst}"


def _p_value(p_value: float) -> str:
    return "<0.001" if p_value < 0.001 else f"{p_value:.3f}"


def _cell(found: Interval | None, digits: int = 0) -> Cell:
    return "-" if found is None else WithInterval.rounded(found, digits)


def _with_interval(found: Interval) -> list[Cell]:
    return [f"{found.mean:.1f}", f"{round(found.low)} to {round(found.high)}"]
