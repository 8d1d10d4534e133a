"""Measures Dominion's `expert` at the suites' settings, its roll-outs, and the calls that `fold_trivial` saves."""

import argparse
import math
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from statistics import fmean, stdev
from typing import cast

import games
from agent_eval.records.trajectory import POINTS
from games.dominion import Dominion
from games.dominion.bots.stepwise import state_of
from games.dominion.expert.answers import NewPilot, answer, fitted_pilot, pilots_in
from games.dominion.expert.fitting.menus import SingleCard
from games.dominion.expert.numbering import GARDENS, NUMBER, TERMINALS
from games.dominion.expert.plans import shipped
from games.dominion.expert.rollouts import roll_out
from games.players import scripted_player
from games.search import best_option
from utils.scripted_play import Timed, play_out

FIRST_SEED = 7_000_000
"""Nothing was tuned on the seeds from here on."""
MOST_SECONDS = 0.2
LEAST_SPEED_UP = 4


def new_game(seed: int, kingdom: str | Sequence[str] = "random", *, fold: bool = False) -> Dominion:
    return cast(Dominion, games.new("dominion", seed, kingdom=kingdom, max_turns=40, fold_trivial=fold))


class Piloted:
    """A pilot of the light model, in a real match and without search."""

    def __init__(self, new_pilot: NewPilot) -> None:
        self.new_pilot = new_pilot

    def decide(self, seat: games.Seat, decision: games.Decision) -> games.Move:
        state = state_of(seat.sample_world(seat.rng))
        return answer(pilots_in(state, [self.new_pilot] * len(state.players))[seat.index], state, decision)


def best_single_card(seed: int) -> games.Player:
    """Big Money with the card, and then the number of copies, that does best against the expert's pilot.

    They are found on the kingdom of `seed`, with other shuffles.
    """
    kingdom, rng = new_game(seed).kingdom, Random(f"single card {seed}")

    def value(game: Dominion, menu: tuple[int, int], luck: int) -> float:
        seat = luck % 2
        makers: list[NewPilot] = [fitted_pilot] * 2
        makers[seat] = partial(SingleCard, card=menu[0], copies=menu[1])
        pilot = roll_out(game.state, makers=makers)[seat]
        return pilot.result() + math.tanh(pilot.lead() / 40)  # Wins alone are too rare to tell the menus apart.

    def best(menus: list[tuple[int, int]], rollouts: int) -> tuple[int, int]:
        deal = partial(new_game, kingdom=kingdom)
        return best_option(menus, lambda rng: deal(rng.randrange(10**6)), value, rng, rollouts=rollouts, confidence=0)

    card, _ = best([(NUMBER[name], 2) for name in kingdom], 600)
    counts = (2, 1, 3) if card in TERMINALS else (8,) if card == GARDENS else (2, 1, 4, 10)
    _, copies = best([(card, copies) for copies in counts], 180)
    return Piloted(partial(SingleCard, card=card, copies=copies))


def contest(name: str, rival: Callable[[int], games.Player | str], kingdom: str, seeds: range) -> tuple[float, ...]:
    """The score of `name` in percent, half its 95% interval, and its CPU seconds a decision. A seed is one sample."""
    scores, players = [], []
    spent: list[float] = []
    for seed in seeds:
        opponent, pair = rival(seed), []
        for seat in (0, 1):
            players.append(Timed(scripted_player(Dominion, name), spent))
            game = play_out(new_game(seed, kingdom), [opponent, players[-1]] if seat else [players[-1], opponent])
            pair.append(100 * POINTS[game.result().outcomes[seat]])
        scores.append(fmean(pair))
    return fmean(scores), 1.96 * stdev(scores) / math.sqrt(len(scores)), fmean(spent)


def rollouts_per_second(seeds: range) -> tuple[float, float]:
    """Whole games per CPU second: roll-outs from the start, and `bot` against itself."""
    rolling = playing = 0.0
    shipped()  # Loads the weights.
    for first in range(0, len(seeds), 30):  # In alternating rounds, so that both meet the same load.
        matches = [new_game(seed) for seed in seeds[first : first + 30]]
        start = time.process_time()
        for game in matches:
            roll_out(game.state)
        rolled = time.process_time()
        for game in matches:
            play_out(game, ["bot", "bot"])
        rolling, playing = rolling + rolled - start, playing + time.process_time() - rolled
    return len(seeds) / rolling, len(seeds) / playing


def calls(name: str, kingdom: str, seeds: range, *, fold: bool) -> float:
    """The decisions with more than one answer that `name` meets in a match against `bot`."""
    decisions: list[float] = []
    for seed in seeds:
        player = Timed(scripted_player(Dominion, name), decisions)
        play_out(new_game(seed, kingdom, fold=fold), ["bot", player] if seed % 2 else [player, "bot"])
    return len(decisions) / len(seeds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs="?", default=80, help="for each row; each is played from both seats")
    seeds = range(FIRST_SEED, FIRST_SEED + max(2, parser.parse_args().seeds))
    many_seeds = range(FIRST_SEED, FIRST_SEED + 8 * len(seeds))  # For the row that costs little.
    rollouts, bot_games = rollouts_per_second(range(FIRST_SEED, FIRST_SEED + 300))
    print(f"Per CPU second: {rollouts:.0f} roll-outs, {bot_games:.0f} bot games; {rollouts / bot_games:.1f} times")
    met = rollouts >= LEAST_SPEED_UP * bot_games
    for name, kingdom in (("bot", "random"), ("naive", "random"), ("firstgame", "first_game")):
        plain, folded = (calls(name, kingdom, seeds, fold=fold) for fold in (False, True))
        print(f"Calls by {name} on {kingdom}: {plain:.1f} a match, {folded:.1f} folded, {plain - folded:.1f} saved")
    rows: list[tuple[str, str, Callable[[int], games.Player | str], str, int]] = [
        ("firstgame", "bot", lambda _: "bot", "first_game", 86),
        ("expert", "bot", lambda _: "bot", "random", 70),
        ("expert", "firstgame", lambda _: "firstgame", "first_game", 50),
        ("expert", "Big Money with the best single card", best_single_card, "random", 75),
    ]
    for name, title, rival, kingdom, target in rows:
        score, margin, seconds = contest(name, rival, kingdom, seeds if name == "expert" else many_seeds)
        print(f"{name} v {title} on {kingdom}: {score:.1f}% ± {margin:.1f} (target {target}),", end=" ")
        print(f"{seconds:.4f} CPU seconds a decision", flush=True)
        met = met and score >= target and seconds <= MOST_SECONDS
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
