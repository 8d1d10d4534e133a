"""Serves the test double until it is interrupted."""

import argparse
import contextlib
import time

from utils.loopback import Loopback


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve a test double of a model provider, and print its URL.")
    parser.add_argument("--latency", type=float, default=0.0, help="seconds before each reply")
    with Loopback(latency=parser.parse_args().latency, record=False) as server, contextlib.suppress(KeyboardInterrupt):
        print(server.url, flush=True)
        while True:
            time.sleep(3600)


if __name__ == "__main__":
    main()
