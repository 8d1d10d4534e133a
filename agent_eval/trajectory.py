"""The first release's manual sent users here for a trajectory's types, so they still import from here."""

from agent_eval.records.trajectory import Call, Entrant, Frame, SeatRecord, Series, Step, Summary, Trajectory, Usage

__all__ = ["Call", "Entrant", "Frame", "SeatRecord", "Series", "Step", "Summary", "Trajectory", "Usage"]
