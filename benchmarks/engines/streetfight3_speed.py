"""Seconds of fighting simulated per second of CPU, decisions included and nothing drawn. The peer is real time."""

import sys
import time

import games
from games import TimedGame
from utils.scripted_play import play_out

TARGET = 200
FIGHTS = 100


def times_real_time(player: str) -> float:
    fought, started = 0.0, time.process_time()
    for seed in range(FIGHTS):
        game = games.new("streetfight3", seed)
        assert isinstance(game, TimedGame)
        fought += play_out(game, [player, player]).clock
    return fought / (time.process_time() - started)


def main() -> int:
    games.load("streetfight3")
    speeds = {player: times_real_time(player) for player in ("random", "bot")}
    for player, speed in speeds.items():
        print(f"{player} v {player}: {speed:,.0f} times real time (target {TARGET})")
    return int(min(speeds.values()) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
