"""Times games on the StarCraft II simulator against their own clock, the bots' thinking included."""

import sys
import time
from statistics import median

from games.starcraft2 import StarCraft
from games.starcraft2.settings import StarCraftSettings
from utils.scripted_play import play_out

MINUTES, GAMES, TARGET = 15, 10, 1000
LINE_UPS = {
    "bot against veryhard macro": StarCraftSettings(game_difficulty="veryhard", max_minutes=MINUTES),
    "bot against bot": StarCraftSettings(players=2, max_minutes=MINUTES),
}


def speed(seed: int, settings: StarCraftSettings) -> float:
    start = time.process_time()
    game = play_out(StarCraft(seed, settings), ["bot"] * settings.players)
    return game.clock / (time.process_time() - start)


def main() -> int:
    slowest = []
    for title, settings in LINE_UPS.items():
        speeds = [speed(seed, settings) for seed in range(GAMES)]
        slowest.append(min(speeds))
        print(f"{title}: median {median(speeds):,.0f}x, slowest {min(speeds):,.0f}x")
    return int(min(slowest) <= TARGET)


if __name__ == "__main__":
    sys.exit(main())
