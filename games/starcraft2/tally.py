"""A seat's metrics and score."""

from dataclasses import dataclass

from games.game import Metric, ratio
from games.result import Outcome
from games.starcraft2.engine import Ledger
from games.starcraft2.figures import MAX_SUPPLY, STARTING_MINERALS, TICKS_PER_SECOND, UPGRADES

METRICS = {
    "margin": Metric("The score on a scale from -1, a loss at once, to 1, a win at once.", secret=True),
    "RPM": Metric("Minerals and gas collected per game minute."),
    "EER": Metric("The share of all minerals and gas that was spent."),
    "SUR": Metric("Supply used over the cap, averaged over time. Time spent supply-blocked counts as 0."),
    "TRR": Metric("The share of the 26 upgrades that is finished."),
    "APM": Metric("Orders given per game minute, EMPTY ACTION aside."),
    "EPM": Metric("Orders carried out per game minute."),
    "order_success": Metric("The share of orders that was carried out."),
    "supply_blocked": Metric("The share of time with no free supply below 200. Lower is better."),
    "minutes": Metric("Game time."),
}


@dataclass(slots=True)
class Tally:
    ticks: int = 0
    blocked_ticks: int = 0
    supply_use: float = 0
    orders: int = 0
    carried_out: int = 0
    standing: float = 0
    """The seat's share of both sides' worth, added up over the ticks."""

    def tick(self, ledger: Ledger, enemy_worth: float) -> None:
        self.ticks += 1
        self.standing += share(ledger.worth, enemy_worth)
        if ledger.supply_cap <= ledger.supply_used and ledger.supply_cap < MAX_SUPPLY:
            self.blocked_ticks += 1
        else:
            self.supply_use += min(ledger.supply_used / ledger.supply_cap, 1)

    def metrics(self, ledger: Ledger) -> dict[str, float | None]:
        minutes = self.ticks / TICKS_PER_SECOND / 60
        return {
            "RPM": ratio(ledger.collected, minutes),
            "EER": min(ledger.spent / (ledger.collected + STARTING_MINERALS), 1),
            "SUR": ratio(self.supply_use, self.ticks),
            "TRR": ledger.upgrades / len(UPGRADES),
            "APM": ratio(self.orders, minutes),
            "EPM": ratio(self.carried_out, minutes),
            "order_success": ratio(self.carried_out, self.orders),
            "supply_blocked": ratio(self.blocked_ticks, self.ticks),
            "minutes": minutes,
        }


def share(worth: float, enemy_worth: float) -> float:
    return worth / (worth + enemy_worth) if worth else 0


def score(outcome: Outcome, tally: Tally, last_tick: int, final_share: float) -> float:
    """A win scores 200 or more, more the sooner it came. A draw scores by the share of worth at the end.

    A loss scores under 100, more the longer it was put off and the larger the share until then.
    """
    if outcome == "win":
        return round(300 - 100 * tally.ticks / last_tick, 2)
    if outcome == "draw":
        return round(min(max(50 + 200 * final_share, 100), 199), 2)
    return round(min(200 * tally.standing / last_tick, 99), 2)


def margin(points: float) -> float:
    return (points - 150) / 150
