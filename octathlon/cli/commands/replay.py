"""`octathlon replay`: read a saved match in the terminal."""

import argparse

from agent_eval.records.files import read_trajectory, trajectory_paths
from games import InputError
from octathlon.reports.transcript import transcript


def run(args: argparse.Namespace) -> int:
    source = args.source.with_suffix(".json") if args.source.suffix == ".log" else args.source
    path = max(trajectory_paths(source), key=lambda candidate: candidate.stat().st_mtime, default=None)
    if path is None:
        raise InputError(f"{source}: holds no finished match. Name a match's .json file.")
    trajectory = read_trajectory(path)
    seats = len(trajectory.summary.seats)
    if args.seat is not None and args.seat >= seats:
        raise InputError(f"--seat: this match has seats 0 to {seats - 1}.")
    if args.gif:
        from octathlon.reports.gif import write_gif

        print(f"Wrote {write_gif(trajectory, args.gif, args.seat)} pictures to {args.gif}")
        return 0
    waiting = args.step
    for block in transcript(trajectory, prompts=args.prompts, seat=args.seat):
        print(block, end="" if waiting else "\n")
        if waiting:
            try:
                input()
            except EOFError:
                print()
                waiting = False
    return 0
