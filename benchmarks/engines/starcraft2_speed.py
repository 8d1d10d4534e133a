"""Times 15-minute games on the StarCraft II simulator against their own clock, the bots' thinking included."""

import sys
import time
from itertools import islice
from statistics import median

from games.starcraft2 import StarCraft
from games.starcraft2.settings import StarCraftSettings
from utils.scripted_play import play_out

MINUTES, GAMES, TARGET = 15, 10, 1000
LINE_UPS = {
    "bot against veryhard macro": StarCraftSettings(game_difficulty="veryhard", max_minutes=MINUTES),
    "bot against bot": StarCraftSettings(players=2, max_minutes=MINUTES),
}


def cpu_seconds(seed: int, settings: StarCraftSettings) -> float | None:
    """`None` for a game that ended early."""
    start = time.process_time()
    game = play_out(StarCraft(seed, settings), ["bot"] * settings.players)
    return time.process_time() - start if game.result().truncated else None


def main() -> int:
    slowest = 0.0
    for title, settings in LINE_UPS.items():
        timed = (cpu_seconds(seed, settings) for seed in range(20 * GAMES))
        times = list(islice(filter(None, timed), GAMES))
        slowest = max(slowest, *times)
        speed = MINUTES * 60 / median(times)
        print(f"{title}: {len(times)} games, median {median(times):.2f} s ({speed:,.0f}x), slowest {max(times):.2f} s")
    return int(slowest * TARGET >= MINUTES * 60)


if __name__ == "__main__":
    sys.exit(main())
