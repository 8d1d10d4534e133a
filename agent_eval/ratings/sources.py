"""Gathers the results in folders of trajectories and in CSV files."""

from collections.abc import Sequence
from pathlib import Path

from agent_eval.ratings.matches import Pool
from agent_eval.ratings.pools import overall, pool_summaries
from agent_eval.ratings.results_csv import read_results
from agent_eval.records.files import finished_matches
from games._common.errors import InputError, unknown
from games._common.settings import composed


def read_pools(sources: Sequence[Path], game: str | None = None) -> tuple[list[Pool], list[str]]:
    """The pools in all sources, or in those of one game, with the overall pool last; and what a reader should know."""
    for source in sources:
        if not source.exists():
            raise InputError(f"{source} does not exist. Give a folder of saved matches or a CSV file of results.")
    folders = [source for source in sources if source.is_dir()]
    if folders and len(folders) < len(sources):
        raise InputError("give folders or CSV files, not both: a CSV file does not say how its players were set up.")
    if folders:
        summaries, left_out = finished_matches(folders)
        pools, notes = pool_summaries(summaries)
        notes = left_out + notes
    else:
        pools, notes = read_results(sources)
    if game is not None:
        game = composed(game)
        played = [str(pool.game) for pool in pools]
        if game not in played:
            raise unknown("game", game, played)
        pools = [pool for pool in pools if pool.game == game]
    whole, conflicts = overall(pools)
    return pools + ([whole] if whole else []), notes + conflicts
