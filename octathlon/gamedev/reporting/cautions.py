"""What a reader must know before trusting a set of games' figures."""

from collections.abc import Callable, Sequence

from games._common.wording import counted, dollars
from octathlon.gamedev.provenance import UNRECORDED
from octathlon.gamedev.reporting.scores import BuildResult

_CAUTIONS: dict[str, Callable[[BuildResult], object]] = {
    "NOT ISOLATED, so the agent could read the tests": lambda game: game.summary.get("isolation") == "none",
    "Not generated here, so never a strict success": lambda game: game.status == "TEST_ONLY",
    "CHANGED since the model delivered it, so never a success": lambda game: game.status == "EDITED",
    "Without a verdict on the page that is there now": lambda game: game.delivered and not game.judged,
    "Scored 0, as the saved verdicts are missing or malformed": lambda game: game.judged and not game.evaluated,
    "Saved without hashes, so tied to no page or version of the pack": lambda game: UNRECORDED in game.version.values(),
    "Generated again after an earlier result": lambda game: game.summary.get("earlier_runs"),
    "Took more than one attempt": lambda game: game.summary.get("attempts") not in (None, 1),
    "Started again after an interruption or a provider's fault": lambda game: game.summary.get("interruptions"),
    "Judged with failed network requests": lambda game: game.behaviour.get("failed_requests"),
}


def cautions(games: Sequence[BuildResult]) -> list[str]:
    counts = {caution: len(list(filter(applies, games))) for caution, applies in _CAUTIONS.items()}
    return [f"{caution}: {counted(count, 'game')}." for caution, count in counts.items() if count]


def applying_to(game: BuildResult) -> list[str]:
    return [caution for caution, applies in _CAUTIONS.items() if applies(game)]


def spending_note(games: Sequence[BuildResult]) -> str:
    spends = [game.spend for game in games if "status" in game.summary]
    note = f"Spent in all: {dollars(sum(spend.cost_usd or 0.0 for spend in spends))}."
    if lost := sum(spend.lost_usd for spend in spends):
        note += f" A budget counts {dollars(lost)} more, for work that gave no full account of its cost."
    if unknown := sum(spend.cost_usd is None for spend in spends):
        note += f" The cost of {counted(unknown, 'game')} is unknown."
    return note
