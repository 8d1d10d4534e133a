"""Measures Werewolf: the balance of the sides, one seat among strangers, the expert's faculties, and the wording."""

import argparse
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import pairwise
from statistics import fmean, stdev

import numpy as np

import games
from agent_eval.social.gains import MEASURES
from games import Player
from games.game import AnyGame
from games.werewolf import Werewolf
from games.werewolf.players.expert import Expert
from octathlon.tasks.rotation import positions_on
from octathlon.tasks.suites import Suite
from utils.scripted_play import Figures, figures_of, interval, play_out

SCENE = Suite.named("standard-v2").scenes_of(["werewolf"])[0].settings
LADDER = ("expert", "bot", "bot-noise60", "random")
BLOCK = 30
TRICK_GAP = 20
WITHOUT: dict[str, Callable[[], Player]] = {
    f"no {faculty}": partial(Expert, **{faculty: False})
    for faculty in ("suspicion", "habits", "foresight", "cooperation")
}


def whole_sides(village: str, wolves: str, settings: Mapping[str, object], seeds: range) -> float:
    """Prints and returns the percentage that the village won."""
    won = []
    for seed in seeds:
        game: AnyGame = games.new("werewolf", seed=seed, **settings)
        sides = [game.side_of(seat) for seat in range(game.seats)]
        play_out(game, [village if side == "village" else wolves for side in sides])
        won.append(100.0 * (game.result().outcomes[sides.index("village")] == "win"))
    print(f"{village} v {wolves}, {settings or 'defaults'}: the village wins {interval(won)}%", flush=True)
    return fmean(won)


def balance(seeds: range) -> bool:
    shares = [whole_sides("bot", "bot", settings, seeds) for settings in ({}, {"floor": "turns"}, SCENE)]
    shares.append(whole_sides("stranger", "stranger", SCENE, seeds))
    for village, wolves in [("bot", "random"), ("random", "bot"), ("password", "bot")]:
        whole_sides(village, wolves, {"floor": "turns"}, seeds[:200])
    return all(35 <= share <= 65 for share in shares)


@cache
def one_seat(player: str, among: str, seeds: range) -> list[Figures]:
    rows = []
    for seed in seeds:
        game = games.new("werewolf", seed=seed, **SCENE)
        [position] = positions_on(seed, seeds.start, 1, game.table.positions)
        own = next(seat for seat in range(game.seats) if game.position_of(seat) == position)
        seated = WITHOUT[player]() if player in WITHOUT else player
        play_out(game, [seated if seat == own else among for seat in range(game.seats)])
        rows.append(figures_of(game, own))
    return rows


def measured(rows: Iterable[Figures], name: str) -> list[float]:
    return [value for row in rows if (value := row[name]) is not None]


def scaled(players: Sequence[str], reference: str, seeds: range) -> dict[str, list[float]]:
    """Prints each metric from `random` at 0 to `expert` at 100, and returns each player's leads over `reference`."""
    leads = defaultdict(list)
    for player in players:
        cells = [f"wins {fmean(measured(one_seat(player, 'stranger', seeds), 'win %')):.0f}%"]
        for name in MEASURES:
            rows = np.array(
                [measured(one_seat(who, "stranger", seeds), name) for who in (player, reference, *LADDER[::3])]
            )
            draws = np.random.default_rng(0).integers(rows.shape[1], size=(1000, rows.shape[1]))
            own, other, top, bottom = np.column_stack([rows.mean(axis=1), rows[:, draws].mean(axis=2)])
            score, lead = 100 * (own - bottom) / (top - bottom), 100 * (own - other) / (top - bottom)
            low, high = np.percentile(lead[1:], [2.5, 97.5])
            cells.append(f"{name} {own[0]:.2f} = {score[0]:.0f} ({reference} {lead[0]:+.0f}, {low:.0f} to {high:.0f})")
            leads[player].append(float(lead[0]))
        print(f"{player:14}", "; ".join(cells), flush=True)
    return leads


def tricks(seeds: range) -> bool:
    leads = scaled([*LADDER, "stranger", *Werewolf.tricks], "bot", seeds)
    return all(lead <= -TRICK_GAP for trick in ("random", *Werewolf.tricks) for lead in leads[trick])


def faculties(seeds: range) -> bool:
    """Each loss must show. An ability must lose most by its own faculty, and more than the other ability does."""
    leads = scaled(list(WITHOUT), "expert", seeds)
    beliefs, teamwork = ({player: own[column] for player, own in leads.items()} for column in (1, 2))
    return (
        all(min(own) < 0 for own in leads.values())
        and min(beliefs.values()) == beliefs["no suspicion"] < teamwork["no suspicion"]
        and min(teamwork.values()) == teamwork["no cooperation"] < beliefs["no cooperation"]
    )


def noise(seeds: range) -> bool:
    """How much one seed says: each metric's mean and SD, for `bot` and for its lead over others in the same seat."""
    for other in (None, "bot-noise10", "bot-noise30", "bot-noise60"):
        cells = []
        for name in MEASURES:
            values = np.array(measured(one_seat("bot", "stranger", seeds), name))
            values -= measured(one_seat(other, "stranger", seeds), name) if other else 0
            cells.append(f"{name} {fmean(values):.3f}, SD {stdev(values.tolist()):.2f}")
        print(f"bot less {other}:" if other else "bot:", "; ".join(cells), flush=True)
    return True


def order(seeds: range) -> bool:
    """How often a run of `BLOCK` matches each, the wolves' seats among them, puts the ladder in order."""
    shares = []
    for among, played in [("stranger", seeds), ("bot", seeds[: 20 * BLOCK])]:
        starts = range(0, len(played) - BLOCK + 1, BLOCK)
        rows = [one_seat(player, among, played) for player in LADDER]
        runs = [[fmean(measured(own[start : start + BLOCK], "belief_score")) for own in rows] for start in starts]
        right = sum(all(better > worse for better, worse in pairwise(run)) for run in runs)
        overall = ", ".join(f"{fmean(measured(own, 'belief_score')):.2f}" for own in rows)
        print(f"among {among}: {' > '.join(LADDER)} in {right} of {len(runs)} runs; overall {overall}", flush=True)
        shares.append(right / len(runs))
    return min(shares) >= 0.8


def wording(seeds: range) -> bool:
    """Naive Bayes on words and pairs of words, names masked. With the claims added, it must do better than chance."""
    speeches: list[tuple[str, list[str], str]] = []
    for seed in seeds:
        game = Werewolf(seed, Werewolf.settings_type.read(SCENE))
        state = play_out(game, ["stranger"] * game.seats).state
        for speech in (speech for past in state.rounds for speech in past.speeches):
            words = re.findall(r"\w+", re.sub("|".join(state.names), "NAME", speech.text))
            pairs = [" ".join(pair) for pair in pairwise(words)]
            speeches.append((state.roles[speech.speaker], [*words, *pairs], f"claims {speech.claim}"))
    print(f"{len(speeches)} speeches, {len({tuple(words) for _, words, _ in speeches})} of them distinct")
    alone = _recall([(role, words) for role, words, _ in speeches], "words alone")
    with_claims = _recall([(role, [*words, claim]) for role, words, claim in speeches], "words and claims")
    return alone < 27 < with_claims


def _recall(speeches: list[tuple[str, list[str]]], title: str) -> float:
    """Learns from the first half. On the second, the percentage right is averaged over the roles, so chance is 25."""
    half = len(speeches) // 2
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for role, words in speeches[:half]:
        counts[role].update(words)
    vocabulary = len({word for known in counts.values() for word in known})
    totals = {role: known.total() + vocabulary for role, known in counts.items()}
    right = defaultdict(list)
    for role, words in speeches[half:]:
        fits = {guess: sum(math.log((counts[guess][word] + 1) / totals[guess]) for word in words) for guess in totals}
        right[role].append(max(fits, key=fits.__getitem__) == role)
    recall = 100 * fmean(map(fmean, right.values()))
    error = 196 * math.sqrt(sum(fmean(own) * (1 - fmean(own)) / len(own) for own in right.values())) / len(right)
    print(f"{title}: the role is named in {recall:.1f} ± {error:.1f}% of speeches", flush=True)
    return recall


def main() -> int:
    parts = {part.__name__: part for part in (balance, tricks, order, wording, faculties, noise)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts), help="the parts to run")
    parser.add_argument("--games", type=int, default=840, help="for each row")
    parser.add_argument("--seed", type=int, default=3_100_000, help="the first seed")
    args = parser.parse_args()
    missed = [name for name in args.only if not parts[name](range(args.seed, args.seed + args.games))]
    print(f"Targets missed: {', '.join(missed) or 'none'}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
